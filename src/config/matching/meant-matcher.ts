import { PROFILES } from "../../agents/profiles.js";
import type { Agent } from "../../event/agent.js";
import { isToolEvent } from "../events.js";
import { meantTool, toolNamesOf } from "./tool-names.js";

const LIST = /^[\w|,; -]+$/;
const SEPARATORS = /[|,;\s]+/;
const SERVER = /^(mcp(?:__(?:(?!__).)+)?)(?:__)?$/;
/** Around all of a regex: `^(` and `)$`. */
const BRACKETED = /^(\^?\((?:\?:)?)([^()]*)(\)\$?)$/;
const MAX_LENGTH = 512;

/** A matcher as its author plainly meant it, in the syntax of its agent. It is the same text if that is how it reads. */
export function meantMatcher(matcher: string, dialect: Agent, event: string): string {
  if (matcher.length > MAX_LENGTH) return matcher;
  const text = matcher
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim();
  if (text === "" || /^\*+$/.test(text)) return matcher === text && text.length < 2 ? matcher : "*";
  if (!isToolEvent(event)) return matcher;
  const rule = ruleIn(text, dialect);
  if (rule) return rule.tool;
  const meant = LIST.test(text) ? meantList(text, dialect, event) : meantRegex(text, dialect);
  const { namesIn, trims } = PROFILES[dialect].config.matchers;
  const isReadSo = trims ? meant === matcher.trim() : namesIn(matcher, event)?.filter(Boolean).join("|") === meant;
  return isReadSo ? matcher : meant;
}

/** A permission rule where a matcher belongs, such as `Bash(git push *)`. `Bash(.*)` is a regex that fits the name. */
export function ruleIn(matcher: string, dialect: Agent): { tool: string; rule: string } | undefined {
  const [, name, inside] = (matcher.length <= MAX_LENGTH && /^(\w+) ?\(([^|()]+)\)$/.exec(matcher.trim())) || [];
  if (!name || !inside || !/[ *:./]|^[a-z]+$/.test(inside) || /^\.\*$|^\?/.test(inside)) return undefined;
  const tool = meantTool(name, dialect) ?? toolNamesOf(dialect).find((each) => each === name);
  return tool ? { tool, rule: `${tool}(${inside})` } : undefined;
}

function meantList(text: string, dialect: Agent, event: string): string {
  const words = text.split(SEPARATORS).filter(Boolean);
  const isTool = (word: string): unknown => toolNamesOf(dialect).includes(word) || meantTool(word, dialect);
  // `git push` is no list of tools, and `Bash git` none that is plain.
  if (/[\w-] +[\w-]/.test(text) && !words.every((word) => isTool(word) || word.startsWith("mcp_"))) return text;
  const { protocol, config } = PROFILES[dialect];
  const comparesWhole = config.matchers.namesIn(words.join("|"), event) !== undefined;
  const names = words.flatMap((word) => {
    if (word.startsWith("mcp__") && !protocol.matchesCommonMcpNames) return [word, word.replaceAll("__", "_")];
    if (comparesWhole && SERVER.test(word)) return word.replace(SERVER, "$1__.*");
    const tool = meantTool(word, dialect);
    const isNamed =
      tool &&
      [tool, protocol.tools.find(({ common }) => common === tool)?.name].some((name) => words.includes(name ?? ""));
    return tool && !isNamed && (comparesWhole || !tool.includes(word)) ? [word, tool] : word;
  });
  const list = names.join("|");
  return list.includes("*") ? `^(?:${list})$` : list;
}

/** Only a name that is a whole alternative is looked at: in `mcp__files__(read|write)` none is a tool's. */
function meantRegex(text: string, dialect: Agent): string {
  const [, open = "", body = text, close = ""] = BRACKETED.exec(text) ?? [];
  if (/[()[\\]/.test(body)) return text;
  const alternatives = body.split(/[|,](?!\d*\})/).flatMap((written) => {
    const each = written.trim();
    const word = /^\^?(\w+)(?:\.\*)?\$?$/.exec(each)?.[1];
    const tool = word && meantTool(word, dialect);
    const isMissed =
      word && tool && !body.includes(tool) && (/[\^$]/.test(each + open + close) || !tool.includes(word));
    return isMissed ? [each, each.replace(word, tool)] : each;
  });
  return open + alternatives.join("|") + close;
}
