import { basename, dirname, join, relative } from "node:path";
import type { JsonObject } from "../../system/json.js";
import { KEPT_PLUGIN, type KeptFile } from "../project-sources.js";
import { COMMANDS, COMMON_MEMORY, LOCAL_MEMORY, MEMORY, RULES, SKILLS, STYLES, SUBAGENTS } from "./project.js";

/** Linux takes 128 KiB for one argument. */
const MAX_SUBAGENTS_BYTES = 120 * 1024;

export function nameOf({ data, path }: KeptFile): string {
  return typeof data.name === "string" ? data.name : basename(path, ".md");
}

/**
 * The project's skills, commands and styles as the files of a plugin, and its sub-agents as `--agents` takes them.
 * A plugin's skill answers to its plain name, but its command or sub-agent only with the plugin's before it.
 */
export function documentsFor(
  kept: readonly KeptFile[],
  takesSubagents: boolean,
): { plugin: Record<string, string>; subagents: JsonObject } {
  const plugin: Record<string, string> = {};
  const subagents = new Map<string, JsonObject>();
  let room = takesSubagents ? MAX_SUBAGENTS_BYTES : 0;
  // Of a skill and a command with one name, the skill holds.
  for (const file of kept.toSorted((a, b) => Number(a.source === SKILLS) - Number(b.source === SKILLS))) {
    const { source, folder, path, text } = file;
    const { hooks: _, ...data } = file.data;
    const inSource = relative(join(folder, source.path), path);
    if (source === SKILLS && !file.isPlugin) {
      const home = dirname(path);
      const lead = `This skill's files are in ${JSON.stringify(home.replaceAll("`", "'"))}, not in the base directory above.`;
      const body = `${text.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => home.replaceAll("`", "'"))}\n\n${lead}\n`;
      plugin[join("skills", basename(home), "SKILL.md")] = document({ name: basename(home), ...data }, body);
    } else if (source === COMMANDS && !inSource.includes("/")) {
      const name = basename(path, ".md");
      plugin[join("skills", /^\.*$/.test(name) ? "_" : name, "SKILL.md")] = document({ ...data, name }, text);
    } else if (source === COMMANDS || source === STYLES) {
      plugin[join(basename(source.path), inSource)] = document(data, text);
    } else if (source === SUBAGENTS && typeof data.name === "string" && data.description) {
      const definition = definitionOf(data, text);
      const size = Buffer.byteLength(JSON.stringify([data.name, definition]));
      if (size <= room) {
        subagents.set(data.name, definition);
        room -= size;
      } else plugin[join("agents", basename(path))] = document(data, text);
    }
  }
  if (Object.keys(plugin).length > 0) plugin[".claude-plugin/plugin.json"] = JSON.stringify({ name: KEPT_PLUGIN });
  return { plugin, subagents: Object.fromEntries(subagents) };
}

/** JSON is YAML, and on one line it can't be read as more keys than were judged. */
function document(data: JsonObject, text: string): string {
  const quoted = (value: unknown): string =>
    JSON.stringify(value).replace(
      /[\u0085\u2028\u2029`]|-(?=--)/g,
      (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  const lines = Object.entries(data).map(
    ([key, value]) => `${/^[\w-]+$/.test(key) ? key : quoted(key)}: ${quoted(value)}`,
  );
  return ["---", "# A copy that Barbless made. Edit the project's file.", ...lines, "---", text].join("\n");
}

/** It refuses to start over a field of the wrong type, where in a file it would pass that over. */
function definitionOf(data: JsonObject, text: string): JsonObject {
  const list = (value: unknown): string[] | undefined =>
    Array.isArray(value)
      ? value.map(String)
      : typeof value === "string"
        ? (value.match(/[^\s,(]+(\([^)]*\))?/g) ?? [])
        : undefined;
  const only = (key: string, pattern: RegExp): JsonObject =>
    pattern.test(JSON.stringify(data[key]) ?? "") ? { [key]: data[key] } : {};
  return {
    description: String(data.description),
    prompt: text.trim() || String(data.description),
    tools: list(data.tools),
    disallowedTools: list(data.disallowedTools),
    skills: list(data.skills),
    ...only("model", /^"\S+"$/),
    ...only("color", /^"\w+"$/),
    ...only("effort", /^"(low|medium|high|xhigh|max)"$/),
    ...only("maxTurns", /^[1-9]\d{0,8}$/),
    ...only("background", /^(true|false)$/),
    ...only("permissionMode", /^"(acceptEdits|auto|bypassPermissions|default|dontAsk|plan)"$/),
    ...only("memory", /^"(user|project|local)"$/),
    ...only("isolation", /^"worktree"$/),
    ...only("initialPrompt", /^"/),
    ...only("mcpServers", /^\[/),
  };
}

/** The instructions that `--add-dir` on the working directory doesn't bring, as the rules of another folder. */
export function memoryFor(kept: readonly KeptFile[], cwd: string): Record<string, string> {
  const hasOwn = kept.some(({ source }) => MEMORY.includes(source) || source === LOCAL_MEMORY);
  const missing = kept.filter(({ source, folder, data }) => {
    if (source === COMMON_MEMORY) return !hasOwn;
    if (source === LOCAL_MEMORY) return true;
    return folder !== cwd && (MEMORY.includes(source) || (source === RULES && data.paths === undefined));
  });
  return Object.fromEntries(
    missing
      .toSorted((a, b) => a.folder.length - b.folder.length)
      .map(({ path, text }, index) => [
        `.claude/rules/${String(index).padStart(4, "0")}.md`,
        `This is a copy of ${path}.\n\n${text}`,
      ]),
  );
}
