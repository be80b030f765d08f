import { joined } from "../../../patterns/shell/braces.js";
import { variableOf } from "../../../patterns/shell/read-syntax.js";
import type { Syntax } from "../../../patterns/shell/syntax.js";
import { isSetByAnAgent, variablesNaming } from "../../agents/hook-variables.js";
import { PROFILES } from "../../agents/profiles.js";
import type { CommandHandler, Hook } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { AGENTS } from "../../event/agent.js";
import { plainLine } from "../../system/plain-text.js";
import { mistake, type Remark } from "./finding.js";

type Node = Syntax["nodes"][number];

const FOLDERS = variablesNaming("project", "cwd", "pluginRoot", "pluginData");
const OF_A_PLUGIN = variablesNaming("pluginRoot", "pluginData");
/** Names that authors expect an agent to set. */
const EXPECTED = new RegExp(
  `^((${AGENTS.join("|").toUpperCase()})_|TOOL_(NAME|INPUT|OUTPUT|RESULT|RESPONSE)|FILE_PATHS?$)`,
);
const SET_BY_THE_USER = /_(HOME|API_KEY)$/;

/** Mistakes in how a shell command, given as all its nodes, uses variables. */
export function* variableMistakes(nodes: Node[], hook: Hook<CommandHandler>, { env }: Place): Generator<Remark> {
  const { quotesVariables } = PROFILES[hook.dialect].running.command;
  const unquoted = quotesVariables ? [] : nodes.flatMap(unquotedIn).filter((name) => FOLDERS.includes(name));
  for (const name of new Set(unquoted)) {
    const message = `$${name} has no quotes, so the command breaks in a folder with a space in its path.`;
    yield mistake("command", `${message} Write "\${${name}}".`);
  }

  const assigned = new Set(nodes.flatMap(assignedBy));
  const used = nodes.flatMap((node) => {
    const variable = node.kind === "expansion" ? variableOf(node) : undefined;
    return variable && !variable.operator ? variable.name : [];
  });
  for (const name of new Set(used)) {
    if (assigned.has(name) || hook.handler.env?.[name] !== undefined) continue;
    if (OF_A_PLUGIN.includes(name)) {
      if (hook.origin.pluginRoot) continue;
      yield mistake("command", `$${name} is set only for a plugin's hooks. Load it with --plugin, or write the path.`);
    } else if (EXPECTED.test(name) && !isSetByAnAgent(name) && !SET_BY_THE_USER.test(name) && env[name] === undefined) {
      const cure = "The event comes as JSON on stdin: read it there, such as with jq -r .tool_input.file_path.";
      yield mistake("command", `No agent sets $${plainLine(name, 60)}, so it is empty. ${cure}`);
    }
  }
}

function unquotedIn(node: Node): string[] {
  if (node.kind !== "command") return [];
  const targets = node.redirects.flatMap(({ operator, word }) => (operator.startsWith("<<") ? [] : word));
  return [...node.words.flat(), ...targets].flatMap(
    (piece) => (typeof piece === "object" && variableOf(piece)?.name) || [],
  );
}

function assignedBy(node: Node): string[] {
  if (node.kind === "assignment") return [node.name];
  const [program, ...args] = node.kind === "command" ? node.words.map((word) => joined(word).text) : [];
  return program === "read" ? args : [];
}
