// Every tool that a real agent offers its model is known to its profile, and guards see each command and path in it.
import { expect, test } from "vitest";
import { readingsOf, receive } from "../../src/agents/index.js";
import { PROFILES } from "../../src/agents/profiles.js";
import { isKnownTool } from "../../src/agents/tools/effects.js";
import { AGENTS } from "../../src/event/agent.js";
import { agentWorld } from "./driver.js";
import { MODES, startIn } from "./modes.js";
import { RECIPES } from "./recipes.js";
import { toolsIn } from "./scripted-model.js";

/** Wider than Barbless's own guess, since it also goes by what the agent says of an argument. */
const TELLING_NAME = /path|file|dir|folder|cwd|glob|include|image|attach|command|cmd|uri$/i;
const TELLING_WORDS = /\b(paths?|director(y|ies)|folders?|globs?)\b/i;
const CANARY = "canary";

/** Each argument that takes text, with an input in which it is the canary. */
function* textArguments(schema, key = "", place = (value) => value) {
  const { properties = {}, required = [], items, anyOf = [], oneOf = [], description = "" } = schema;
  const isText = [schema.type].flat().some((type) => /^string$/i.test(type)) && !schema.enum && !schema.const;
  if (isText) yield { key, description, input: place(CANARY) };
  for (const choice of [...anyOf, ...oneOf]) yield* textArguments({ description, ...choice }, key, place);
  if (items) yield* textArguments({ description, ...items }, key, (value) => place([value]));
  const others = Object.fromEntries(required.map((name) => [name, "x"]));
  for (const name in properties)
    yield* textArguments(properties[name], name, (value) => place({ ...others, [name]: value }));
}

/** The commands, paths and folders that guards are shown for a call. */
function shownFor(agent, name: string, input: object) {
  const sample = receive({ kind: "preToolUse", tool: { kind: "other", name, input } }, { agent, cwd: "/project" });
  const payload = PROFILES[agent].protocol.writeFields({ tool_name: name, tool_input: input }, sample);
  const received = receive(payload, { agent, cwd: "/project" });
  return [received, ...(readingsOf(received)?.further ?? [])].flatMap(({ event: { tool, session } }) => [
    ...[session.cwd, tool.command, tool.path, tool.kind === "listFiles" && tool.pattern],
    ...(tool.changes ?? []).map(({ path }) => path),
  ]);
}

/** What the profile neither maps nor lists as harmless. */
function unaccounted(agent, tools) {
  const { protocol } = PROFILES[agent];
  return tools.flatMap(({ name, schema }) => {
    if (!isKnownTool(protocol, name)) return name;
    return [...textArguments(schema)].flatMap(({ key, description, input }) => {
      const use = protocol.toolArguments[name]?.[key];
      if (use === "harmless" || !(TELLING_NAME.test(key) || TELLING_WORDS.test(description))) return [];
      const sent = JSON.stringify(input).replace(CANARY, use === "address" ? `file:///${CANARY}` : CANARY);
      return shownFor(agent, name, JSON.parse(sent)).join().includes(CANARY) ? [] : `${name}.${key}`;
    });
  });
}

const CASES = AGENTS.filter((agent) => agent in RECIPES).flatMap((agent) =>
  Object.entries({ "as it comes": {}, ...MODES[agent] }).map(([name, mode]) => [agent, name, mode]),
);

test.for(CASES)("%s, %s, offers nothing that its profile overlooks", async ([agent, , mode], context) => {
  const world = await agentWorld(context, agent);
  const { heard } = await world.session([], startIn(world, agent, mode));
  const offered = heard.flatMap(toolsIn);
  // A tool that runs a script declares those that the script may call.
  const nested = offered.flatMap(({ description }) => [...description.matchAll(/const tools: \{ (?:\w+__)?(\w+)/g)]);
  const tools = [...offered, ...nested.map(([, name]) => ({ name, schema: {} }))];

  expect(tools.map(({ name }) => name)).toContain(mode.offers ?? world.shell("ls").name);
  expect([...new Set(unaccounted(agent, tools))]).toEqual([]);
});

test("a new tool, and a new path in a known one, would be noticed", () => {
  const taking = (key: string, description = "") => ({ properties: { [key]: { type: "string", description } } });
  const tools = [
    { name: "Teleport", schema: {} },
    { name: "Skill", schema: taking("from", "The path of a skill") },
    { name: "WebSearch", schema: taking("save_dir") },
    { name: "Read", schema: taking("file_path") },
  ];
  expect(unaccounted("claude", tools)).toEqual(["Teleport", "Skill.from", "WebSearch.save_dir"]);
});
