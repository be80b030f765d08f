// Turns the examples in the config of the ready-made hook `rules` into cases.
import * as z from "zod/mini";
import { describeProblem } from "../../config/hook.js";
import type { JsonObject } from "../../event/event.js";
import { InputError } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { takeInventory } from "../inspection/inventory.js";
import { checked } from "../parse-json.js";
import { type Case, type Expectation, type Placement, type Step, wholeStep } from "./cases.js";

export const RULES_HOOK = "barbless:rules";

/** One entry of a config that names the hook. */
interface RulesEntry {
  file: string;
  config: unknown;
  /** Absent: where its manifest puts it. */
  placement?: Placement;
}

export interface RuleTests {
  /** One for each config. The hook itself says what is wrong with its rules. */
  checks: Case[];
  examples: Case[];
  /** What keeps a rule from ever applying. */
  faults: string[];
}

const list = z._default(z.array(z.union([z.string(), wholeStep])), []);
const examplesSchema = z.object({ examples: z.optional(z.strictObject({ match: list, pass: list })) });

/** The entries in one config, or else in those that a dispatch here would load; and what is wrong with those files. */
export async function findRules(config?: string): Promise<{ entries: RulesEntry[]; problems: string[] }> {
  const { items, problems } = await takeInventory({ config, sources: ["barbless"] });
  const entries = items.flatMap(({ hook: { handler, origin, event, matcher, condition } }) =>
    handler.type === "wasm" && (handler.module === RULES_HOOK || handler.from === RULES_HOOK)
      ? [{ file: origin.file ?? "", config: handler.config, placement: { event, matcher, condition } }]
      : [],
  );
  return { entries, problems: problems.map(describeProblem) };
}

/** Each rule is tried alone, so that no other can answer for it, but on the events and matchers that it really has. */
export function testsOf(entries: readonly RulesEntry[]): RuleTests {
  const checks = new Map<string, Case>();
  const rules = new Map<string, { rule: JsonObject; file: string; name: string; placements: Placement[] }>();
  for (const { file, config, placement } of entries) {
    checks.set(JSON.stringify([file, config]), {
      name: "the rules can be read",
      shell: "",
      config,
      expect: { status: "ok" },
    });
    for (const [index, rule] of rulesIn(config).entries()) {
      if (!isObject(rule)) continue;
      const key = JSON.stringify([file, rule]);
      const name = typeof rule.id === "string" ? rule.id : `rule ${index + 1}`;
      const known = rules.get(key) ?? { rule, file, name, placements: [] };
      if (placement) known.placements.push(placement);
      rules.set(key, known);
    }
  }

  const tests: RuleTests = { checks: [...checks.values()], examples: [], faults: [] };
  for (const { rule, file, name, placements } of rules.values()) {
    const refuse = (fault: string): Error => new InputError(`${file}, ${name}, ${fault}.`);
    const needed = rule.prompt === undefined ? "PreToolUse" : "UserPromptSubmit";
    if (placements.length > 0 && !placements.some(({ event }) => event === needed)) {
      tests.faults.push(`${file}, ${name}: It never applies. Put it in an entry under ${needed}.`);
    }
    const { match = [], pass = [] } = checked(examplesSchema, rule, refuse).examples ?? {};
    const caseOf = (example: string | Step, expect: Expectation): Case => ({
      ...(typeof example === "string" ? stepOf(example, rule, refuse) : example),
      name: `${name}: ${typeof example === "string" ? example : JSON.stringify(example)}`,
      config: [rule],
      placements: placements.length > 0 ? placements : undefined,
      expect,
    });
    tests.examples.push(
      ...match.map((example) => caseOf(example, expectationOf(rule))),
      ...pass.map((example) => caseOf(example, { decision: "pass", quiet: true })),
    );
  }
  return tests;
}

function rulesIn(config: unknown): unknown[] {
  return [isObject(config) && "rules" in config ? config.rules : config].flat();
}

function expectationOf({ decision = "deny", message }: JsonObject): Expectation {
  if (decision === "context") return { decision: "pass", context: String(message).trim() };
  return { decision: decision === "ask" ? "ask" : "deny" };
}

/** A text stands for what its rule matches. */
function stepOf(text: string, rule: JsonObject, refuse: (fault: string) => Error): Step {
  const changes = "change" in rule || "path" in rule;
  if ("text" in rule) {
    if (changes) throw refuse('examples: Name the file too, as in {"write": {"path": "a.ts", "text": "…"}}');
    return { write: { path: "example.txt", text } };
  }
  if (changes) return { write: { path: text, text: "example\n" } };
  if ("read" in rule) return { read: text };
  if ("prompt" in rule) return { prompt: text };
  if ("url" in rule) return { fetch: text.includes("://") ? text : `https://${text}` };
  if (!("mcp" in rule)) return { shell: text };
  const [, server, tool] = /^(?:mcp__)?(.+?)(?:\/|__)(.+)$/.exec(text) ?? [];
  if (!server || !tool) throw refuse('examples: Name a server and a tool, as in "github/delete_file"');
  return { mcp: { server, tool, input: {} } };
}
