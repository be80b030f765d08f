import { readdirSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";

const CHANGED = "/.barbless/changed";
/** Each neighbour costs a mount. Past this many, a changed file can still be written in place. */
const MAX_NEIGHBOURS = 300;
const SCRATCH_BYTES = 256 * 1024 * 1024;

/** Copies each file in, runs the program, and copies back the files that it changed. */
const COPY_IN_AND_OUT = `
for each in ${CHANGED}/*; do
  cat "$each/real" >"/dev/shm/.\${each##*/}" && cat "/dev/shm/.\${each##*/}" >"$each/copy" || exit 125
  [ ! -x "$each/real" ] || chmod +x "$each/copy"
done
"$@"
status=$?
for each in ${CHANGED}/*; do
  [ ! -f "$each/copy" ] || cmp -s "$each/copy" "/dev/shm/.\${each##*/}" || cat "$each/copy" >"$each/real" || status=125
done
exit $status`;

/**
 * Makes `files` writable in a read-only workspace. Many formatters write a new file and rename it over the old one,
 * which a mounted file doesn't allow. So its folder becomes a scratch one, with a copy of the file among its read-only
 * neighbours. Whatever else is made there ends with the jail.
 */
export function stage(files: readonly string[]): { options: string[]; wrapper: string[] } {
  const options: string[] = [];
  const inPlace: string[] = [];
  const copied: string[] = [];
  let neighbours = 0;
  // Sorted, a folder comes before those inside it.
  for (const folder of [...new Set(files.map((file) => dirname(file)))].sort()) {
    const own = files.filter((file) => dirname(file) === folder);
    const entries = readdirSync(folder, { withFileTypes: true });
    if (neighbours + entries.length > MAX_NEIGHBOURS) {
      inPlace.push(...own);
      continue;
    }
    neighbours += entries.length;
    copied.push(...own);
    options.push("--size", `${SCRATCH_BYTES}`, "--tmpfs", folder);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) options.push("--symlink", readlinkSync(path), path);
      else if (!own.includes(path)) options.push("--ro-bind-try", path, path);
    }
  }
  for (const file of inPlace) options.push("--bind", file, file);
  for (const [index, file] of copied.entries()) {
    options.push("--bind", file, `${CHANGED}/${index}/real`, "--symlink", file, `${CHANGED}/${index}/copy`);
  }
  return { options, wrapper: copied.length > 0 ? ["/bin/sh", "-c", COPY_IN_AND_OUT, "sh"] : [] };
}
