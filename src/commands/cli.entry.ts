#!/usr/bin/env node
// `dispatch` may run on each of an agent's events, so it has a bundle of its own, whose compiled code is cached.
import { pathToFileURL } from "node:url";
import { keepCompiledCode, requireBundle, useCodeCache } from "../system/code-cache.js";
import { packageFile } from "../system/package-files.js";
import { userFolders } from "../system/user-folders.js";

if (process.argv[2] === "dispatch") {
  useCodeCache(userFolders().cache);
  process.once("beforeExit", keepCompiledCode);
  requireBundle("dispatch");
} else {
  void import(pathToFileURL(packageFile("dist/commands.js")).href);
}
