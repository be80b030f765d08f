// The user's own git settings that its answers depend on, such as a name for a commit and the files to ignore.

import { dirname, join } from "node:path";
import { isSecretPath } from "../../../../patterns/guarded-paths.js";
import { isFile } from "../../../system/file-kind.js";
import { stampOf } from "../../../system/file-stamps.js";
import type { UserFolders } from "../../../system/user-folders.js";
import { keep } from "../bubblewrap.js";
import type { Mount } from "../stage.js";
import { realPaths } from "../system-mounts.js";
import { harmlessConfig } from "./records.js";
import { findGit, gitWith } from "./run-git.js";

const IGNORED = "/.barbless/gitignore";
const known = new Map<string, { stamp: string; text: string; ignored?: string }>();

/** They become the jail's system-wide settings, so that a hook can still have global ones of its own. */
export async function gitSettings(project: string, folders: UserFolders): Promise<Mount[]> {
  const program = findGit(project);
  if (!program) return [];
  const git = gitWith(program, { GIT_DIR: "/dev/null", HOME: folders.home });
  let [text, ignored] = ["", join(dirname(folders.config), "git/ignore")];
  for (const file of [join(dirname(folders.config), "git/config"), join(folders.home, ".gitconfig")]) {
    const stamp = stampOf(file);
    if (stamp !== "absent" && known.get(file)?.stamp !== stamp) {
      const named = await git(["config", "--file", file, "--path", "core.excludesFile"]).catch(() => "");
      const harmless = await harmlessConfig(file, git).catch(() => "");
      known.set(file, { stamp, text: harmless, ignored: Buffer.from(named.trim(), "latin1").toString() });
    }
    const read = stamp === "absent" ? undefined : known.get(file);
    text += read?.text ?? "";
    ignored = read?.ignored || ignored;
  }
  const isList = ignored.startsWith("/") && isFile(ignored);
  const lists = isList
    ? realPaths([ignored]).filter((path) => path.endsWith("/git/ignore") || !isSecretPath(path))
    : [];
  const config = keep(folders, Buffer.from(`${text}[core]\n\texcludesFile = ${IGNORED}\n`, "latin1"));
  return [
    { how: ["--ro-bind", config], path: "/etc/gitconfig", isFile: true },
    ...lists.map((path) => ({ how: ["--ro-bind", path], path: IGNORED, isFile: true })),
  ];
}
