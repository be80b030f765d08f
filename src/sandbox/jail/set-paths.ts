// The paths that a hook's settings files point it to, as `"notes": "~/notes"` does.

import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { holdsSecrets } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import { readText } from "../../system/read-file.js";

/** A key's whole value. An item of a list is more often a path that a guard protects. */
const SET_PATH = /[:=][ \t]{0,40}["']?((?:~|\$HOME|\.\.|\/[\w.@-]{1,99})\/[^"'\s*?,{}][^"'\r\n*?,{}]{0,300})/g;
const MAX_BYTES = 64 * 1024;
const MAX_PATHS = 50;

/** The paths are shown to the user, so none is taken from a secret or from a file outside the project. */
export function pathsSetIn(files: string[], project: string, home: string): string[] {
  const texts = files.filter(isFile).flatMap((file) => {
    const real = attempt(() => realpathSync.native(file)) ?? "/";
    const isShown = isInside(project, real) && ![file, real].some((each) => holdsSecrets(relative(project, each)));
    return (isShown && attempt(() => readText(real, MAX_BYTES))) || [];
  });
  const paths = texts.flatMap((text) =>
    [...text.matchAll(SET_PATH)].map(([, path = ""]) =>
      resolve(
        project,
        path.trim().replace(/^~|^\$HOME/, () => home),
      ),
    ),
  );
  return [...new Set(paths)].slice(0, MAX_PATHS);
}
