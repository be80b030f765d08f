import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod/mini";
import { MAX_MODULE_BYTES } from "../../../event/limits.js";
import { codeOf, InputError, messageOf } from "../../../system/errors.js";
import { parseObject } from "../../../system/json.js";
import { plainLine } from "../../../system/plain-text.js";
import { readBytes } from "../../../system/read-file.js";
import { saveFile } from "../../../system/save-file.js";
import { MIB } from "../../../system/units.js";
import type { Environment } from "../../../system/user-folders.js";
import { runTool } from "../run-tool.js";
import type { Obtained } from "./obtain.js";

const MAX_UNPACKED_BYTES = 2 * MAX_MODULE_BYTES;

const packageJson = z.object({
  version: z.optional(z.string().check(z.regex(/^\d[\w.+-]{0,100}$/))),
  barbless: z.optional(z.string()),
});

/**
 * Has the user's npm download a package, so that their registry, login and proxy apply. Nothing is installed, and npm
 * runs in an empty folder, where no project's `.npmrc` counts.
 */
export async function downloadPackage(name: string, range: string | undefined, env: Environment): Promise<Obtained> {
  const spec = `${name}@${range ?? "latest"}`;
  const folder = mkdtempSync(join(tmpdir(), "barbless-npm-"));
  try {
    // This ends npm's search upwards for a project. `--prefix` would too, but would also hide the global `npmrc`.
    saveFile(join(folder, "package.json"), "{}");
    const flags = ["--ignore-scripts", "--no-update-notifier", "--loglevel=error", "--cache", join(folder, "cache")];
    const args = ["pack", ...flags, "--workspaces=false", "--pack-destination", folder, "--", spec];
    const { ok, stderr } = await runTool("npm", args, { cwd: folder, env });
    const file = readdirSync(folder).find((each) => each.endsWith(".tgz"));
    if (!ok || !file) {
      const said = stderr.replace(/^npm (error|ERR!) ?/gm, "").replace(/A complete log.*/s, "");
      throw new InputError(`npm could not get ${spec}: ${plainLine(said, 300)}`);
    }
    const { binary, version } = await hookInTarball(
      readBytes(join(folder, file), MAX_MODULE_BYTES) as Buffer,
      `npm:${spec}`,
    );
    return { binary, from: version ? `npm:${name}@${version}` : `npm:${spec}` };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The hook in a package's tarball. */
export async function hookInTarball(
  tarball: Uint8Array,
  origin: string,
): Promise<{ binary: Buffer; version?: string }> {
  const files = await readTar(tarball, origin);
  const { version, barbless } = z.safeParse(packageJson, parseObject(String(files.get("package.json")))).data ?? {};
  const modules = barbless ? [posix.normalize(barbless)] : [...files.keys()].filter((path) => path.endsWith(".wasm"));
  const binary = modules.length === 1 ? files.get(modules[0] as string) : undefined;
  if (!binary) {
    throw new InputError(`${origin} must hold one .wasm file, or name one of its own as "barbless" in package.json.`);
  }
  if (binary.length > MAX_MODULE_BYTES) {
    throw new InputError(`The hook in ${origin} is larger than the limit of ${MAX_MODULE_BYTES / MIB} MiB.`);
  }
  return { binary, version };
}

/** The package.json and the modules, by their paths in the package. They stay in memory: no name becomes a path. */
async function readTar(tarball: Uint8Array, origin: string): Promise<Map<string, Buffer>> {
  const { Parser } = await import("tar/parse");
  const files = new Map<string, Buffer>();
  try {
    const tar = gunzipSync(tarball, { maxOutputLength: MAX_UNPACKED_BYTES });
    // The parser would unpack a second layer of compression, without a limit.
    if (tar.toString("latin1", 257, 262) !== "ustar" || tar[0] === 0x1f) throw new Error("it holds no tar archive");
    await new Promise((resolve, reject) => {
      const parser = new Parser({
        strict: true,
        zstd: false,
        brotli: false,
        filter: (path) => /\.wasm$|\/package\.json$/.test(path),
        onReadEntry(entry) {
          const chunks: Buffer[] = [];
          entry.on("end", () => {
            if (entry.type === "File") files.set(entry.path.replace(/^[^/]*\//, ""), Buffer.concat(chunks));
          });
          entry.on("data", (chunk) => chunks.push(chunk));
        },
      });
      parser.on("error", reject).on("end", resolve).end(tar);
    });
  } catch (error) {
    const isHuge = codeOf(error) === "ERR_BUFFER_TOO_LARGE";
    const fault = isHuge
      ? `unpacks to more than the limit of ${MAX_UNPACKED_BYTES / MIB} MiB`
      : `is no whole npm tarball (${plainLine(messageOf(error), 100)})`;
    throw new InputError(`${origin} ${fault}. Ask its publisher.`);
  }
  return files;
}
