// Builds the ready-made hooks into dist/hooks/, where `barbless add NAME` finds them. Run scripts/build.js first.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

rmSync("dist/hooks", { recursive: true, force: true });
mkdirSync("dist/hooks");
for (const name of readdirSync("hooks").filter((each) => existsSync(`hooks/${each}/hook.ts`))) {
  const args = ["dist/cli.cjs", "build", `hooks/${name}/hook.ts`, "-o", `dist/hooks/${name}.wasm`];
  // `npm pack` prints the tarball's name on stdout, and scripts read it there.
  execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });
}
