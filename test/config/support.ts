import { receive } from "../../src/agents/index.js";
import { type LoadOptions, loadConfig } from "../../src/config/load.js";
import { locate } from "../../src/config/place.js";
import { createSelector } from "../../src/config/select.js";
import { FileStamps } from "../../src/system/file-stamps.js";
import { hooksOn, makeWorld } from "../support/world.js";

export type World = ReturnType<typeof makeWorld>;

export const OWN = ".config/barbless/hooks.json";

/** Where each agent keeps JSON hooks, in home and in a project alike. */
export const FILES = {
  claude: ".claude/settings.json",
  grok: ".grok/hooks/guards.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
};

export const command = (text: string, fields = {}) => ({ type: "command", command: text, ...fields });

/** A config with one command before every tool call. */
export const running = (text: string, fields = {}) => hooksOn("PreToolUse", [command(text, fields)]);

/** A sub-agent's or a skill's file, with one command on one event. */
export const markdown = (name: string, event: string, text: string, more = "") =>
  `---\nname: ${name}\nhooks:\n  ${event}:\n    - hooks:\n        - type: command\n          command: ${text}\n${more}---\nBody.\n`;

export async function load(world: World, options: Partial<LoadOptions> = {}) {
  const place = locate({ cwd: world.project, env: world.env });
  const stamps = new FileStamps();
  const loaded = await loadConfig({ ...place, stamps, ...options });
  const select = createSelector(loaded.hooks, { home: world.home, project: place.project });
  const selected = (payload: unknown) => select(receive(payload, { cwd: world.project }));
  return {
    ...loaded,
    stamps,
    selected,
    names: loaded.hooks.map(({ name }) => name),
    namesFor: (payload: unknown) => selected(payload).map(({ name }) => name),
  };
}

/** Loads one file of a new user's. */
export function loadFile(path: string, content: unknown) {
  const world = makeWorld();
  world.inHome(path, content);
  return load(world);
}
