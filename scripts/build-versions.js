// The versions under which src/sandbox/load/cache.ts and src/sandbox/jail/git/views.ts keep their entries.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** For each program whose results are cached: its code, and the folder of WIT that it reads. */
const PROGRAMS = {
  bundler: { entries: ["src/toolchain/bundler.entry.ts", "guest-sdk/index.ts", "guest-sdk/runtime/**/*.ts"] },
  snapshotter: { entries: ["src/toolchain/snapshotter.entry.ts"], wit: "wit" },
  compiler: { entries: ["src/sandbox/load/*.entry.ts", "src/sandbox/load/compiler-thread.ts"], wit: "wit" },
  gitViews: { entries: ["src/sandbox/jail/scan.ts", "src/sandbox/jail/git/index.ts"] },
};

/** A hash of the code that each program can reach, without comments, and of the versions of the packages it imports. */
export async function cacheVersions(root) {
  const versionOf = async ({ entries, wit }) => {
    const { outputFiles, metafile } = await build({
      absWorkingDir: root,
      entryPoints: entries,
      outdir: "unwritten",
      write: false,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      minifyWhitespace: true,
      metafile: true,
    });
    const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
    const packages = imports.map(({ path }) => join(root, "node_modules", /^(@[^/]+\/)?[^/]+/.exec(path)[0]));
    const manifests = [...new Set(packages)].map((folder) => join(folder, "package.json")).filter(existsSync);
    const parts = [
      outputFiles.map(({ text }) => text),
      manifests.map((path) => JSON.parse(readFileSync(path, "utf8")).version),
      wit &&
        readdirSync(join(root, wit))
          .filter((name) => name.endsWith(".wit"))
          .map((name) => readFileSync(join(root, wit, name), "utf8")),
    ];
    return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
  };
  const versions = Object.entries(PROGRAMS).map(async ([name, program]) => [name, await versionOf(program)]);
  return Object.fromEntries(await Promise.all(versions));
}
