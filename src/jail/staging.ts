// Gives a jailed program copies of some files, and gets them back. No real file is ever writable in the jail.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { MIB } from "../event/limits.js";
import { attempt } from "../system/errors.js";
import { O_TMPFILE } from "../system/reopenable-stdio.js";
import { clearDraft, MAX_FILE_BYTES, openVersion, whyFailed } from "./commit-file.js";

/** Each neighbour costs a mount. Past this many, a copy can still be written in place. */
export const MAX_NEIGHBOURS: number = 300;
const SCRATCH_BYTES = 2 * MAX_FILE_BYTES;
const LIMIT = `${MAX_FILE_BYTES / MIB} MiB`;
const REPORT_DESCRIPTOR = 8;
const FIRST_COPY_DESCRIPTOR = 10;

/**
 * Takes the mounted copies, `--`, the other copies, `--` and a program. Reports an empty line, runs the program, and then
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
echo >&8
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
}

/** What became of a copy: its bytes, or a clause that says why they can't be used. */
export type Returned = Copy & ({ changed: Buffer } | { why: string });

/**
 * Many formatters write a new file and rename it over the old one, which a mounted file doesn't allow. So a copy's folder
 * becomes a scratch one, with the copy among its read-only neighbours. Whatever else is made there ends with the jail.
 * The bytes travel in files that have no name, so that no kill can leave any behind.
 */
export class Stage {
  /** bubblewrap's options. They go over the read-only workspace. */
  readonly options: string[] = [];
  /** What the process must inherit, by number. */
  readonly descriptors: number[] = [];
  /** The files that stay read-only, each with a clause that says why. */
  readonly refused: { path: string; why: string }[] = [];
  /** The copies in crowded folders. */
  readonly mounted: Copy[] = [];
  readonly #loose: Copy[] = [];
  #room = MAX_FILE_BYTES;

  /** The folders of the first files have the first claim to be scratch ones. */
  constructor(files: readonly string[]) {
    let neighbours = 0;
    const roomy = new Map<string, Dirent[]>();
    const folders = [...new Set(files.map((file) => dirname(file)))];
    for (const folder of folders) {
      const listed = attempt(() => readdirSync(folder, { withFileTypes: true }));
      const entries = listed?.filter(({ name }) => !clearDraft(folder, name));
      if (!entries || neighbours + entries.length > MAX_NEIGHBOURS) continue;
      neighbours += entries.length;
      roomy.set(folder, entries);
    }
    // Sorted, a folder comes before those inside it.
    for (const folder of folders.sort()) {
      const entries = roomy.get(folder);
      const own = files.filter((file) => dirname(file) === folder);
      const copies = new Map(own.map((path) => [path, this.#copy(path, entries !== undefined)]));
      if (entries && [...copies.values()].some(Boolean)) {
        this.options.push("--size", `${SCRATCH_BYTES}`, "--tmpfs", folder);
        for (const entry of entries) {
          const path = join(folder, entry.name);
          if (copies.get(path)) continue;
          const target = entry.isSymbolicLink() && attempt(() => readlinkSync(path));
          this.options.push(...(target ? ["--symlink", target, path] : ["--ro-bind-try", path, path]));
        }
      }
      for (const options of copies.values()) this.options.push(...(options ?? []));
    }
  }

  /** Once the jail has ended: whether it did so before it got to the program. */
  get hasFailedToStart(): boolean {
    const report = this.descriptors[REPORT_DESCRIPTOR];
    return report !== undefined && fstatSync(report).size === 0;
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
    let at = 1;
    const take = (end: number): Buffer => {
      const start = at;
      at = Math.max(at, end);
      return report.subarray(start, at);
    };
    const lines = copies.map(() => /^(\d+) (\w)/.exec(take(report.indexOf("\n", at) + 1).toString("latin1", 0, 32)));
    const contents = lines.map((line) => take(at + Number(line?.[1] ?? 0)));
    const isWhole = report.toString("latin1", at, at + 6) === "whole";
    return copies.flatMap((copy, index): Returned[] => {
      const [line, changed] = [lines[index], contents[index] as Buffer];
      const drop = (why: string): Returned[] => [{ ...copy, why }];
      if (line && line[2] !== "8") return drop("it removed the file, or left something other than a file in its place");
      if (Number(line?.[1]) > MAX_FILE_BYTES) return drop(`it made the file larger than ${LIMIT}`);
      if (line && changed.equals(copy.staged)) return [];
      return isWhole ? [{ ...copy, changed }] : drop("it had not finished writing, or its copy could not be read back");
    });
  }

  close(): void {
    this.descriptors.splice(0).forEach((fd) => void closeSync(fd));
  }

  /** The options that put a copy of the file in its place. */
  #copy(path: string, isLoose: boolean): string[] | undefined {
    try {
      const { fd, stats, bytes } = openVersion(path);
      closeSync(fd);
      if (bytes.length > this.#room) throw new Error(`the edited files together are over ${LIMIT}`);
      this.descriptors[REPORT_DESCRIPTOR] ??= namelessFile("");
      const number = Math.max(FIRST_COPY_DESCRIPTOR, this.descriptors.length);
      this.descriptors[number] = namelessFile(bytes);
      this.#room -= bytes.length;
      (isLoose ? this.#loose : this.mounted).push({ path, staged: bytes });
      const mode = ((stats.mode & 0o777n) | 0o400n).toString(8);
      return ["--perms", `0${mode}`, isLoose ? "--file" : "--bind-data", `${number}`, path];
    } catch (error) {
      this.refused.push({ path, why: whyFailed(error) });
      return undefined;
    }
  }
}

/** In memory, so that a full disk can't cut it short. It is open at its start. */
function namelessFile(content: Buffer | string): number {
  const fd = attempt(() => openSync("/dev/shm", O_TMPFILE | constants.O_RDWR, 0o600));
  try {
    if (fd === undefined) throw new Error("no file");
    writeFileSync(`/proc/self/fd/${fd}`, content);
    return fd;
  } catch {
    if (fd !== undefined) closeSync(fd);
    throw new Error("/dev/shm is missing or has no room for a copy");
  }
}
