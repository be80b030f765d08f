// The libraries beneath the guests' runtime. src/toolchain/bundle-runtime.ts takes from them what each hook uses.
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { packageFolderOf } from "./build-licences.js";

/** bundle-runtime.ts gives the libraries the runtime's own modules for these. */
const REPLACED = ["wasi:*", "barbless:*", "tr46", "process", "process/", "buffer", "buffer/", "string_decoder"];

/** The libraries' files that the runtime can reach, by their paths in dist/, and where they came from. */
export async function guestLibraries() {
  const { metafile } = await build({
    absWorkingDir: process.cwd(),
    entryPoints: ["guest-sdk/runtime/**/*.ts"],
    outdir: "unwritten",
    write: false,
    bundle: true,
    metafile: true,
    platform: "browser",
    format: "esm",
    external: REPLACED,
    logLevel: "error",
  });
  const inPackage = (path) => path.startsWith("node_modules/");
  const shipped = (path) => path.replaceAll("node_modules/", "");
  const inputs = Object.keys(metafile.inputs).filter(inPackage).sort();
  const named = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path, original }) => inPackage(path) && !original.startsWith("."))
    .map(({ path, original }) => [original, shipped(path)]);
  const manifests = [...new Set(inputs.map((path) => `${packageFolderOf(path)}/package.json`))].map((path) => {
    // These say which of its files have side effects, and which stand in for others.
    const { type, sideEffects, browser } = JSON.parse(readFileSync(path, "utf8"));
    return [`guest-libraries/${shipped(path)}`, JSON.stringify({ type, sideEffects, browser })];
  });
  const files = [
    ...manifests,
    ...inputs.map((path) => [`guest-libraries/${shipped(path)}`, readFileSync(path)]),
    ["guest-libraries/imports.json", JSON.stringify(Object.fromEntries(named.sort()))],
  ];
  return { files, inputs };
}
