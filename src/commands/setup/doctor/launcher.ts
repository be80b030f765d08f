import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../../../config/place.js";
import type { Agent } from "../../../event/agent.js";
import { MAX_CONFIG_BYTES } from "../../../event/limits.js";
import { attempt } from "../../../system/errors.js";
import { isExecutable } from "../../../system/file-kind.js";
import { readText } from "../../../system/read-file.js";
import { findAgent } from "../find-agent.js";
import { isLauncher, launcherText } from "../launcher-file.js";
import { editOf, startUpFiles } from "../start-up-files.js";
import type { AgentState } from "./agent-state.js";
import { FIX, type Finding, fault, ok, warning } from "./finding.js";

const PATH_LINE = /^bl_(?:node|program)='(.*)'$/gm;
const UNGUARDED = "so a project's programs can run unasked";

/** Whether the agent's name leads to a sound launcher, and that to the agent. */
export function examineLauncher({ agent, launcher }: AgentState, place: Place): Finding[] {
  const { file, exists, isCurrent, first, isFirst } = launcher;
  if (!exists) return [fault("launcher", `It has no launcher, ${UNGUARDED}.`, `Run \`barbless install ${agent}\`.`)];
  if (!isExecutable(file)) return [fault("launcher", `${file} is not executable, ${UNGUARDED}.`, FIX)];

  const findings = aliasesOf(agent, place);
  const text = textOf(file);
  const gone = [...text.matchAll(PATH_LINE)]
    .map(([, path = ""]) => path.replaceAll(`'\\''`, "'"))
    .find((path) => !existsSync(path));
  if (gone) {
    findings.push(fault("launcher", `${file} needs ${gone}, which is gone.`, FIX));
  } else if (text.replace(PATH_LINE, "") !== launcherText(agent).replace(PATH_LINE, "")) {
    findings.push(fault("launcher", `${file} was edited, or is from another version.`, FIX));
  } else if (!isCurrent) {
    findings.push(warning("launcher", `${file} starts another Barbless or another Node than this one.`, FIX));
  }
  if (!isFirst) {
    const what = first ? `\`${agent}\` starts ${first} and not the launcher` : "The launcher is not on your PATH";
    findings.push(fault("launcher", `${what}, ${UNGUARDED}.`, cureForPath(file, place)));
  }
  if (!attempt(() => findAgent(agent, place))) {
    findings.push(
      warning("launcher", `There is no ${agent} to start.`, "Install it outside the project, on your PATH."),
    );
  }
  return findings.length > 0 ? findings : [ok("launcher", `\`${agent}\` starts the launcher, ${file}.`)];
}

function cureForPath(launcher: string, { env }: Place): string {
  const used = attempt(() => startUpFiles(env))?.filter(({ isUsed }) => isUsed) ?? [];
  const byHand = `put ${join(launcher, "..")} first on your PATH`;
  const isLast = ({ file, line }: (typeof used)[number]): boolean => {
    const edit = attempt(() => editOf(file, line));
    return edit?.before === edit?.after;
  };
  const stale = used.find((each) => !isLast(each));
  return stale
    ? `Barbless's line is not the last of ${stale.file}. Run \`barbless doctor --fix\`, and open a new terminal.`
    : `Open a new terminal, or ${byHand}.`;
}

/** A program can't see its shell's aliases, so the start-up files are read for one that names the agent by a path. */
function aliasesOf(agent: Agent, { env, folders }: Place): Finding[] {
  const files = (attempt(() => startUpFiles(env)) ?? []).map(({ file }) => file);
  const alias = new RegExp(`^\\s*alias\\s+${agent}[= ]["']*([^\\s"']*["']?/[^\\s"']*)`);
  return [...files, join(folders.home, ".bash_aliases")].flatMap((file) =>
    textOf(file)
      .split("\n")
      .flatMap((line, index) => {
        const path = alias.exec(line)?.[1]?.replace(/^(~|\$HOME|\$\{HOME\})["']?(?=\/)/, () => folders.home);
        if (!path || /^\w+=/.test(path) || isLauncher(path)) return [];
        const message = `The alias at ${file}:${index + 1} goes around the launcher, ${UNGUARDED}.`;
        return fault("launcher", message, `Take it out, and put the real ${agent} on your PATH, after the launcher.`);
      }),
  );
}

function textOf(file: string): string {
  return attempt(() => readText(file, 16 * MAX_CONFIG_BYTES)) ?? "";
}
