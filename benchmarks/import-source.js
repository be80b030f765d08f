import { resolve } from "node:path";
import { build } from "esbuild";
import { repoFile } from "./contenders.js";

/** Imports a source file that the package doesn't export. */
export async function importSource(path) {
  const outfile = resolve(`${path.replaceAll("/", "-")}.mjs`);
  await build({ entryPoints: [repoFile(path)], outfile, bundle: true, format: "esm", platform: "node" });
  return import(outfile);
}
