import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as forBundlers from "../../src/for-bundlers.js";
import * as library from "../../src/index.js";
import { repoFile } from "../support/world.js";

test("a bundler gets all that Node gets", () => {
  expect(Object.keys(forBundlers).sort()).toEqual(Object.keys(library).sort());
});

// Cached results are named after the versions that were there when the package was built.
test("each dependency is pinned to the version that is installed", () => {
  const manifestOf = (folder: string) => JSON.parse(readFileSync(repoFile(`${folder}/package.json`), "utf8"));
  const { dependencies } = manifestOf(".");
  const installed = Object.keys(dependencies).map((name) => [name, manifestOf(`node_modules/${name}`).version]);
  expect(dependencies).toEqual(Object.fromEntries(installed));
});
