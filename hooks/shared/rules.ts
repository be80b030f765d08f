import type { Verdict } from "barbless/guest";
import { type Field, table } from "./config.js";
import { Objections, type Response } from "./objections.js";

export interface Rule {
  /** Users' settings name it, so it never changes. */
  id: string;
  decision: Response;
  /** A name that stands for several rules in the settings. */
  group?: string;
  /** For the reference page. */
  catches: string;
  /** Follows its subject in a sentence: "would delete the whole project". */
  harm: string;
  /** A sentence without its full stop. */
  safer: string;
}

export type Choices = Record<string, Response>;

/** The `rules` setting. Its keys are ids, groups, and families such as `git.*`. */
export function rulesSetting(rules: readonly Pick<Rule, "id" | "group">[]): Field<Choices> {
  // One text takes less memory than a set, and a hook's memory is put back after each call.
  const keys = `\n${[...new Set(rules.flatMap(({ id, group }) => [id, familyOf(id), group ?? id]))].join("\n")}\n`;
  return table(
    `an object that gives "deny", "ask" or "pass" to rules such as "${rules[0]?.id}". docs/guard-rules.md lists them`,
    (response, key) => keys.includes(`\n${key}\n`) && ["deny", "ask", "pass"].includes(response as string),
  );
}

function familyOf(id: string): string {
  return `${id.slice(0, id.indexOf("."))}.*`;
}

/** Gathers a guard's objections to one event, each as strong as the user has chosen. */
export class Ruling {
  readonly #objections = new Objections();
  readonly #choices: Choices;

  constructor(choices: Choices) {
    this.#choices = choices;
  }

  get verdict(): Verdict | undefined {
    return this.#objections.verdict;
  }

  /** `changes` fit the rule to this case, or to an older setting. */
  object(rule: Rule, subject: string, changes?: Partial<Pick<Rule, "harm" | "decision">>): void {
    const { id, decision, harm, safer } = { ...rule, ...changes };
    this.#objections.add(this.decisionOn(rule, decision), `${subject} ${harm}. ${safer}. (rule: ${id})`);
  }

  decisionOn({ id, group = id }: Rule, fallback: Response): Response {
    return this.#choices[id] ?? this.#choices[familyOf(id)] ?? this.#choices[group] ?? fallback;
  }

  /** `problem` is why some of the event was left unread. */
  unread(rule: Rule, hook: string, problem: string, decision: Response = rule.decision): void {
    this.object(rule, hook, { harm: `${rule.harm}: ${problem}`, decision });
  }
}

export function unreadableRule(id: string): Rule {
  return {
    id,
    decision: "ask",
    catches: "A line that can't be parsed, or is too long to judge",
    harm: "can't tell what this would do",
    safer: "Write it more simply, or in parts",
  };
}
