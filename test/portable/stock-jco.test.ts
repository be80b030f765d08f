import { mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { jco } from "../support/other-languages.js";
import { repoFile, run, writeFile } from "../support/world.js";

const CALL = `
export const session = () => ({ agent: "other", id: "1", cwd: "/" });
export const payload = () => "{}", config = () => "null";
export const toolInput = () => undefined, toolResult = () => undefined, findAll = () => undefined;
export const log = console.error;`;

const HOST = `
import { handler } from "./hook.js";
const event = { tag: "pre-tool-use", val: { name: "Bash", action: { tag: "shell", val: process.argv[2] } } };
console.log(JSON.stringify(handler.handle(event)));`;

test("a built hook runs with stock jco and a few lines of host, and no code of Barbless's", {
  timeout: 300_000,
}, async () => {
  const hook = await buildGuest(repoFile("test/fixtures/languages/typescript/guard.ts"));
  const folder = mkdtempSync(join(tmpdir(), "stock-"));
  await jco("transpile", hook, "--name", "hook", "-o", folder, "--map", "barbless:hook/call=./call.js");
  writeFile(join(folder, "package.json"), { type: "module" });
  writeFile(join(folder, "call.js"), CALL);
  writeFile(join(folder, "host.js"), HOST);
  // For jco's own WASI.
  symlinkSync(repoFile("node_modules"), join(folder, "node_modules"));

  const flags = process.versions.node.startsWith("20.") ? ["--experimental-wasm-extended-const"] : [];
  const judge = async (command: string) => {
    const { stdout, stderr } = await run(process.execPath, [...flags, "host.js", command], { cwd: folder });
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout);
  };
  expect(await judge("rm -rf /")).toEqual({ decision: "deny", reason: "Not this: rm -rf /" });
  expect(await judge(`${" ".repeat(50_000)}rm -rf /`)).toMatchObject({ decision: "deny" });
  expect(await judge("ls")).toEqual({ decision: "pass" });
});
