// Real Claude Code events, with text of a chosen size.
import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("../test/fixtures/payloads/claude-code/", import.meta.url);
const recorded = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, FOLDER), "utf8"));

/** Before and after the tools that an agent uses most. */
export function sessionEvents() {
  const names = readdirSync(FOLDER).flatMap(
    (file) => /^\w+ToolUse-(?:Bash|Edit|Read|Write|Grep|Glob)(?=\.json)/.exec(file) ?? [],
  );
  return names.map(recorded);
}

export function code(bytes) {
  let text = "";
  for (let n = 0; text.length < bytes; n++) {
    text += `export const total${n} = items.filter((item) => item.name !== "row ${n}").reduce(add, ${n});\n`;
  }
  return text.slice(0, bytes);
}

/** An Edit that puts `newText` into a file of `fileBytes`. Claude Code sends the whole file with it. */
export function editEvent(fileBytes = 4096, newText = code(200)) {
  const event = recorded("PostToolUse-Edit");
  const oldText = code(120);
  const lines = [`-${oldText}`, ...newText.split("\n").map((line) => `+${line}`)];
  Object.assign(event.tool_input, { old_string: oldText, new_string: newText });
  Object.assign(event.tool_response, { oldString: oldText, newString: newText, originalFile: code(fileBytes) });
  event.tool_response.structuredPatch[0].lines = lines;
  return event;
}

export function writeEvent(content, when = "Post") {
  const event = recorded(`${when}ToolUse-Write`);
  event.tool_input.content = content;
  if (event.tool_response) event.tool_response.content = content;
  return event;
}

export function shellEvent(command) {
  const event = recorded("PreToolUse-Bash");
  event.tool_input.command = command;
  return event;
}
