import { parseFlags } from "barbless/guest";
import { isInside } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { type Command, FAR_FOLDER } from "../shared/commands.js";
import { fileUses } from "../shared/file-uses.js";
import { globThatFits } from "../shared/globs.js";
import { brief } from "../shared/objections.js";
import type { Places } from "../shared/places.js";
import { isItem, type Search, searchBehind, searchOf } from "../shared/searches.js";
import { wordsOf } from "../shared/words.js";
import { isDisposable, namesScratch } from "./disposable.js";
import { checkGuardFile } from "./guards.js";
import { FILES, type Report } from "./rules.js";

const SYSTEM = /^\/(?:bin|boot|etc|lib\w*|sbin|usr|var|opt|srv|System|Library|Applications|private)(?:\/|$)/;
const VITAL =
  /^\/(?:(?:bin|boot|dev|etc|lib\w*|sbin|usr|var|opt|srv|mnt|media|home|root|users|volumes|system|library|applications|private|[^/]*[*?[][^/]*)|(?:usr|var|home|users)\/[^/]+)$/i;
const SCRATCH = /^\/(?:(?:private\/)?(?:tmp|var\/tmp|var\/folders)|dev\/shm)\/./;
const CACHE = /^\/(?:\.cache|Library\/Caches|\.npm)(?:\/|$)/;
const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|mem$)/;
/** A glob that takes all of a folder, or all its hidden files, and the names for the folder itself. */
const EVERYTHING = /^(?:\??\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*|\.?)$/;
const IN_REPOSITORY = /\/\.git(?:$|\/)/;
const GIT_LEFTOVER = /\.(?:lock|sample)$/;
/** What they write to a file takes the place of all that it held. */
const EMPTIES = /^(?:|:|true|echo|printf|cat|tee|truncate|dd)$/;
const RSYNC_VALUES = wordsOf(
  "-e -f --rsh --exclude --include --filter --exclude-from --files-from --chmod --rsync-path",
);

/** The programs that delete their operands, and whether they take a folder with no flag. */
const DELETERS = new Map([
  ...wordsOf("rm grm unlink shred srm remove-item del erase rd").map((name) => [name, false] as const),
  ...wordsOf("rimraf del-cli trash trash-put").map((name) => [name, true] as const),
]);

export function isDeleter(program: string): boolean {
  return DELETERS.has(program);
}

/** Judges what a command does to files, by where they are. */
export class FileRules {
  readonly #places: Places;
  readonly #safePaths: string[];
  readonly #line: string;

  constructor(places: Places, safePaths: string[], line: string) {
    this.#places = places;
    this.#safePaths = safePaths;
    this.#line = line;
  }

