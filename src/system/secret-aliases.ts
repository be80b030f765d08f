import { lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import { OTHER_KEY_FOLDERS } from "../../patterns/guarded-files.js";
import { foldPath, holdsSecrets } from "../../patterns/guarded-paths.js";
import { isInside } from "../../patterns/paths.js";
import { destinationOf, MAX_LINKS_IN_A_PATH } from "./destination.js";
import { attempt } from "./errors.js";
import { isFolder } from "./file-kind.js";
import { checkoutOf } from "./git-folders.js";
import { isInPackages, type Steps, type Walk } from "./workspace-walk.js";

/** A path with more is taken for a secret unexamined, so that no heap of links can make the search slow. */
const MAX_NAMES = 100;
/** The names of the folders in which agents keep their keys. */
const KEY_FOLDERS = new Set([
  ...[...AGENT_FILES.credentials, ...AGENT_FILES.settingsWithKeys].map((path) => basename(dirname(path))),
  ...OTHER_KEY_FOLDERS,
]);

/**
 * The other names that make a file a secret: with `.env` a link to `env/local`, both are one. Paths are relative to the
 * workspace, and have no link on the way.
 */
export class SecretAliases {
  /** For each file or folder, the links to it that could give it, or something in it, a secret's name. */
  readonly links = new Map<string, string[]>();
  /** The secrets that the walk took for plain files and folders, since it follows no link. */
  readonly files: string[] = [];
  readonly folders: string[] = [];
  /** The names of the secret files that have several hard links, by device and inode. */
  readonly inodes = new Map<string, string>();
  readonly #root: string;

  private constructor(root: string) {
    this.#root = root;
  }

  static *find(root: string, walk: Walk): Steps<SecretAliases> {
    const aliases = new SecretAliases(root);
    yield* aliases.#followLinks(walk);
    yield* aliases.#findFiles(walk);
    return aliases;
  }

  /** The path's secret names, but for the path itself. */
  of(path: string, isFolder: boolean = false): string[] {
    const names = this.#namesOf(path);
    if (names.length > MAX_NAMES) return names;
    const secret = names.filter((name) => holdsSecrets(isFolder ? `${name}/` : name));
    const twin = this.inodes.size > 0 && !isFolder && this.inodes.get(this.#sharedInodeOf(path) ?? "");
    return twin && twin !== path ? [...secret, twin] : secret;
  }

  /** The files that lie directly in a folder. */
  filesIn(folder: string): string[] {
    const entries = attempt(() => readdirSync(join(this.#root, folder), { withFileTypes: true })) ?? [];
    return entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
  }

  *#followLinks({ links, gits }: Walk): Steps<void> {
    for (const name of gits) {
      this.#add(name, checkoutOf(join(this.#root, name))?.store);
      yield 0;
    }
    // A link in a folder that another leads to has a second name, so each round may bring more.
    let waiting = links;
    for (let round = 0, before = -1; round < MAX_LINKS_IN_A_PATH && waiting.length !== before; round++) {
      before = waiting.length;
      const passedOver: string[] = [];
      for (const link of waiting) {
        const path = join(this.#root, link);
        // A folder such as `.docker` is no secret, but makes one of a file in it.
        const mayNameSecrets = (): boolean =>
          (basename(link).startsWith(".") || KEY_FOLDERS.has(foldPath(basename(link)))) && isFolder(path);
        const matters = holdsSecrets(link) || this.of(link).length > 0 || (round === 0 && mayNameSecrets());
        if (matters) this.#add(link, destinationOf(path));
        else passedOver.push(link);
        yield 0;
      }
      waiting = passedOver;
    }
  }

  #add(link: string, real: string | undefined): void {
    const target = real && isInside(this.#root, real) && relative(this.#root, real);
    if (!target || target === link) return;
    const others = this.links.get(target);
    if (others) others.push(link);
    else this.links.set(target, [link]);
  }

  *#findFiles(walk: Walk): Steps<void> {
    for (const target of this.links.keys()) {
      // A target that is gone may still be staged, but has nothing to cover.
      const stats = this.#statOf(target);
      if (!stats || stats.isSymbolicLink()) continue;
      const isFolder = stats.isDirectory();
      if (this.of(target, isFolder).length > 0) this[isFolder ? "folders" : "files"].push(target);
      else if (isFolder) for (const file of this.filesIn(target)) if (this.of(file).length > 0) this.files.push(file);
      yield 0;
    }
    for (const folder of this.links.size > 0 ? walk.folders : []) {
      const isSecret = this.of(folder, true).length > 0;
      // The name that a link gives to a secret may go on for a folder and a file.
      if (!isSecret && !this.links.has(dirname(folder))) continue;
      if (isSecret && this.of(dirname(folder), true).length === 0 && !this.links.has(folder)) this.folders.push(folder);
      for (const file of this.filesIn(folder)) if (isSecret || this.of(file).length > 0) this.files.push(file);
      yield 0;
    }
    for (const file of [walk.secretFiles, this.files].flat()) {
      // pnpm, Bun and uv link each file that they install, a package's certificates too.
      const inode = !isInPackages(file) && this.#sharedInodeOf(file);
      if (inode && !this.inodes.has(inode)) this.inodes.set(inode, this.of(file)[0] ?? file);
      yield 0;
    }
  }

  /** Each link is taken once, so links that go in circles end. */
  #namesOf(path: string): string[] {
    if (this.links.size === 0) return [];
    const names = [path];
    const taken = new Set<string>();
    for (const name of names) {
      for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1)) {
        const target = name.slice(0, end);
        if (!this.links.has(target) || taken.has(target)) continue;
        taken.add(target);
        for (const link of this.links.get(target) ?? []) {
          if (names.push(link + name.slice(end)) > MAX_NAMES + 1) return names.slice(1);
        }
      }
    }
    return names.slice(1);
  }

  #sharedInodeOf(path: string): string | undefined {
    const stats = this.#statOf(path);
    return stats?.isFile() && stats.nlink > 1 && stats.size > 0 ? `${stats.dev}:${stats.ino}` : undefined;
  }

  #statOf(path: string): Stats | undefined {
    return attempt(() => lstatSync(join(this.#root, path)));
  }
}
