import { holdsSecrets } from "../../patterns/guarded-paths.js";
import { SecretAliases } from "./secret-aliases.js";
import { inTurns, isInPackages, type Steps, walkWorkspace } from "./workspace-walk.js";

export interface FinderOptions {
  /** May throw to end a search. */
  onStep?: () => void;
  /** Searches the installed packages only when asked about a file in them. */
  sparesPackages?: boolean;
}

/**
 * Tells of one path at a time whether it is a secret under any name. It searches the workspace when first asked, so
 * make one for each job. Paths are as `SecretAliases` takes them.
 */
export class SecretFinder {
  readonly #root: string;
  readonly #onStep: () => void;
  readonly #sparesPackages: boolean;
  /** By whether the packages were searched. */
  readonly #found = new Map<boolean, SecretAliases>();

  constructor(root: string, { onStep = () => {}, sparesPackages = false }: FinderOptions = {}) {
    this.#sparesPackages = sparesPackages;
    this.#root = root;
    this.#onStep = onStep;
  }

  /** The path's other names that are a secret's. It holds the thread, so it is for a worker or a child process. */
  aliasesOf(path: string, isFolder: boolean = false): string[] {
    const search = this.#search(path);
    for (;;) {
      const step = search.next();
      if (step.done) return step.value.of(path, isFolder);
      this.#onStep();
    }
  }

  async isSecret(path: string): Promise<boolean> {
    if (path === "") return false;
    return holdsSecrets(path) || (await inTurns(this.#search(path), this.#onStep)).of(path).length > 0;
  }

  *#search(path: string): Steps<SecretAliases> {
    const withPackages = !this.#sparesPackages || isInPackages(path.slice(0, path.lastIndexOf("/") + 1));
    const known = this.#found.get(withPackages);
    if (known) return known;
    const aliases = yield* SecretAliases.find(this.#root, yield* walkWorkspace(this.#root, withPackages));
    this.#found.set(withPackages, aliases);
    return aliases;
  }
}
