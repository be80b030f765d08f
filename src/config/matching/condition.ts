import { wildcard } from "../../../patterns/wildcard.js";
import { matchSubjects } from "../../agents/index.js";
import { COMMON } from "../../agents/profiles.js";
import { type Received, type ToolCall, toolOf } from "../../event/event.js";
import { plainLine } from "../../system/plain-text.js";
import { MAX_PATTERN_LENGTH } from "../limits.js";
import { compileCommandRule, type ShellCall } from "./command-rule.js";
import { type Anchors, compilePathRule } from "./path-rule.js";
import { meantTool } from "./tool-names.js";

const RULE = /^([\w.*-]+)(?:\s*\((.*)\))?$/s;

/** Why an `if` is not a permission rule, with the cure. */
export function conditionFault(rule: string): string | undefined {
  if (rule.length > MAX_PATTERN_LENGTH) return `"if" is longer than ${MAX_PATTERN_LENGTH} characters. Shorten it.`;
  if (RULE.test(rule) && !/\)\s*(\|\|?|&&|,|or|and)\s*[A-Za-z]+\(/.test(rule)) return undefined;
  return `"if" must be one permission rule, such as "Bash(git *)", not "${plainLine(rule, 60)}". Repeat the handler for each rule.`;
}

/** A rule's tool and the text between its brackets, as they were plainly meant: `bash ("ls")` is `Bash(ls)`. */
export function partsOfRule(rule: string): { tool: string; specifier: string } {
  const [, name = "", given = ""] = RULE.exec(rule) ?? [];
  return { tool: meantTool(name, COMMON) ?? name, specifier: given.trim().replace(/^(["'])([^"']*\*)\1$/, "$2") };
}

export function isWrittenAsMeant(rule: string): boolean {
  const { tool, specifier } = partsOfRule(rule);
  return rule === tool || (rule.startsWith(`${tool}(`) && rule.slice(tool.length + 1, -1).trim() === specifier);
}

/** Whether a tool call fits a permission rule. Where that can't be told it fits, so that the hook runs. */
export function compileCondition(rule: string, anchors: Anchors): (received: Received) => boolean {
  const { tool: toolName, specifier } = partsOfRule(rule);
  // A server's name alone stands for all its tools.
  const isServer = toolName.startsWith("mcp__") && toolName.split("__").length === 2;
  const names = (isServer ? [toolName, `${toolName}__*`] : [toolName]).map(wildcard);
  const fits = specifier === "" || specifier === "*" ? undefined : compileSpecifier(specifier, anchors);

  return (received) => {
    const tool = toolOf(received.event);
    if (!tool) return false;
    const isNamed =
      (toolName === "Edit" && tool.kind === "edit") ||
      [tool.name, ...(matchSubjects(COMMON, received) ?? [])].some((name) => names.some((test) => test(name)));
    return isNamed && (!fits || fits(tool, received.event.session.cwd));
  };
}

function compileSpecifier(specifier: string, anchors: Anchors): (tool: ToolCall, cwd: string) => boolean {
  const text = wildcard(specifier);
  let command: ((tool: ShellCall) => boolean) | undefined;
  let path: ((path: string, cwd: string) => boolean) | undefined;
  const fitsPath = (file: string | undefined, cwd: string): boolean => {
    path ??= compilePathRule(specifier, anchors);
    return file !== undefined && path(file, cwd);
  };

  return (tool, cwd) => {
    switch (tool.kind) {
      case "shell":
        command ??= compileCommandRule(specifier);
        return command(tool);
      case "edit":
        return tool.changes.length === 0 || tool.changes.some((c) => fitsPath(c.path, cwd) || fitsPath(c.movedTo, cwd));
      case "read":
        return fitsPath(tool.path, cwd);
      case "search":
      case "listFiles":
        return tool.path === undefined || fitsPath(tool.path, cwd) || text(tool.pattern);
      case "fetch":
        if (!specifier.startsWith("domain:")) return text(tool.url);
        return !URL.canParse(tool.url) || wildcard(specifier.toLowerCase())(`domain:${hostOf(tool.url)}`);
      case "subagent":
        return text(tool.agentType ?? "general-purpose");
      default: {
        const { skill } = tool.input;
        return typeof skill !== "string" || text(skill) || text(`${skill} `) || text(`${skill}:`);
      }
    }
  };
}

function hostOf(url: string): string {
  return new URL(url).hostname.replace(/\.$/, "");
}
