import type { PlatformPath } from "node:path";
import posix from "path-browserify";
import { currentFolder } from "../environment.js";
import { gap } from "./missing.js";

const resolve = posix.resolve;

const path: PlatformPath = Object.assign(posix, {
  // The host is asked for the working directory only if it matters.
  resolve: (...parts: string[]) =>
    parts.some((part) => part?.[0] === "/") ? resolve(...parts) : resolve(currentFolder(), ...parts),
  toNamespacedPath: (name: string) => name,
  win32: Object.assign(gap("path.win32") as object, { sep: "\\", delimiter: ";" }),
});

export default path;
