import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_GRANTS } from "../../src/event/grants.js";
import { userFolders } from "../../src/system/user-folders.js";
import { withPolicy } from "../../src/trust/policy.js";
import { privateFolderOf } from "../../src/trust/private-folder.js";
import { seeded } from "../support/fuzz.js";

const folders = userFolders({ HOME: "/home/me" });
const HANDLER = { type: "wasm", module: "/g.wasm", grants: NO_GRANTS };
const folderOf = ({ project = "/a", owner = "project", standing = "untrusted", handler = {}, ...hook } = {}) =>
  privateFolderOf(
    withPolicy({ name: "guard", origin: { owner }, handler: { ...HANDLER, ...handler }, ...hook }, standing),
    project,
    folders,
  );

test("a hook keeps its folder across events, grants and versions", () => {
  expect(folderOf({ event: "Stop", handler: { grants: { ...NO_GRANTS, git: true }, sha256: "0" } })).toBe(folderOf());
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
