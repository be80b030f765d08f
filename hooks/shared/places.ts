import { env, type Session } from "barbless/guest";
import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import { isInside, normalPath } from "../../patterns/paths.js";
import type { Allowance } from "./allowance.js";

const HOME = /^(?:~|\$HOME|\$\{HOME(?::?[-?][^}]*)?\})(?=\/|$)/;
const HERE = /^(?:~\+|\$PWD|\$\{PWD(?::?\?)?\}|\$\(pwd(?: -[LP])?\)|`pwd`)(?=\/|$)/;
const PROJECT = new RegExp(
  String.raw`^(?:\$\(git rev-parse --show-toplevel\)|\$\{?(?:${AGENT_FILES.projectVariables.join("|")})\}?)(?=/|$)`,
);
/** Where these variables lead unless the user has moved them. */
const IN_HOME_FOLDERS = new Map([
  ["XDG_CONFIG_HOME", "~/.config"],
  ["XDG_DATA_HOME", "~/.local/share"],
  ["XDG_STATE_HOME", "~/.local/state"],
  ["XDG_CACHE_HOME", "~/.cache"],
  ...AGENT_FILES.homeVariables.map((name, index) => [name, AGENT_FILES.homeFolders[index]] as const),
]);
const IN_HOME = /^\$\{?(\w+_(?:HOME|DIR))\}?(?=\/|$)/;
const TEMPORARY = /^\$\{?TMPDIR\}?(?=\/|$)|^(\$\(mktemp[^)]*\)|`mktemp[^`]*`)/;

/** Turns the paths in a command into absolute ones. It looks at no file, and so follows no link. */
export class Places {
  readonly allowance: Allowance;
  readonly #session: Session | (() => Session);
  #known?: { cwd: string; root: string; home: string };

  /** Most commands are judged without the session, so a function is called only at need. */
  constructor(session: Session | (() => Session), allowance: Allowance) {
    this.#session = session;
    this.allowance = allowance;
  }

  /** The project, or else the working directory. */
  get root(): string {
    return this.#folders.root;
  }

  /** `/~` stands for the user's home where the working directory doesn't show it. */
  get home(): string {
    return this.#folders.home;
  }

  get #folders(): { cwd: string; root: string; home: string } {
    if (this.#known) return this.#known;
    const { cwd, workspace: root = cwd } = typeof this.#session === "function" ? this.#session() : this.#session;
    this.#known = { cwd, root, home: /^\/(?:(?:home|Users)\/[^/]+|root(?=\/|$))/.exec(root)?.[0] ?? "/~" };
    return this.#known;
  }

  /** `undefined` where it starts with an unknown variable. Globs stay as they are. */
  resolve(path: string, directory: string = "."): string | undefined {
    this.allowance.spend(path.length + directory.length);
    const start = path[0] === "~" || path[0] === "$" || path[0] === "`" ? this.#expanded(path) : path;
    if (start[0] === "$" || start[0] === "`") return undefined;
    const base = start[0] === "/" ? "" : directory === "." ? this.#folders.cwd : this.resolve(directory);
    return base === undefined ? undefined : normalPath(`${base}/${start}`);
  }

  #expanded(path: string): string {
    return path
      .replace(IN_HOME, (written, name) => IN_HOME_FOLDERS.get(name) ?? written)
      .replace(HOME, () => this.home)
      .replace(HERE, ".")
      .replace(PROJECT, () => this.root)
      .replace(TEMPORARY, (_, made) => (made ? "/tmp/mktemp" : "/tmp"))
      .replace(/^~(?=\w)/, "/home/");
  }

  /** As `resolve`, for those who go by a file's name: whatever folder a variable holds, `$DIR/.env` is a `.env`. */
  resolveLoosely(path: string, directory?: string): string {
    return this.resolve(path, directory) ?? (this.resolve(`/unknown/${path}`) as string);
  }

  /** A resolved path. If that is in the user's home, then also from `/~` and from each of the home's names. */
  spellingsOf(path: string): string[] {
    const homes = [env("BARBLESS_USER_HOME"), env("BARBLESS_USER_HOME_REAL"), "/~"].flatMap((home) =>
      home ? normalPath(home).replace(/\/$/, "") : [],
    );
    const home = homes.findLast((each) => isInside(each || "/", path));
    return home === undefined ? [path] : [...new Set([path, ...homes.map((each) => each + path.slice(home.length))])];
  }
}
