// Makes docs/guard-rules.md from the rules of the four guards.
import { RULES as GIT_POLICY } from "../../hooks/git-policy/rules.js";
import { RULES as PROTECTED_FILES } from "../../hooks/protected-files/rules.js";
import { RULES as READ_ONLY_SQL } from "../../hooks/read-only-sql/rules.js";
import { ANY_DELETING } from "../../hooks/shell-guard/program.js";
import { ruleOf, rulesOf, TOPICS } from "../../hooks/shell-guard/programs.js";
import { FILES, LINES, GUARDS as OWN_GUARDS, SERVICES } from "../../hooks/shell-guard/rules.js";

export const GUARDS = ["shell-guard", "protected-files", "git-policy", "read-only-sql"];

const SECTIONS = [
  ["shell-guard", "shell-guard: files", FILES],
  ["shell-guard", "shell-guard: the guards themselves", OWN_GUARDS],
  ["shell-guard", "shell-guard: the line as a whole", LINES],
  ["shell-guard", "shell-guard: requests and statements", SERVICES],
  ["protected-files", "protected-files", PROTECTED_FILES],
  ["git-policy", "git-policy", GIT_POLICY],
  ["read-only-sql", "read-only-sql", READ_ONLY_SQL],
];

export const ALL_RULES = [
  ...SECTIONS.flatMap(([hook, , rules]) => Object.values(rules).map((rule) => ({ ...rule, hook }))),
  ...TOPICS.flatMap((topic) => {
    const ofPrograms = new Set(topic.programs.flatMap(({ rules }) => rules.map(([id]) => id)));
    return rulesOf(topic).map((rule) => ({ ...rule, hook: "shell-guard", isService: !ofPrograms.has(rule.id) }));
  }),
];

const code = (text: string) => `\`${text}\``;
const codes = (texts: string[]) => texts.map(code).join(", ");

function ofTopic(topic) {
  const items = topic.programs.flatMap(({ names, rules }) => [
    `- ${codes(names.split(" "))}`,
    ...rules.map((row) => {
      const { id, decision, catches, harm, safer } = ruleOf(row, topic);
      const forms =
        catches === ANY_DELETING ? "Any other deleting verb" : catches ? codes(catches.split(", ")) : "Any use";
      const only = row[4]?.only ? `, where ${row[4].only[0]},` : "";
      return `  - **${id}** (${decision}). ${forms}${only} ${harm}. ${safer}.`;
    }),
  ]);
  const services = topic.services?.split(" ").map((names) => names.replace(/\/.*/, ""));
  if (services) items.push(`- **NAME.delete** (ask). Any deleting verb of ${codes(services)}.`);
  return `## shell-guard: ${topic.title[0].toLowerCase()}${topic.title.slice(1)}\n\nThese are in the group ${code(topic.group)}.\n\n${items.join("\n")}`;
}

function ofSection([, title, rules]) {
  const items = Object.values(rules).map(
    ({ id, decision, group, catches, safer }) =>
      `- **${id}** (${decision}${group ? `, group ${code(group)}` : ""}). ${catches}. ${safer.replace("${NAME:?}", code("${NAME:?}"))}.`,
  );
  return `## ${title}\n\n${items.join("\n")}`;
}

export function referencePage() {
  const head = `<!-- Written from hooks/ by \`npx vitest run guard-cases -t reference -u\`. Don't edit it. -->

# The guards' rules

Each objection of a [ready-made guard](ready-made-hooks.md) ends with the id of its rule, which you can [turn off or give another decision](ready-made-hooks.md#rules-and-their-ids). This page has each rule with its default decision, what it catches, and the safer way that the agent is told.

A program's rules are given as forms. A word is the next operand, \`a|b\` is either, \`*\` is any text, and \`…\` passes over operands. A flag may stand anywhere, and \`!\` marks what must be absent. A command with \`--dry-run\`, \`--help\` or the program's own flag for a trial fits no form. A deleting verb is \`delete\`, \`destroy\`, \`remove\`, \`rm\`, \`purge\`, \`prune\`, \`drop\`, \`revoke\` or their like as a subcommand, also in \`delete-bucket\` and \`apps:destroy\`.`;
  const sections = SECTIONS.map(ofSection);
  return `${[head, ...sections.slice(0, 4), ...TOPICS.map(ofTopic), ...sections.slice(4)].join("\n\n")}\n`;
}
