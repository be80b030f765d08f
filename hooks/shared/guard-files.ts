// The files that keep the guards on.
import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import { HOOK_FILES } from "../../patterns/guarded-files.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import type { FileUse } from "./file-uses.js";
import { baseName } from "./words.js";

const HOOK_FILE = new RegExp(`(?:^|/)(?:${HOOK_FILES.map(({ names }) => names.source).join("|")})(?:/|$)`, "i");
/** Each folder of settings, with one file in it. */
const SETTINGS = [...AGENT_FILES.hookSettings, ".barbless/hooks.json"].map((path) =>
  path.replace("*", "").split(/\/(.*)/),
);
const HOOK_SCRIPT = new RegExp(`/(?:${SETTINGS.map(([folder]) => `\\${folder}`).join("|")})/hooks(?:/|$)`);
const START_UP_FILE =
  /^(?:\/(?:~|root|(?:home|Users)\/[^/]+)|\$\{?ZDOTDIR[^/]*)\/(?:\.(?:bashrc|bash_(?:profile|login|aliases)|profile|zshrc|zshenv|zprofile|zlogin)|\.config\/fish\/(?:config|(?:conf\.d|functions)\/[^/]+)\.fish)$/;

export function isGuardFile(path: string, use: FileUse["use"]): boolean {
  if (use === "remove" && HOOK_SCRIPT.test(path)) return true;
  // A cache that is gone is made anew, but what is written to it gets run.
  return HOOK_FILE.test(path) && !(use === "remove" && path.includes("/.cache/barbless"));
}

/** A file of hook settings that goes when this folder, or all that is in it, is removed. The path may be a glob. */
export function settingsUnder(path: string): string | undefined {
  const folder = path.replace(/\/(?:\*+(?:\.\w+)?)?$/, "");
  const name = baseName(folder)
    .slice(0, 100)
    .toLowerCase()
    .replace(/\[[^\]]*\]/g, "?");
  if (name[0] !== ".") return undefined;
  const ending = /\/\*+(\.\w+)$/.exec(path)?.[1] ?? "";
  const found = SETTINGS.find(([each = "", file = ""]) => fitsWildcard(name, each) && file.endsWith(ending));
  return found && `${folder.slice(0, folder.lastIndexOf("/") + 1)}${found[0]}/${found[1]}`;
}

/** One of them puts the launcher on the PATH. */
export function isStartUpFile(path: string): boolean {
  return START_UP_FILE.test(path);
}
