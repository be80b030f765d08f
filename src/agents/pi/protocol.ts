import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { JsonObject } from "../../event/event.js";
import { attempt } from "../../system/errors.js";
import { asObject } from "../../system/json.js";
import { protocol as claude } from "../claude/protocol.js";
import { pluginProtocol } from "../in-process/rules.js";
import type { Protocol } from "../protocol.js";
import { type Whereabouts, withHome } from "../tools/paths.js";
import { compact, omit } from "../values.js";

const EVENTS = [
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop"],
  ...["SessionStart", "SessionEnd", "PreCompact"],
];
const PATH = { path: "file_path" };

export const protocol: Protocol = {
  ...pluginProtocol("pi", EVENTS),
  title: "pi",
  tools: [
    { name: "bash", common: "Bash" },
    { name: "powershell", common: "Bash" },
    { name: "read", common: "Read", keys: PATH },
    { name: "write", common: "Write", keys: PATH },
    { name: "edit", common: "Edit", reshape: { toCommon, toOwn } },
    { name: "grep", common: "Grep" },
    { name: "find", common: "Glob" },
    { name: "ls", common: "Glob" },
  ],
  toolArguments: { read_mcp_resource: { uri: "address" } },
  // Each call that a script of `codemode` makes has its own event.
  harmlessTools: ["codemode", "tool_search", "list_mcp_resources", "list_mcp_resource_templates"],
  pathsMeant,
  readMcpName: claude.readMcpName,
  writeMcpName: claude.writeMcpName,
};

/** An edit is always a list of steps. The tool ignores keys that are spelled as the common ones. */
function toCommon({ path, edits, ...rest }: JsonObject): JsonObject {
  const steps = [edits ?? []]
    .flat()
    .map(asObject)
    .map(({ oldText, newText }) => ({ old_string: oldText, new_string: newText }));
  const others = omit(rest, ["file_path", "old_string", "new_string"]);
  return compact({ ...others, file_path: path, ...(steps.length > 1 ? { edits: steps } : steps[0]) });
}

function toOwn({ file_path, edits, old_string, new_string, ...rest }: JsonObject): JsonObject {
  const steps = Array.isArray(edits) ? edits.map(asObject) : [{ old_string, new_string }];
  return {
    ...rest,
    path: file_path,
    edits: steps.map((step) => ({ oldText: step.old_string, newText: step.new_string })),
  };
}

function pathsMeant(written: string, at: Whereabouts, tool: string): [string] {
  const text = withHome(written.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, ""), at);
  const path = resolve(at.cwd, (text.startsWith("file://") && attempt(() => fileURLToPath(text))) || text);
  if (tool !== "read") return [path];
  // For a missing file it tries the ways in which macOS names a screenshot.
  const curly = (each: string): string => each.replaceAll("'", "\u2019");
  const decomposed = path.normalize("NFD");
  const tried = new Set([path, path.replace(/ (?=[AP]M\.)/gi, "\u202f"), decomposed, curly(path), curly(decomposed)]);
  return [(tried.size > 1 && [...tried].find(existsSync)) || path];
}
