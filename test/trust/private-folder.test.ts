import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { userFolders } from "../../src/system/user-folders.js";
import { privateFolderOf } from "../../src/trust/private-folder.js";
import { seeded } from "../support/fuzz.js";

const folders = userFolders({ HOME: "/home/me" });
const folderOf = ({ project = "/a", owner = "project", standing = "untrusted", handler = {}, ...hook } = {}) =>
  privateFolderOf(
    { name: "guard", standing, origin: { owner }, handler: { type: "wasm", module: "/g.wasm", ...handler }, ...hook },
    project,
    folders,
  );

test("a hook keeps its folder across events, grants and versions", () => {
  expect(folderOf({ event: "Stop", handler: { grants: { git: true }, sha256: "0" } })).toBe(folderOf());
  const added = (version) => folderOf({ handler: { from: `x/guard:${version}`, module: `/guard-${version}.wasm` } });
  expect(added(1)).toBe(added(2));
});

test("the same name and module share nothing across owners, projects and approval", () => {
  const all = [
    folderOf(),
    folderOf({ project: "/b" }),
    folderOf({ standing: "trusted" }),
    folderOf({ owner: "user", standing: "user" }),
    folderOf({ name: "other" }),
    folderOf({ handler: { module: "/other/g.wasm" } }),
  ];
  expect(new Set(all).size).toBe(all.length);
});

test("no name or path leads out of the project's own shelf", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("../../../user/guard", "/", "..", "\0"));
  fc.assert(
    fc.property(text, text, (name, module) => {
      expect(dirname(folderOf({ name, handler: { module } }))).toBe(dirname(folderOf()));
    }),
    seeded(100),
  );
});
