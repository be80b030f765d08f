import { delimiter, join, resolve } from "node:path";
import { PROFILES } from "../../agents/profiles.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { attempt } from "../../system/errors.js";
import { isExecutable } from "../../system/file-kind.js";
import { packageFile } from "../../system/package-files.js";
import { realPath } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { type Environment, userFolders } from "../../system/user-folders.js";

const HEAD = "#!/bin/sh\n# Barbless's launcher";
const MAX_BYTES = 16 * 1024;

export interface LauncherStatus {
  /** Where the launcher is, or would be. */
  file: string;
  exists: boolean;
  /** Whether it names this Barbless and this Node. */
  isCurrent: boolean;
  /** The program that the agent's name starts, by this PATH. */
  first?: string;
  isFirst: boolean;
}

export function launcherFolder(env: Environment): string {
  return join(userFolders(env).data, "bin");
}

/** The commands that start an agent. Each gets a launcher. */
export function commandsOf(agent: Agent): string[] {
  return [agent, ...(PROFILES[agent].setup.launch.otherCommands ?? [])];
}

export function agentStartedBy(command: string): Agent | undefined {
  return AGENTS.find((agent) => commandsOf(agent).includes(command));
}

/** Where the launcher for a command is, and whether it is first on the PATH. */
export function launcherStatus(agent: Agent, env: Environment, command: string = agent): LauncherStatus {
  const file = join(launcherFolder(env), command);
  const exists = isLauncher(file);
  const isCurrent = exists && isExecutable(file) && readText(file, MAX_BYTES) === launcherText(agent, command);
  const first = (env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(folder, command))
    .find(isExecutable);
  return {
    file,
    exists,
    isCurrent,
    first,
    isFirst: exists && first !== undefined && realPath(first) === realPath(file),
  };
}

/** By its content, so that a link to one, a copy and another home's are known too. */
export function isLauncher(path: string): boolean {
  return attempt(() => readText(path, MAX_BYTES))?.startsWith(HEAD) === true;
}

export function shellQuoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * The usual way through it makes no process. Node or Barbless may have moved, and is then looked for on the PATH, but
 * not in the project. A version manager's shim is run from `/`, where no project's file chooses the version.
 * Without `--`, Node takes an `--env-file` among the agent's arguments for its own.
 */
export function launcherText(agent: Agent, command: string = agent): string {
  return `${HEAD}, from \`barbless install ${agent}\`. It keeps a project's programs from running unapproved.
bl_node=${shellQuoted(process.execPath)}
bl_program=${shellQuoted(packageFile("dist/launcher.cjs"))}
[ -x "$bl_node" ] && [ -f "$bl_program" ] && exec "$bl_node" -- "$bl_program" ${command} "$@"

bl_root=$(pwd -P)
bl_up=$bl_root
while [ -n "$bl_up" ] && [ ! "$bl_up" -ef "$HOME" ]; do
  [ -e "$bl_up/.git" ] && bl_root=$bl_up
  bl_up=\${bl_up%/*}
done
[ "$bl_root" -ef "$HOME" ] && bl_root=/
find_outside() (
  set -f
  IFS=:
  for folder in $PATH; do
    case $folder in /*) folder=$(cd -P "$folder" 2>/dev/null && pwd) ;; *) continue ;; esac
    case $folder/ in / | "$bl_root"/* | */node_modules/*) continue ;; esac
    [ -x "$folder/$1" ] && printf '%s\\n' "$folder/$1" && return
  done
  return 1
)
[ -x "$bl_node" ] || bl_node=$(bl_found=$(find_outside node) && cd / && "$bl_found" -p process.execPath)
[ -f "$bl_program" ] || bl_program=$(bl_found=$(find_outside barbless) && cd / &&
  "$bl_node" -p 'path.join(fs.realpathSync(process.argv[1]), "../launcher.cjs")' "$bl_found")
[ -x "$bl_node" ] && [ -f "$bl_program" ] && exec "$bl_node" -- "$bl_program" --moved ${command} "$@"

printf '%s\\n' "Barbless or Node.js is gone, so ${command} was not started. Install them again, or do without: rm $0" >&2
exit 127
`;
}
