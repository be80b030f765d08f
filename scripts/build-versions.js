// The versions under which src/sandbox/load/cache.ts and src/sandbox/jail/git/views.ts keep their entries.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** For each program whose results are cached: its code, and the folder of WIT that it reads. */
const PROGRAMS = {
  bundler: { entries: ["src/toolchain/bundler.entry.ts", "guest-sdk/index.ts", "guest-sdk/runtime/**/*.ts"] },
  snapshotter: { entries: ["src/toolchain/snapshotter.entry.ts"], wit: "wit" },
  compiler: { entries: ["src/sandbox/load/*.entry.ts", "src/sandbox/load/compiler-thread.ts"], wit: "wit" },
  gitViews: { entries: ["src/sandbox/jail/scan.ts", "src/sandbox/jail/git/index.ts"] },
};

/**
 * A hash of the code that each program can reach, without comments, and of the versions of the packages beneath it.
 * Users run those very versions, because each package is either bundled or pinned in package.json.
 */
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
    const packages = new Set(imports.map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]));
    const parts = [
      outputFiles.map(({ text }) => text),
      [...versionsOf(packages, root)],
      wit &&
        readdirSync(join(root, wit))
          .filter((name) => name.endsWith(".wit"))
          .map((name) => readFileSync(join(root, wit, name), "utf8")),
    ];
    return hashOf(parts);
  };
  const versions = Object.entries(PROGRAMS).map(async ([name, program]) => [name, await versionOf(program)]);
  const programs = Object.fromEntries(await Promise.all(versions));
  const sources = ["hooks", "patterns"].flatMap((folder) => filesIn(join(root, folder)));
  return { ...programs, readyMade: hashOf([programs.bundler, programs.snapshotter, sources]) };
}

/** Those of the named packages, and of all that they depend on. */
function* versionsOf(names, root) {
  for (const name of names) {
    const path = join(root, "node_modules", name, "package.json");
    if (!existsSync(path)) continue;
    const { version, dependencies = {} } = JSON.parse(readFileSync(path, "utf8"));
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
    yield `${name}@${version}`;
  }
}

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return paths.sort().map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}

function hashOf(parts) {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
