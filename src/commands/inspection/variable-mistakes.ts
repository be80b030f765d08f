import type { SyntaxNode } from "unbash";
import type { CommandHandler, Hook } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { plainLine } from "../../system/plain-text.js";
import { mistake, type Remark } from "./finding.js";

const ROOT = /^((CLAUDE|GEMINI)_PROJECT_DIR|GROK_WORKSPACE_ROOT|GEMINI_CWD|((CLAUDE|GROK)_)?PLUGIN_(ROOT|DATA))$/;
const OF_A_PLUGIN = /^((CLAUDE|GROK)_)?PLUGIN_(ROOT|DATA)$/;
/** Names that authors expect an agent to set. */
const EXPECTED = /^((CLAUDE|GROK|CODEX|GEMINI)_|TOOL_(NAME|INPUT|OUTPUT|RESULT|RESPONSE)|FILE_PATHS?$)/;
const SET_BY_AN_AGENT =
  /^(CLAUDE_(CODE_\w+|PLUGIN_OPTION_\w+|ENV_FILE|EFFORT|CONFIG_DIR)|GROK_(HOOK_EVENT|HOOK_NAME|SESSION_ID)|GEMINI_(SESSION_ID|PLANS_DIR|CLI_HOME)|\w+_(HOME|API_KEY))$/;

/** Mistakes in how a shell command, given as all its nodes, uses variables. */
export function* variableMistakes(nodes: SyntaxNode[], hook: Hook<CommandHandler>, { env }: Place): Generator<Remark> {
  // Gemini CLI puts its variables into the command already quoted.
  const unquoted = hook.dialect === "gemini" ? [] : nodes.flatMap(unquotedIn).filter((name) => ROOT.test(name));
  for (const name of new Set(unquoted)) {
    const message = `$${name} has no quotes, so the command breaks in a folder with a space in its path.`;
    yield mistake("command", `${message} Write "\${${name}}".`);
  }

  const assigned = new Set(nodes.flatMap(assignedBy));
  const used = nodes.flatMap((node) => (node.type === "ParameterExpansion" && node.operation ? [] : nameOf(node)));
  for (const name of new Set(used)) {
    if (assigned.has(name) || hook.handler.env?.[name] !== undefined) continue;
    if (OF_A_PLUGIN.test(name)) {
      if (hook.origin.pluginRoot) continue;
      yield mistake("command", `$${name} is set only for a plugin's hooks. Load it with --plugin, or write the path.`);
    } else if (EXPECTED.test(name) && !ROOT.test(name) && !SET_BY_AN_AGENT.test(name) && env[name] === undefined) {
      const cure = "The event comes as JSON on stdin: read it there, such as with jq -r .tool_input.file_path.";
      yield mistake("command", `No agent sets $${plainLine(name, 60)}, so it is empty. ${cure}`);
    }
  }
}

function unquotedIn(node: SyntaxNode): string[] {
  if (node.type !== "Command") return [];
  const targets = node.redirects.map((redirect) => (redirect.type === "Redirect" ? redirect.target : undefined));
  return [node.name, ...node.args, ...targets].flatMap((word) =>
    word?.type === "Word" ? (word.parts ?? []).flatMap(nameOf) : [],
  );
}

function nameOf(node: SyntaxNode): string[] {
  if (node.type === "SimpleExpansion") return [node.text.slice(1)];
  return node.type === "ParameterExpansion" ? [node.parameter] : [];
}

function assignedBy(node: SyntaxNode): string[] {
  if (node.type === "Assignment") return [node.name];
  if (node.type === "For") return [node.name.value];
  return node.type === "Command" && node.name?.value === "read" ? node.args.map(({ text }) => text) : [];
}
