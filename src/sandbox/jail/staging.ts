// Gives a jailed program copies of some files, and gets them back. No real file is ever writable in the jail.

import { closeSync, constants, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { MAX_JAIL_EDIT_BYTES } from "../../event/limits.js";
import { attempt, codeOf } from "../../system/errors.js";
import { O_TMPFILE } from "../../system/reopenable-stdio.js";
import { MIB } from "../../system/units.js";
import { openVersion, whyFailed } from "./commit-file.js";
import { chooseCovers, coverOptions } from "./folder-covers.js";
import type { Workspace } from "./workspace-mounts.js";

const LIMIT = `${MAX_JAIL_EDIT_BYTES / MIB} MiB`;
const O_CLOEXEC = 0o2000000;
const STATUS_BYTES = 1024;
const STATUS_DESCRIPTOR = 7;
const REPORT_DESCRIPTOR = 8;
const FIRST_COPY_DESCRIPTOR = 10;

/**
 * Takes the mounted copies, `--`, the other copies, `--` and a program. Runs the program, and then
 * reports a line about each copy, the bytes of all, and `whole` if nothing that it left running is writing to one.
 * A mounted copy is held open, since the kernel takes the mount away when someone renames over the real file.
 */
const RUN_AND_REPORT = `
barbless_held=
while [ "$1" != -- ]; do
  { sleep 2147483 >/dev/null 2>&1 8>&- & } 3<"$1"
  barbless_held="$barbless_held /proc/$!/fd/3"
  shift
done
shift
(while [ "$1" != -- ]; do shift; done; shift; exec "$@" 8>&-)
status=$? past= PATH=/usr/bin:/bin:$PATH
exec >&8 2>/dev/null
for each do
  shift
  [ "$each" != -- ] || past=1
  [ -z "$past" ] || continue
  [ -f "$each" ] && [ ! -L "$each" ] || each=/dev/null
  set -- "$@" "$each"
done
set -- $barbless_held "$@"
before=$(stat -L -c '%s %f %i %z' "$@") && echo "$before" && cat "$@" || exit $status
for open in /proc/[0-9]*/fd/*; do
  [ -f "$open" ] || continue
  for each do
    [ "$open" -ef "$each" ] && case $(stat -c %A "$open") in l?w*) exit $status ;; esac
  done
done
[ "$before" != "$(stat -L -c '%s %f %i %z' "$@")" ] || printf whole
exit $status`;

export interface Copy {
  path: string;
  /** What the program was given. */
  staged: Buffer;
  stagedMode: number;
}

/** What became of a copy: its bytes and mode, or a clause that says why they can't be used. */
export type Returned = Copy & ({ changed: Buffer; mode: number } | { why: string });

/**
 * Many formatters write a new file and rename it over the old one, which a mounted file doesn't allow. So a copy's folder
 * gets a cover, in which the copy is a plain file. Whatever else is made there ends with the jail.
 * The bytes travel in files that have no name, so that no kill can leave any behind.
 */
export class Stage {
  /** bubblewrap's options for the whole workspace. */
  readonly options: string[];
  /** What the process must inherit, by number. */
  readonly descriptors: number[] = [];
  /** The files that stay read-only, each with a clause that says why. */
  readonly refused: { path: string; why: string }[] = [];
  /** The copies in folders that have no cover. */
  readonly mounted: Copy[] = [];
  readonly #loose: Copy[] = [];
  #room = MAX_JAIL_EDIT_BYTES;

  constructor(workspace: Workspace, mayOverlay: boolean) {
    const { project, files } = workspace;
    const edited = [...new Set(files.map((file) => dirname(file)))];
    const covers = chooseCovers(edited, workspace, mayOverlay);
    const copies = new Map(files.flatMap((path) => this.#copy(path, covers.has(dirname(path)))));
    const taken = new Set([...workspace.hidden, ...covers.keys(), ...copies.keys()]);
    const judged = new Set(workspace.judged);
    const writable = new Set(this.#loose.map(({ path }) => dirname(path)));
    this.options = [
      ...(covers.has(project) ? [] : ["--ro-bind", project, project]),
      // Sorted, a folder comes before those inside it.
      ...[...covers]
        .sort(([a], [b]) => a.length - b.length)
        .flatMap(([folder, cover]) => coverOptions(folder, cover, taken, judged)),
      ...[...copies.values()].flat(),
      ...workspace.options,
      ...[...covers.keys()].flatMap((folder) => (writable.has(folder) ? [] : ["--remount-ro", folder])),
    ];
    attempt(() => {
      // The room is taken first, as bubblewrap gives up if it can't write.
      this.descriptors[STATUS_DESCRIPTOR] = namelessFile(" ".repeat(STATUS_BYTES));
      this.options.push("--json-status-fd", `${STATUS_DESCRIPTOR}`);
    });
    for (const fd of inheritedDescriptors()) this.descriptors[fd] ??= openSync("/dev/null", "r");
  }

  /** Once the jail has ended: whether it did so before it got to the program. Only then does it note no exit code. */
  get hasFailedToStart(): boolean {
    const status = this.descriptors[STATUS_DESCRIPTOR];
    return status !== undefined && !readFileSync(`/proc/self/fd/${status}`).includes('"exit-code"');
  }

  /** The words that go before the program. */
  get wrapper(): string[] {
    const paths = [this.mounted, this.#loose].flatMap((copies) => [...copies.map(({ path }) => path), "--"]);
    return paths.length > 2 ? ["/bin/sh", "-c", RUN_AND_REPORT, "sh", ...paths] : [];
  }

  /** Once the jail has ended: the copies that are not as they were staged. The report is as untrusted as the program. */
  collect(): Returned[] {
    const copies = [...this.mounted, ...this.#loose];
    if (copies.length === 0) return [];
    const report = readFileSync(`/proc/self/fd/${this.descriptors[REPORT_DESCRIPTOR]}`);
    let at = 0;
    const take = (end: number): Buffer => {
      const start = at;
      at = Math.max(at, end);
      return report.subarray(start, at);
    };
    const lines = copies.map(() =>
      /^(\d+) ([\da-f]+) /.exec(take(report.indexOf("\n", at) + 1).toString("latin1", 0, 32)),
    );
    const contents = lines.map((line) => take(at + Number(line?.[1] ?? 0)));
    const isWhole = report.toString("latin1", at, at + 6) === "whole";
    return copies.flatMap((copy, index): Returned[] => {
      const [line, changed] = [lines[index], contents[index] as Buffer];
      const drop = (why: string): Returned[] => [{ ...copy, why }];
      const mode = Number.parseInt(line?.[2] ?? "0", 16);
      if (line && (mode & constants.S_IFMT) !== constants.S_IFREG)
        return drop("it removed the file, or left something other than a file in its place");
      if (Number(line?.[1]) > MAX_JAIL_EDIT_BYTES) return drop(`it made the file larger than ${LIMIT}`);
      if (line && changed.equals(copy.staged) && (mode & 0o777) === copy.stagedMode) return [];
      return isWhole
        ? [{ ...copy, changed, mode: mode & 0o777 }]
        : drop("it had not finished writing, or its copy could not be read back");
    });
  }

  close(): void {
    this.descriptors.splice(0).forEach((fd) => void closeSync(fd));
  }

  /** The options that put a copy of the file in its place, or no entry if it is refused. */
  #copy(path: string, isLoose: boolean): [path: string, options: string[]][] {
    try {
      const { fd, stats, bytes } = openVersion(path);
      closeSync(fd);
      if (bytes.length > this.#room) throw new Error(`the edited files together are over ${LIMIT}`);
      this.descriptors[REPORT_DESCRIPTOR] ??= namelessFile("");
      const number = Math.max(FIRST_COPY_DESCRIPTOR, this.descriptors.length);
      this.descriptors[number] = namelessFile(bytes);
      this.#room -= bytes.length;
      const stagedMode = (Number(stats.mode) & 0o777) | 0o400;
      (isLoose ? this.#loose : this.mounted).push({ path, staged: bytes, stagedMode });
      return [[path, ["--perms", `0${stagedMode.toString(8)}`, isLoose ? "--file" : "--bind-data", `${number}`, path]]];
    } catch (error) {
      this.refused.push({ path, why: whyFailed(error) });
      return [];
    }
  }
}

/** Those that a caller left open. Neither Node nor bubblewrap closes them, and each is a way out of the jail. */
function inheritedDescriptors(): number[] {
  const flagsOf = (fd: number) => /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, "latin1"))?.[1];
  return readdirSync("/proc/self/fd")
    .map(Number)
    .filter((fd) => fd > 2 && attempt(() => (Number.parseInt(flagsOf(fd) ?? "0", 8) & O_CLOEXEC) === 0));
}

/** In memory, so that a full disk can't cut it short. It is open at its start. */
function namelessFile(content: Buffer | string): number {
  let fd: number | undefined;
  try {
    fd = openSync("/dev/shm", O_TMPFILE | constants.O_RDWR, 0o600);
    writeFileSync(`/proc/self/fd/${fd}`, content);
    return fd;
  } catch (error) {
    if (fd !== undefined) closeSync(fd);
    throw new Error(`/dev/shm is missing or has no room for a copy (${codeOf(error)})`);
  }
}
