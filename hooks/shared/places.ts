import { env, type Session } from "barbless/guest";
import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import { isInside, normalPath } from "../../patterns/paths.js";
import type { Allowance } from "./allowance.js";

const HOME = /^(?:~|\$HOME|\$\{HOME(?::?[-?][^}]*)?\})(?=\/|$)/;
const HERE = /^(?:~\+|\$PWD|\$\{PWD(?::?\?)?\}|\$\(pwd(?: -[LP])?\)|`pwd`)(?=\/|$)/;
const PROJECT = new RegExp(
  String.raw`^(?:\$\(git rev-parse --show-toplevel\)|\$\{?(?:${AGENT_FILES.projectVariables.join("|")})\}?)(?=/|$)`,
);
const TEMPORARY = /^\$\{?TMPDIR\}?(?=\/|$)|^(\$\(mktemp[^)]*\)|`mktemp[^`]*`)/;

/** Turns the paths in a command into absolute ones. It looks at no file, and so follows no link. */
export class Places {
  /** The project, or else the working directory. */
  readonly root: string;
  /** `/~` stands for the user's home where the working directory doesn't show it. */
  readonly home: string;
  readonly allowance: Allowance;
  readonly #cwd: string;

  constructor({ cwd, workspace }: Session, allowance: Allowance) {
    this.#cwd = cwd;
    this.root = workspace ?? cwd;
    this.home = /^\/(?:(?:home|Users)\/[^/]+|root(?=\/|$))/.exec(this.root)?.[0] ?? "/~";
    this.allowance = allowance;
  }

  /** `undefined` where it starts with an unknown variable. Globs stay as they are. */
  resolve(path: string, directory: string = "."): string | undefined {
    this.allowance.spend(path.length + directory.length);
    const start = path
      .replace(HOME, () => this.home)
      .replace(HERE, ".")
      .replace(PROJECT, () => this.root)
      .replace(TEMPORARY, (_, made) => (made ? "/tmp/mktemp" : "/tmp"))
      .replace(/^~(?=\w)/, "/home/");
    if (/^[$`]/.test(start)) return undefined;
    const base = start[0] === "/" ? "" : directory === "." ? this.#cwd : this.resolve(directory);
    return base === undefined ? undefined : normalPath(`${base}/${start}`);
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