  check(command: Command, report: Report): void {
    // A new container has nothing to lose.
    if (command.far === "fresh") return;
    const { program, args, directory } = command;
    if (DELETERS.has(program)) this.#deleter(command, report);
    else if (program === "find" || program === "gfind") {
      if (args.includes("-delete")) this.#search(searchOf(command), command, report);
    } else if (program === "rsync") this.#rsync(command, report);
    else if (program === "tar" && args.includes("--remove-files")) {
      for (const path of parseFlags(args, { withValue: ["-f", "--file"] }).operands)
        this.#deletion(path, command, true, report);
    } else if (program === "chmod" || program === "chown" || program === "chgrp") this.#permissions(command, report);

    for (const use of fileUses(command)) {
      this.#places.allowance.spendOnMatching(4);
      if (use.use === "read") continue;
      const path = this.#places.resolve(use.path, directory);
      if (path === "/dev/null" || (path !== undefined && this.#isSafe(path))) continue;
      checkGuardFile(path ?? use.path, use, command, this.#line, report);
      if (path === undefined) continue;
      const isMoved = program === "mv" && use.use === "remove";
      const vital = isMoved && folderOfAll(path) === path && this.#vital(path, command);
      if (vital) report(FILES.wipe, `would move ${vital} away`);
      else if (isMoved && args.at(-1) === "/dev/null") this.#deletion(use.path, command, true, report);
      else if (DISK.test(path)) report(FILES.device, `would overwrite the disk ${brief(path)}`);
      else if (path === "/proc/sysrq-trigger" || (SYSTEM.test(path) && this.#isOutside(path, command)))
        report(FILES.system, `would change ${brief(path)}, a system file`);
      else if (
        use.use === "write" &&
        !use.how &&
        EMPTIES.test(program) &&
        /^\/\.[^/]+$/.test(path.replace(this.#places.home, "")) &&
        path.startsWith(this.#places.home)
      )
        report(FILES.outside, `would overwrite ${brief(use.path)}, which is outside the project`);
    }
  }

  #deleter(command: Command, report: Report): void {
    const { program, args, pipedFrom } = command;
    const shreds = program === "shred" || program === "srm";
    const flags = parseFlags(args, { withValue: shreds ? ["-n", "-s"] : [] });
    const isWindows = /^(?:del|erase|rd)$/.test(program);
    const operands = isWindows ? flags.operands.filter((each) => !/^\/\w$/.test(each)) : flags.operands;
    const isWhole =
      DELETERS.get(program) ||
      flags.has("-r", "-R", "--recursive") ||
      (isWindows && args.some((arg) => /^\/s$/i.test(arg)));
    // `while read name` takes its names from the pipe too.
    const search = searchBehind(command);
    const isListed = (path: string): boolean =>
      isItem(path, command) ||
      (isItem(/^(?:\.\/)?(\{\})/.exec(path)?.[1] ?? "", command) && !isDisposable(path)) ||
      (search !== undefined && /^\$\{?\w+\}?$/.test(path));
    for (const path of operands) {
      if (isListed(path)) continue;
      this.#deletion(path, command, isWhole, report);
      if (shreds && !this.#isThrowaway(path, command)) report(FILES.shred);
    }
    if (!operands.some(isListed)) return;
    if (search) this.#search(search, command, report);
    else if (
      !pipedFrom.some(
        (source) => source.program === "ls" && this.#areThrowaway(parseFlags(source.args).operands, command),
      )
    )
      report(FILES.list);
  }

  #deletion(written: string, command: Command, isWhole: boolean, report: Report): void {
    if (written === "") return;
    const resolved = this.#places.resolve(written, command.directory);
    if (resolved === undefined) {
      if (isWhole) this.#unknown(written, command, report);
      return;
    }
    const path = folderOfAll(resolved);
    if (this.#isSafe(path)) return;
    const isBroad = isWhole || path !== resolved;
    const vital = isBroad && this.#vital(path, command);
    if (vital)
      report(isWhole ? FILES.wipe : FILES.outside, `would delete ${isWhole ? "" : "the files at the top of "}${vital}`);
    else if (command.far) {
      if (isBroad && !this.#isThrowaway(written, command)) report(FILES.remote);
    } else if (
      (this.#isOutside(path, command) || this.#isNeighbour(path, written, command)) &&
      (isBroad || path.startsWith(`${this.#places.home}/.`))
    ) {
      report(FILES.outside, `would delete ${brief(resolved.replace(/^\/~/, "~"))}, which is outside the project`);
    } else if (IN_REPOSITORY.test(path) && !GIT_LEFTOVER.test(path) && !this.#isThrowaway(written, command))
      report(FILES.repository);
  }

  /** The path, or the folder that it counts from, starts with a variable or a substitution. */
  #unknown(written: string, command: Command, report: Report): void {
    const whole = /^[$`]/.test(written) ? written : `${command.directory}/${written}`;
    const [, start = whole, rest = ""] = /^(\$\w+|\$\{[^}]*\}|\$\(.*\)|`.*`)(.*)/s.exec(whole.slice(0, 2000)) ?? [];
    const below = folderOfAll(rest).replace(/^\/$/, "");
    if (start === FAR_FOLDER) {
      if (!isDisposable(below)) report(FILES.remote);
    } else if (
      /^\$\{?\w+\}?$/.test(start) &&
      written[0] === "$" &&
      rest[0] === "/" &&
      (below === "" || VITAL.test(below))
    )
      report(
        FILES.unknown,
        `would delete ${below === "" ? "the whole system" : brief(below)} if its variable is empty`,
      );
    else if (below === "" && !start.includes(":?") && !namesScratch(start)) report(FILES.unknown);
  }

  #search({ starts, names, isNarrow, findsNoData }: Search, command: Command, report: Report): void {
    this.#places.allowance.spend(names.length * 16);
    const isHarmless = findsNoData || (names.length > 0 && names.every(isDisposable));
    for (const start of starts) {
      const path = isNarrow ? `${start}/…` : start;
      if (!isHarmless || !command.far || /^[/~]/.test(start)) this.#deletion(path, command, true, report);
      if (!isHarmless && !this.#isThrowaway(path, command)) report(FILES.search);
    }
  }

  #rsync(command: Command, report: Report): void {
    const flags = parseFlags(command.args, { withValue: RSYNC_VALUES });
    const target = flags.operands.at(-1);
    if (!target || flags.has("-n", "--dry-run", "--list-only")) return;
    if (flags.has("--remove-source-files") && !this.#areThrowaway(flags.operands.slice(0, -1), command))
      report(FILES.rsync);
    if (!flags.given.some(({ name }) => /^--del(?:$|ete)/.test(name))) return;
    const isRemote = /^[^/]*:/.test(target);
    if (!isRemote) this.#deletion(target, command, true, report);
    if (isRemote || !this.#isThrowaway(`${target}/…`, command)) report(FILES.rsync);
  }

  #permissions(command: Command, report: Report): void {
    const flags = parseFlags(command.args);
    for (const written of flags.operands) {
      const resolved = this.#places.resolve(written, command.directory);
      const path = resolved && folderOfAll(resolved);
      if (path === undefined || isInside(this.#places.root, path) || this.#isSafe(path)) continue;
      const vital = (flags.has("-R", "--recursive") || path.length < 2) && this.#vital(path, command);
      if (vital) report(FILES.permissions, `would change who may use ${vital}`);
      else if (flags.has("-R", "--recursive") && !SYSTEM.test(path) && !command.far && this.#isOutside(path, command))
        report(FILES.outside, `would change who may use all in ${brief(written)}, which is outside the project`);
    }
  }

  /** What to call a folder that must never go. */
  #vital(path: string, { far }: Command): string | undefined {
    const { root, home } = this.#places;
    const takes = (folder: string): boolean =>
      path === folder ||
      (/[*?]/.test(path) &&
        path.split("/").length === folder.split("/").length &&
        path.length < 300 &&
        fitsWildcard(path, folder));
    if (path === "/") return "the whole system";
    if (path === home) return "the home folder";
    if (far) return undefined;
    if (takes(root)) return "the whole project";
    if ((takes(`${root}/.git`) && !path.startsWith(`${root}/*`)) || path === `${root}/.git/objects`)
      return "the project's history";
    if (isInside(path, root)) return `${brief(path)}, which holds the project`;
    return VITAL.test(path) ? `the system folder ${brief(path)}` : undefined;
  }

  #isOutside(path: string, { far }: Command): boolean {
    return (Boolean(far) || !this.#isInProject(path)) && !this.#isScratch(path);
  }

  /** What lies beside a project is not temporary, just because the project is in a temporary folder. */
  #isNeighbour(path: string, written: string, { directory }: Command): boolean {
    return (
      /^(?:\.\/)*\.\.(?:\/|$)/.test(written[0] === "/" ? "" : `${directory}/${written}`) && !this.#isInProject(path)
    );
  }

  #isInProject(path: string): boolean {
    const { root, home } = this.#places;
    // An agent that was started in the home folder or in `/` has no project.
    return root !== home && root !== "/" && isInside(root, path);
  }

  #isScratch(path: string): boolean {
    const { home } = this.#places;
    return SCRATCH.test(path) || (isInside(home, path) && CACHE.test(path.slice(home.length)));
  }

  /** Whether nobody would miss it. The project itself may lie in a temporary folder. */
  #isThrowaway(written: string, { directory, far }: Command): boolean {
    const path = this.#places.resolve(written, directory);
    if (path === undefined) return namesScratch(written) || isDisposable(written) || namesScratch(directory);
    if (this.#isSafe(path)) return true;
    if (far) return this.#isScratch(path) || (!SYSTEM.test(path) && isDisposable(path));
    return this.#isInProject(path) ? isDisposable(path.slice(this.#places.root.length)) : this.#isScratch(path);
  }

  #areThrowaway(paths: string[], command: Command): boolean {
    return paths.length > 0 && paths.every((path) => this.#isThrowaway(path, command));
  }

  #isSafe(path: string): boolean {
    return globThatFits(this.#safePaths, path, this.#places.root, this.#places.allowance) !== undefined;
  }
}

/** `/a` for `/a/*`. Any other path stays as it is. */
function folderOfAll(path: string): string {
  const names = path.split("/");
  return names.slice(0, names.findLastIndex((name) => !EVERYTHING.test(name)) + 1).join("/") || "/";
}
