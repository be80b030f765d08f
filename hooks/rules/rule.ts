// Reads the config. A slip in one rule leaves the others on, and that rule too where its meaning is clear.
import type { JsonObject } from "barbless/guest";
import { isObject, isText } from "../shared/config.js";
import { isGlob } from "../shared/globs.js";
import { brief } from "../shared/objections.js";
import { isCommandPattern } from "./command.js";
import { isMcpPattern, isTextPattern } from "./patterns.js";
import { isUrlPattern } from "./url.js";

const GLOB = { fits: isGlob, expected: 'a glob such as "migrations/*.sql"' };
const TEXT = { fits: isTextPattern, expected: 'a text such as "debugger", or a valid "/regular expression/"' };
const CONDITIONS = {
  command: {
    fits: isCommandPattern,
    expected: 'one command such as "npm publish", with no pipe, variable or brackets',
  },
  path: GLOB,
  read: GLOB,
  change: GLOB,
  text: TEXT,
  prompt: TEXT,
  url: { fits: isUrlPattern, expected: 'a host, and perhaps a path, such as "example.com/admin"' },
  mcp: { fits: isMcpPattern, expected: 'a server, and perhaps a tool, such as "github/delete_*"' },
};
type Condition = keyof typeof CONDITIONS;

const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[];
const FIELDS: readonly string[] = [...CONDITION_NAMES, "decision", "message", "id", "examples"];
const DECISIONS = ["deny", "ask", "context"] as const;

export interface Rule extends Partial<Record<Condition, string[]>> {
  id: string;
  decision: (typeof DECISIONS)[number];
  message?: string;
}

export function readRules(config: unknown): { rules: Rule[]; faults: string[] } {
  const rules: Rule[] = [];
  const faults: string[] = [];
  const ids = new Set<string>();
  for (const [index, written] of listIn(config, faults).entries()) {
    const fault = (text: string): undefined => {
      faults.push(`In the hook's config, rule ${index + 1} ${text}.`);
    };
    const rule = isObject(written)
      ? readRule(written, fault)
      : fault('must be an object such as {"command": "npm publish"}');
    if (!rule) continue;
    if (ids.has(rule.id) && (written as JsonObject).id) fault("has the id of an earlier rule. Give it another");
    if (ids.has(rule.id) || rule.id === "") rule.id = `${rule.id || "rule"}-${index + 1}`;
    ids.add(rule.id);
    rules.push(rule);
  }
  return { rules, faults };
}

function listIn(config: unknown, faults: string[]): unknown[] {
  if (Array.isArray(config)) return config;
  if (isObject(config) && config.rules === undefined) return Object.keys(config).length > 0 ? [config] : [];
  if (isObject(config) && Object.keys(config).length > 1)
    faults.push(`The hook's config may hold nothing beside "rules".`);
  const list = isObject(config) ? config.rules : undefined;
  if (Array.isArray(list)) return list;
  faults.push(`The hook's config must be a list of rules, such as [{"command": "npm publish"}].`);
  return isObject(list) ? [list] : [];
}

function readRule(written: JsonObject, fault: (text: string) => undefined): Rule | undefined {
  const rule: Rule = { id: "", decision: "deny" };
  const given: Condition[] = [];
  let hasUnknown = false;
  for (const name in written) {
    if (Object.hasOwn(CONDITIONS, name)) given.push(name as Condition);
    else if (!FIELDS.includes(name)) {
      hasUnknown = true;
      fault(`has no field "${brief(name, 40)}". Choose among ${FIELDS.join(", ")}`);
    }
  }
  if (given.length === 0)
    return hasUnknown ? undefined : fault(`matches nothing. Give it one of ${CONDITION_NAMES.join(", ")}`);
  if (given.length > (given.includes("text") && (written.change ?? written.path) ? 2 : 1)) {
    return fault(`has ${given.join(" and ")}. Write a rule for each: only "text" and "change" go together`);
  }

  for (const name of given) {
    const { fits, expected } = CONDITIONS[name];
    const all: unknown[] = [written[name]].flat();
    const good = all.filter((each): each is string => isText(each) && fits(each));
    if (good.length < all.length || all.length === 0) fault(`needs as its "${name}" ${expected}, or a list of those`);
    if (good.length === 0) return undefined;
    if (CONDITIONS[name] !== TEXT && good.every((each) => each[0] === "!")) {
      return fault(`has only exceptions in its "${name}". Put "*" before them to match all else`);
    }
    rule[name] = good;
    rule.id ||= plainId(good[0] as string);
  }

  const { id, message, decision = "deny" } = written;
  if (isText(id) && /^\w[\w.-]{0,63}$/.test(id)) rule.id = id;
  else if (id !== undefined) fault('needs as its "id" up to 64 letters, digits, dots, dashes and underscores');
  if (isText(message)) rule.message = message.trim();
  else if (decision === "context") return fault('needs a "message" to add as context');
  else if (message !== undefined) fault('needs a text as its "message"');
  rule.decision = DECISIONS.find((each) => each === decision) ?? "ask";
  if (rule.decision !== decision) fault('needs "deny", "ask" or "context" as its "decision"');
  // The field may be a misspelled "decision".
  if (hasUnknown && written.decision === undefined) rule.decision = "ask";
  return rule;
}

/** From what the rule matches and not from its place, so that it stays when other rules come and go. */
function plainId(pattern: string): string {
  return (
    pattern
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join("-")
      .slice(0, 40)
      .replace(/-$/, "") ?? ""
  );
}
