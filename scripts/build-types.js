// Writes dist/types, with only the declarations that the package's exports lead to.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";

const drafts = mkdtempSync(join(tmpdir(), "barbless-types-"));
process.on("exit", () => rmSync(drafts, { recursive: true }));
execFileSync("node_modules/.bin/tsc", ["--emitDeclarationOnly", "--outDir", drafts], { stdio: "inherit" });

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? relative("dist/types", types) : [])));
rmSync("dist/types", { recursive: true, force: true });
for (const path of reached) {
  const text = readFileSync(join(drafts, path), "utf8").replace(/\/\*\*.*?\*\//gs, "");
  for (const [, name] of text.matchAll(/\b(?:from|import) ?\(?"([^"]+)"/g)) {
    if (name.startsWith(".")) reached.add(join(dirname(path), name.replace(/\.js$/, ".d.ts")));
    else if (!name.startsWith("node:"))
      throw new Error(`The types of ${path} need ${name}, which users don't install.`);
  }
  cpSync(join(drafts, path), join("dist/types", path));
}
