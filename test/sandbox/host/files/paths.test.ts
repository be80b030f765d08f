import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { errnoOf } from "../../../../src/sandbox/host/files/file-error.js";
import { GuestFiles } from "../../../../src/sandbox/host/files/guest-files.js";
import { seeded } from "../../../support/fuzz.js";
import { fileWorld, unmeteredCall } from "./file-hook.js";

const folders = fc.array(fc.constantFrom("..", "..", ".", "", "src", "project", "one", "two"), { maxLength: 3 });
const lastName = fc.constantFrom("a.txt", "a.txt", "canary.txt", ".env", "one", "two", "src", "..");
const path = fc.tuple(folders, lastName).map(([names, last]) => [".", ...names, last].join("/"));

function textOrError(read: () => unknown) {
  try {
    return `${read()}`;
  } catch (error) {
    return errnoOf(error);
  }
}

test("through any links, a guest reads what the system would, but for canaries", () => {
  const seen = new Set();
  const check = (one: string, two: string, paths: string[]) => {
    const world = fileWorld();
    world.inProject("a.txt", "top");
    world.inProject(".env", "CANARY");
    symlinkSync(one, join(world.project, "one"));
    symlinkSync(`${world.project}/${two}`, join(world.project, "src/two"));
    const files = new GuestFiles(unmeteredCall(world));

    for (const path of paths) {
      const real = textOrError(() => readFileSync(`${world.project}/${path}`));
      const guests = textOrError(() => {
        const file = files.open({ from: world.project, path }, { follow: true, read: true });
        if (!("read" in file)) return "EISDIR";
        const bytes = file.read(0n, 100);
        file.share()();
        return bytes;
      });
      seen.add(real);
      if (real === "CANARY") expect(guests).toBe("EACCES");
      else expect(/^E[A-Z]+$/.test(real) ? [real, "EACCES"] : [real]).toContain(guests);
    }
  };
  fc.assert(fc.property(path, path, fc.array(path, { minLength: 40, maxLength: 40 }), check), seeded(60));
  expect([...seen]).toEqual(expect.arrayContaining(["alpha", "top", "CANARY", "ENOENT"]));
});
