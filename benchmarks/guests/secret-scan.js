import { resolve } from "node:path";
import { build } from "esbuild";
import { repoFile } from "../contenders.js";

/** The shipped secret scan as a classic Node hook: its own scan, bundled into one file. */
export async function secretScanScript() {
  const contents = `
    import { findSecrets } from "./scan.ts";
    const { tool_input: input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
    if (findSecrets(input.content ?? input.new_string).length > 0) process.exitCode = 2;`;
  const outfile = resolve("secret-scan.cjs");
  const stdin = { contents, resolveDir: repoFile("hooks/secret-scan") };
  await build({ stdin, outfile, bundle: true, platform: "node" });
  return outfile;
}
