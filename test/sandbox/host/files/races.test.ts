// Another process may change the disk between the policy's check and the act. Each test makes that change itself.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FilePolicy } from "../../../../src/sandbox/host/files/file-policy.js";
import { OpenFile } from "../../../../src/sandbox/host/files/open-file.js";
import { WriteBudget } from "../../../../src/sandbox/host/files/write-budget.js";
import { writeFile } from "../../../support/world.js";
import { fileWorld, unmeteredCall } from "./file-hook.js";

/** Checks a path now, and opens it when the result is called. */
function checked(world, path: string, canWrite: boolean) {
  const call = unmeteredCall(world);
  const policy = new FilePolicy(call);
  const place = policy.locate({ from: world.project, path }, canWrite ? "write" : "read", true);
  const access = { canRead: true, canWrite, expectReadable() {}, onClose() {} };
  return () => new OpenFile(call, new WriteBudget(call, policy.tree), place, access);
}

test("a file that stays as it was opens", () => {
  const file = checked(fileWorld(), "src/a.txt", false)();
  expect(`${file.read(0n, 100)}`).toBe("alpha");
  file.share()();
  expect(() => file.read(0n, 100)).toThrow("EBADF");
});

test.for([
  ["a link", "ELOOP", (path: string) => symlinkSync("../../canary.txt", path)],
  ["a FIFO", "ESTALE", (path: string) => execFileSync("mkfifo", [path])],
  ["another file", "ESTALE", (path: string) => renameSync(join(path, "../../../canary.txt"), path)],
])("a file that has become %s is not opened", ([, code, replace]) => {
  const world = fileWorld();
  const open = checked(world, "src/a.txt", false);
  rmSync(join(world.project, "src/a.txt"));
  replace(join(world.project, "src/a.txt"));
  expect(open).toThrow(code);
});

test("nothing is opened or made in a folder that has become a link", () => {
  const world = fileWorld();
  const [change, create] = [checked(world, "src/a.txt", true), checked(world, "src/new.txt", true)];
  const canary = writeFile(join(world.root, "outside/a.txt"), "CANARY");
  rmSync(join(world.project, "src"), { recursive: true });
  symlinkSync("../outside", join(world.project, "src"));
  expect(change).toThrow("EACCES");
  expect(create).toThrow("EACCES");
  expect([readFileSync(canary, "utf8"), existsSync(join(world.root, "outside/new.txt"))]).toEqual(["CANARY", false]);
});
