// Builds the ready-made hooks into dist/hooks/, where `barbless add NAME` finds them. Run scripts/build.js first.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { writeIfChanged } from "./build-output.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const names = readdirSync("hooks").filter((name) => existsSync(`hooks/${name}/hook.ts`));
mkdirSync("dist/hooks", { recursive: true });
for (const file of readdirSync("dist/hooks")) {
  if (file.endsWith(".wasm") && !names.includes(file.replace(".wasm", ""))) rmSync(`dist/hooks/${file}`);
}

const drafts = mkdtempSync(join(tmpdir(), "barbless-hooks-"));
process.on("exit", () => rmSync(drafts, { recursive: true }));

// A hook that hasn't changed comes from the user's cache. Each other one takes a core and 300 MiB for some seconds.
async function buildRemaining() {
  for (let name = names.pop(); name; name = names.pop()) {
    const draft = join(drafts, `${name}.wasm`);
    await promisify(execFile)(process.execPath, ["dist/cli.cjs", "build", `hooks/${name}/hook.ts`, "-o", draft]);
    writeIfChanged(`dist/hooks/${name}.wasm`, readFileSync(draft));
  }
}
await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, buildRemaining));
