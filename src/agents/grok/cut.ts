// In place of a tool's input or result of over 128 KiB, Grok sends the start of its JSON, as a string.
import { parse } from "jsonc-parser";
import type { JsonObject } from "../../event/event.js";
import { MAX_JSON_DEPTH } from "../../event/limits.js";
import { asString, isObject } from "../../system/json.js";
import { prunedText } from "../../system/json-depth.js";
import type { CutPayload } from "../protocol.js";
import { TOOLS } from "./tools.js";

const MARK = " [truncated]";
/** The model chooses the order of the keys. An edit's text can be judged without its file. */
const NO_PATH = { file_path: "(cut off)" };

export function cutShort(payload: JsonObject): CutPayload | undefined {
  const { toolInputTruncated, toolResultTruncated } = payload;
  if (toolInputTruncated !== true && toolResultTruncated !== true) return undefined;
  const mended = { ...payload };
  if (toolInputTruncated === true) {
    const input = startOf(payload.toolInput ?? payload.tool_input);
    mended.toolInput = mended.tool_input = isEditWithoutPath(payload, input) ? { ...input, ...NO_PATH } : input;
  }
  if (toolResultTruncated === true) {
    mended.toolResult = mended.tool_response = startOf(payload.toolResult ?? payload.tool_response);
  }
  const part = toolInputTruncated === true ? "input" : "result";
  return { part, why: `Grok cut the tool's ${part} short at 128 KiB, so the event could not be judged whole.`, mended };
}

/** This parser closes what is left open. */
function startOf(cut: unknown): unknown {
  if (typeof cut !== "string") return cut;
  const text = cut.endsWith(MARK) ? cut.slice(0, -MARK.length) : cut;
  return parse(prunedText(text, MAX_JSON_DEPTH) ?? text) ?? cut;
}

function isEditWithoutPath(payload: JsonObject, input: unknown): input is JsonObject {
  const tool = asString(payload.toolName ?? payload.tool_name);
  const isEdit = TOOLS.some(({ name, common }) => name === tool && (common === "Edit" || common === "Write"));
  return isEdit && isObject(input) && !Object.keys(input).some((key) => /^(file_?)?path$/i.test(key));
}
