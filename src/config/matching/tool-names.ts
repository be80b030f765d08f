import { COMMON, PROFILES } from "../../agents/profiles.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { bare, nearest } from "../nearest.js";

const known = new Map<Agent, string[]>();

/** The tools that an agent's matchers are known to name. There are always others. */
export function toolNamesOf(agent: Agent): string[] {
  const { protocol, config } = PROFILES[agent];
  const names = known.get(agent) ?? [
    ...config.matchers.moreTools,
    ...protocol.tools.map(({ name }) => name),
    ...[...protocol.aliases.values()].flat(),
  ];
  known.set(agent, names);
  return names;
}

/** The tool that a word plainly stands for, where the agent's usual tools have no such name: `bash` for `Bash`. */
export function meantTool(word: string, agent: Agent): string | undefined {
  const names = toolNamesOf(agent);
  const { tools } = PROFILES[agent].protocol;
  if (names.includes(word)) {
    const common = tools.find(({ name }) => name === word)?.common;
    const isOfRareToolset =
      common?.toLowerCase() === word && tools.find((each) => each.common === common)?.name !== word;
    return isOfRareToolset ? common : undefined;
  }
  const written = /^(shell|terminal)$/i.test(word) ? "bash" : bare(word);
  return names.find((name) => bare(name) === written) ?? tools.find(({ common }) => bare(common) === written)?.name;
}

/** The tool that a word may be a slip for, if it is no agent's name for any. */
export function suspectedTool(word: string, agent: Agent): string | undefined {
  const isReal = (each: Agent): boolean => {
    const { harmlessTools, toolArguments } = PROFILES[each].protocol;
    return toolNamesOf(each).includes(word) || harmlessTools.includes(word) || Object.hasOwn(toolArguments, word);
  };
  if (word.startsWith("mcp_") || meantTool(word, agent) || AGENTS.some(isReal)) return undefined;
  return nearest(word, [...toolNamesOf(agent), ...toolNamesOf(COMMON)]);
}
