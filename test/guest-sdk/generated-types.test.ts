import { cpSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateTypes } from "../../scripts/generate-types.js";
import { repoFile, run, writeFile } from "../support/world.js";

test("the generated types are those of wit/", async () => {
  for (const [path, text] of Object.entries(await generateTypes())) {
    expect(readFileSync(repoFile(path), "utf8"), `${path} is stale. Run node scripts/generate-types.js.`).toBe(text);
  }
});

const TO_WIRE = "src/runners/wasm/wit-event.ts";
const FROM_WIRE = "guest-sdk/runtime/typed-event.ts";
const ANSWER = ["guest-sdk/runtime/typed.ts", "src/sandbox/wit-values.ts"];

test.for([
  ["variant event", "file-saved(string)", [TO_WIRE, FROM_WIRE, "guest-sdk/define-hook.ts"]],
  ["variant action", "open-page(lookup)", [TO_WIRE, FROM_WIRE]],
  ["record lookup", "depth: option<u32>", [TO_WIRE]],
  ["record file-change", "mode: option<u32>", [FROM_WIRE]],
  ["record verdict", "title: option<string>", [...ANSWER, "src/runners/wasm/read-result.ts"]],
  ["enum decision", "defer", ANSWER],
] as const)("a new member of %s fails to compile where it isn't handled", async ([type, member, files]) => {
  const copy = mkdtempSync(join(tmpdir(), "types-"));
  for (const path of ["package.json", "wit", "src", "guest-sdk", "patterns"]) {
    cpSync(repoFile(path), join(copy, path), { recursive: true });
  }
  symlinkSync(repoFile("node_modules"), join(copy, "node_modules"));
  const wit = readFileSync(repoFile("wit/types.wit"), "utf8");
  writeFile(join(copy, "wit/types.wit"), wit.replace(`${type} {`, `$& ${member},`));
  for (const [path, text] of Object.entries(await generateTypes(join(copy, "wit")))) writeFile(join(copy, path), text);
  const checked = new Set([TO_WIRE, FROM_WIRE, ...ANSWER, ...files]);
  writeFile(join(copy, "tsconfig.json"), {
    extends: repoFile("tsconfig.json"),
    compilerOptions: { rootDir: ".", noEmit: true },
    include: [...checked, "guest-sdk/runtime/*.d.ts"],
  });

  const { stdout } = await run(process.execPath, [repoFile("node_modules/typescript/bin/tsc")], { cwd: copy });
  expect(new Set([...checked].filter((file) => stdout.includes(`${file}(`))), stdout).toEqual(new Set(files));
});
