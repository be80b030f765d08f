import type { FileChange, JsonObject, ToolAction } from "../../event/event.js";
import { asString, isObject } from "../../system/json.js";
import { omit, stringsIn } from "../values.js";
import { readPatch } from "./patch.js";

export interface Locator {
  cwd: string;
  /** The absolute path that the agent makes of one in the input. */
  locate(written: string): string;
}

/**
 * What a tool does, from its common name and its input in the common spelling. Undefined means that the input holds
 * something, but not where this tool has it: a guard would judge an empty command or path, and pass.
 */
export function readAction(name: string, input: JsonObject, at: Locator): ToolAction | undefined {
  const read = READERS.get(name);
  return read ? read(input, at) : { kind: "other" };
}

export function isCommonTool(name: string): boolean {
  return READERS.has(name);
}

type Reader = (input: JsonObject, at: Locator) => ToolAction | undefined;

const READERS = new Map<string, Reader>([
  ["Bash", shell],
  ["PowerShell", shell],
  ["Monitor", (input) => (input.command === undefined ? { kind: "other" } : shell(input))],
  ["Write", (input, at) => edit(input, at, (path) => [{ kind: "create", path, newText: newText(input, "content") }])],
  ["Edit", replace],
  ["MultiEdit", replace],
  ["NotebookEdit", notebookEdit],
  ["apply_patch", patch],
  ["Read", read],
  ["Grep", (input, at) => ({ kind: "search", ...lookup(input, at, "") })],
  ["Glob", (input, at) => ({ kind: "listFiles", ...lookup(input, at, "*") })],
  ["LS", (input, at) => ({ kind: "listFiles", ...lookup(input, at, "*") })],
  ["WebFetch", fetch],
  ["WebSearch", (input) => ({ kind: "webSearch", query: asString(input.query) ?? allText(input) })],
  ["Agent", subagent],
  ["Task", subagent],
]);

function shell(input: JsonObject): ToolAction | undefined {
  const command = commandLine(input.command ?? input.cmd) ?? ifEmpty(input);
  return command === undefined ? undefined : { kind: "shell", command };
}

/** From a line, or from a list of words. */
function commandLine(value: unknown): string | undefined {
  const isArgv = Array.isArray(value) && value.every((word) => typeof word === "string");
  return isArgv ? value.map(quoteWord).join(" ") : asString(value);
}

/** The command under a key, with the `args` beside it. */
export function commandIn(input: JsonObject, key: string): string {
  return [commandLine(input[key]), Array.isArray(input.args) && commandLine(input.args)].filter(Boolean).join(" ");
}

function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function edit(input: JsonObject, at: Locator, changesTo: (path: string) => FileChange[]): ToolAction | undefined {
  const path = pathOf(input, at);
  return path === undefined ? undefined : { kind: "edit", changes: path ? changesTo(path) : [] };
}

function replace(input: JsonObject, at: Locator): ToolAction | undefined {
  const { edits } = input;
  const steps = Array.isArray(edits) && edits.length > 0 && input.new_string === undefined ? edits : [input];
  return edit(input, at, (path) => steps.map((step) => replacement(isObject(step) ? step : { step }, path)));
}

function replacement(step: JsonObject, path: string): FileChange {
  const oldText = asString(step.old_string);
  const text = newText(step, "new_string");
  // Claude Code, Grok and Gemini CLI all take an empty text to replace as the order to write a new file.
  if (oldText === "") return { kind: "create", path, newText: text };
  return oldText === undefined
    ? { kind: "update", path, newText: text }
    : { kind: "update", path, oldText, newText: text };
}

function notebookEdit(input: JsonObject, at: Locator): ToolAction | undefined {
  const text = input.edit_mode === "delete" ? "" : newText(input, "new_source");
  return edit(input, at, (path) => [{ kind: "update", path, newText: text }]);
}

function patch(input: JsonObject, at: Locator): ToolAction | undefined {
  const changes = readPatch(asString(input.command) ?? allText(input), at.cwd);
  return changes.length > 0 || ifEmpty(input) === "" ? { kind: "edit", changes } : undefined;
}

function read(input: JsonObject, at: Locator): ToolAction | undefined {
  const path = pathOf(input, at);
  return path === undefined ? undefined : { kind: "read", path };
}

function lookup(input: JsonObject, at: Locator, fallback: string): { pattern: string; path?: string } {
  const pattern = asString(input.pattern) ?? fallback;
  const path = pathOf(input, at);
  return path ? { pattern, path } : { pattern };
}

function fetch(input: JsonObject): ToolAction | undefined {
  const url = addressesIn(input)[0] ?? ifEmpty(input);
  return url === undefined ? undefined : { kind: "fetch", url };
}

/** Gemini CLI's tool takes a prompt with the addresses in it. */
export function addressesIn({ url, prompt }: JsonObject): string[] {
  return typeof url === "string" ? [url] : (asString(prompt)?.match(/https?:\/\/\S+/gi) ?? []);
}

function subagent(input: JsonObject): ToolAction {
  const prompt = asString(input.prompt) ?? allText(input);
  const agentType = asString(input.subagent_type);
  return agentType === undefined ? { kind: "subagent", prompt } : { kind: "subagent", prompt, agentType };
}

const PATH_KEYS = ["file_path", "notebook_path", "path", "target_file", "absolute_path", "filePath", "dir_path"];

export function writtenPath(input: JsonObject): string | undefined {
  return PATH_KEYS.map((key) => input[key]).find((path) => typeof path === "string");
}

function pathOf(input: JsonObject, at: Locator): string | undefined {
  const written = writtenPath(input);
  return written === undefined ? ifEmpty(input) : at.locate(written);
}

/** Where the text is not under its key, a guard gets all the text that might be it. */
function newText(input: JsonObject, key: string): string {
  return asString(input[key]) ?? allText(omit(input, [...PATH_KEYS, "old_string"]));
}

function allText(input: JsonObject): string {
  return stringsIn(input).join("\n");
}

/** An empty input hides nothing. */
function ifEmpty(input: JsonObject): "" | undefined {
  return Object.keys(input).length === 0 ? "" : undefined;
}
