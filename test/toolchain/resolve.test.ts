import { join } from "node:path";
import { expect, test } from "vitest";
import { ProjectFiles } from "../../src/toolchain/project-files.js";
import { Resolver } from "../../src/toolchain/resolve.js";
import { makeWorld, writeFile } from "../support/world.js";

test("a broken package.json is refused with the place of its fault", () => {
  const { root } = makeWorld();
  writeFile(join(root, "node_modules/a/package.json"), '{"main": "a.js",}');
  const resolver = new Resolver(new ProjectFiles(), true);
  expect(() => resolver.resolve("a", join(root, "hook.js"), true)).toThrow(/a\/package\.json is not .*position 16/);
});
