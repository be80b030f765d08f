import { parseFlags, type ShellCommand } from "barbless/guest";
import { isInside } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { fileUses } from "../shared/file-uses.js";
import { globThatFits } from "../shared/globs.js";
import { brief } from "../shared/objections.js";
import type { Places } from "../shared/places.js";
import type { Report } from "./rules.js";

const SYSTEM = /^\/(?:bin|boot|etc|lib\w*|sbin|usr|var|opt|srv|System|Library|Applications|private)(?:\/|$)/;
const VITAL =
  /^\/(?:(?:bin|boot|dev|etc|lib\w*|sbin|usr|var|opt|srv|mnt|media|home|root|users|volumes|system|library|applications|private|[^/]*[*?[][^/]*)|(?:usr|var|home|users)\/[^/]+)$/i;
const SCRATCH = /^\/(?:(?:private\/)?(?:tmp|var\/tmp|var\/folders)|dev\/shm)\/./;
const CACHE = /^\/(?:\.cache|Library\/Caches|\.npm)(?:\/|$)/;
const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|mem$)/;
/** The end of a glob that takes all of a folder, or all its hidden files. */
const EVERYTHING = /(?:\/(?:\??\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*))+$/;
const NARROWS = /^-(?:i?name|i?path|i?regex|i?wholename|empty|newer\w*|[acm](?:time|min)|size|user|inum|samefile)$/;
const DELETES = /^(?:rm|shred|unlink)$/;

/** Judges what a command does to files, by where they are. */
export class FileRules {
  readonly #places: Places;
  readonly #safePaths: string[];

  constructor(places: Places, safePaths: string[]) {
    this.#places = places;
    this.#safePaths = safePaths;
  }

  check(command: ShellCommand, report: Report): void {
    const { program, args, directory } = command;
    const deletes = (path: string, isWhole: boolean): void => this.#deletion(path, directory, isWhole, report);
    if (DELETES.test(program)) {
      const flags = parseFlags(args);
      for (const path of flags.operands) if (path !== "{}") deletes(path, flags.has("-r", "-R", "--recursive"));
      // Under `find -exec` and `xargs`, the paths come from a search.
      const search = command.via.includes("xargs") && command.pipedFrom.find((each) => each.program === "find");
      if (search) this.#search(search, report);
    } else if (program === "rimraf") for (const path of parseFlags(args).operands) deletes(path, true);
    else if (program === "find") {
      const runsDeletion = (arg: string, index: number): boolean =>
        /^-exec(?:dir)?$/.test(arg) &&
        args.slice(index + 1, index + 4).some((word) => /(?:^|[/ ])(?:rm|shred|unlink)(?: |$)/.test(word));
      if (args.includes("-delete") || args.some(runsDeletion)) this.#search(command, report);
    } else if (program === "rsync" && args.some((arg) => arg.startsWith("--del"))) {
      const flags = parseFlags(args, { withValue: ["-e", "--exclude", "--include"] });
      const target = flags.operands.at(-1);
      if (target && !target.includes(":") && !flags.has("-n", "--dry-run")) deletes(target, true);
    } else if (/^ch(?:mod|own|grp)$/.test(program)) this.#permissions(command, report);

    for (const { path: written, use } of fileUses(command)) {
      const path = use === "read" ? undefined : this.#places.resolve(written, directory);
      if (path === undefined || this.#isSafe(path)) continue;
      const vital = program === "mv" && use === "remove" && !EVERYTHING.test(path) && this.#vital(path);
      if (vital) report("wipe", `would move ${vital} away`);
      else if (DISK.test(path)) report("disk", `would overwrite the disk ${brief(path)}`);
      else if (SYSTEM.test(path) && this.#isOutside(path))
        report("outside", `would change ${brief(path)}, a system file`);
    }
  }

  #deletion(written: string, directory: string, isWhole: boolean, report: Report): void {
    const resolved = written === "" ? undefined : this.#places.resolve(written, directory);
    if (resolved === undefined) {
      const rest = /^\$(?:\w+|\{\w+\})(\/.*)/.exec(written)?.[1];
      const vital = isWhole && rest && this.#vital(rest.replace(EVERYTHING, "").replace(/\/*$/, "") || "/");
      if (vital === "the whole system")
        report("outside", "would delete the whole system if its variable is empty. Write ${NAME:?}");
      return;
    }
    const path = resolved.replace(EVERYTHING, "") || "/";
    if (this.#isSafe(path)) return;
    const vital = (isWhole || path !== resolved) && this.#vital(path);
    if (vital)
      report(isWhole ? "wipe" : "outside", `would delete ${isWhole ? "" : "the files at the top of "}${vital}`);
    else if (this.#isOutside(path) && (isWhole || path !== resolved || path.startsWith(`${this.#places.home}/.`))) {
      report("outside", `would delete ${brief(resolved.replace(/^\/~/, "~"))}, which is outside the project`);
    }
  }

  #search({ args, directory }: ShellCommand, report: Report): void {
    this.#places.allowance.spend(args.length * 8);
    const rest = args.slice(
      Math.max(
        0,
        args.findIndex((arg) => !/^-[HLPEdsx]$/.test(arg)),
      ),
    );
    const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
    const starts = end === 0 || rest.length === 0 ? ["."] : end < 0 ? rest : rest.slice(0, end);
    const isNarrow = args.some(
      (arg, index) => NARROWS.test(arg) && args[index + 1] !== "*" && !/^(?:!|-not)$/.test(args[index - 1] ?? ""),
    );
    for (const start of starts) this.#deletion(isNarrow ? `${start}/…` : start, directory, true, report);
  }

  #permissions({ args, directory }: ShellCommand, report: Report): void {
    const flags = parseFlags(args);
    for (const written of flags.operands) {
      const path = this.#places.resolve(written, directory)?.replace(EVERYTHING, "");
      if (path === undefined || isInside(this.#places.root, path) || this.#isSafe(path)) continue;
      const vital = (flags.has("-R", "--recursive") || path.length < 2) && this.#vital(path || "/");
      if (vital) report("permissions", `would change who may use ${vital}`);
    }
  }

  /** What to call a folder that must never go. */
  #vital(path: string): string | undefined {
    const { root, home } = this.#places;
    const takes = (folder: string): boolean =>
      path === folder ||
      (/[*?]/.test(path) &&
        path.split("/").length === folder.split("/").length &&
        path.length < 300 &&
        fitsWildcard(path, folder));
    if (path === "/") return "the whole system";
    if (path === home) return "the home folder";
    if (takes(root)) return "the whole project";
    if ((takes(`${root}/.git`) && !path.startsWith(`${root}/*`)) || path === `${root}/.git/objects`)
      return "the project's history";
    if (isInside(path, root)) return `${brief(path)}, which holds the project`;
    return VITAL.test(path) ? `the system folder ${brief(path)}` : undefined;
  }

  #isOutside(path: string): boolean {
    const { root, home } = this.#places;
    // An agent that was started in the home folder or in `/` has no project.
    if (root !== home && root !== "/" && isInside(root, path)) return false;
    return !SCRATCH.test(path) && !(isInside(home, path) && CACHE.test(path.slice(home.length)));
  }

  #isSafe(path: string): boolean {
    return globThatFits(this.#safePaths, path, this.#places.root, this.#places.allowance) !== undefined;
  }
}
