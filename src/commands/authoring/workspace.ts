import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../system/errors.js";
import { unwritable } from "../../system/save-file.js";
import type { Environment } from "../../system/user-folders.js";
import { runTool } from "../publishing/run-tool.js";
import type { Case } from "./cases.js";

/** Puts a case's files, and its repository if it has one, in an empty folder. */
export async function makeWorkspace(
  folder: string,
  { files, git }: Case,
  newEnvironment: () => Environment,
): Promise<void> {
  writeFiles(folder, files);
  if (!git) return;
  const env = { ...newEnvironment(), GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  for (const args of [
    ["init", "--quiet", `--initial-branch=${git.branch}`],
    ["add", "--all"],
    [...author, "commit", "--quiet", "--allow-empty", "--message=Start"],
  ]) {
    const { ok, stderr } = await runTool("git", args, { cwd: folder, env });
    if (!ok) throw new InputError(`The repository of a case can't be made: ${stderr.trim()}`);
  }
  writeFiles(folder, git.changed);
}

function writeFiles(folder: string, files: Record<string, string> = {}): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    } catch (error) {
      throw unwritable(`A case's file ${name}`, error);
    }
  }
}
