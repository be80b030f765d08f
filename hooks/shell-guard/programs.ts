// Judges a command by the tables in programs/.
import type { Allowance } from "../shared/allowance.js";
import { type Command, withWords } from "../shared/commands.js";
import type { Rule } from "../shared/rules.js";
import { baseName, wordsOf } from "../shared/words.js";
import { callOf, fitsAnyForm, gitCallOf, isRehearsal } from "./calls.js";
import { hasDeletingVerb, mayHaveDeletingVerb, unknownProgramDeletes } from "./deleting-verbs.js";
import { ANY_DELETING, type Program, type Row, type Topic } from "./program.js";
import { CLOUDS, INFRASTRUCTURE_AS_CODE } from "./programs/cloud.js";
import { CONTAINERS } from "./programs/containers.js";
import { DATABASES, MIGRATIONS } from "./programs/databases.js";
import { GIT } from "./programs/git.js";
import { HALTING, SYSTEM_SETTINGS } from "./programs/machine.js";
import { CHECK, DELETES } from "./programs/phrases.js";
import { CODE_HOSTS, PACKAGES, QUEUES, SECRET_STORES } from "./programs/services.js";
import { DISKS, STORAGE } from "./programs/storage.js";
import { type Report, SERVICES } from "./rules.js";

// biome-ignore format: a list
export const TOPICS: readonly Topic[] = [
  GIT, CLOUDS, INFRASTRUCTURE_AS_CODE, CONTAINERS, DATABASES, MIGRATIONS, DISKS, STORAGE, QUEUES, SECRET_STORES, CODE_HOSTS, PACKAGES,
  HALTING, SYSTEM_SETTINGS,
];

interface Known {
  topic: Topic;
  /** A service has only its names, and is made when it is met. */
  program: Program | string;
  /** The words, one of which must be an argument for any form to fit. Without them, any command may. */
  verbs?: string;
}

const KNOWN = new Map<string, Known>();
for (const topic of TOPICS) {
  const add = (names: string[], known: Known): void => {
    for (const name of names) {
      if (KNOWN.has(name)) throw new Error(`Two tables have the program ${name}.`);
      KNOWN.set(name, known);
    }
  };
  for (const program of topic.programs) add(wordsOf(program.names), { topic, program, verbs: verbsOf(program) });
  for (const names of wordsOf(topic.services)) add(names.split("/"), { topic, program: names });
}

function verbsOf({ rules }: Program): string | undefined {
  const firsts = rules.flatMap(([, forms]) =>
    forms.split(", ").map((form) => form.replace(/^… /, "").split(" ", 1)[0]),
  );
  const arePlain = firsts.every((first) => /^[a-z][\w:|.-]*$/.test(first ?? ""));
  return arePlain && rules.every(([, forms]) => forms !== ANY_DELETING) ? `|${firsts.join("|")}|` : undefined;
}

function serviceOf(names: string): Program {
  return {
    names: names.replaceAll("/", " "),
    rules: [[`${names.split("/", 1)[0]}.delete`, ANY_DELETING, DELETES, CHECK]],
  };
}

export function ruleOf([id, catches, harm, safer, more]: Row, { group, decision = "ask" }: Topic): Rule {
  return { id, group, catches, harm, safer, decision: more?.decision ?? decision };
}

export function rulesOf(topic: Topic): Rule[] {
  const programs = [...topic.programs, ...wordsOf(topic.services).map(serviceOf)];
  return programs.flatMap(({ rules }) => rules.map((row) => ruleOf(row, topic)));
}

export function checkProgram(command: Command, allowance: Allowance, report: Report): void {
  const { program: name, args } = command;
  const known = KNOWN.get(name) ?? KNOWN.get(name.replace(/^(git)-.*|^(mkfs|newfs)[._].*|\.(?:sh|exe|cmd)$/, "$1$2"));
  if (!known) {
    if (!mayHaveDeletingVerb(name, args)) return;
    allowance.spend(args.length * 16);
    const call = callOf(command, {});
    if (unknownProgramDeletes(call) && !isRehearsal(call, {})) report(SERVICES.unknown);
    return;
  }
  const { topic, verbs } = known;
  if (verbs && !name.startsWith("git-") && !args.some((arg) => verbs.includes(`|${arg.toLowerCase()}|`))) return;
  const program = typeof known.program === "string" ? serviceOf(known.program) : known.program;
  allowance.spend(64 + args.length * 32);
  const call = program.names === "git" ? gitCallOf(command) : callOf(command, program);
  if (!call || isRehearsal(call, program)) return;
  let hasFit = false;
  for (const row of program.rules) {
    const [, forms, , , more] = row;
    const fits: boolean =
      forms === ANY_DELETING ? !hasFit && hasDeletingVerb(call) : fitsAnyForm(call, forms, allowance);
    if (!fits || more?.only?.[1](call) === false) continue;
    hasFit = true;
    report(ruleOf(row, topic));
  }
}

/** Programs whose first operand may be another program, or its script. */
const LAUNCHERS =
  /^(?:npm|pnpm|pnpx|yarn|bun|deno|node|nodejs|tsx|ts-node|python[\d.]*|php|ruby|java|bundle|uv|(?:ba|z)?sh)$/;
const LAUNCHING = /^(?:run|exec|dlx|x|tool|workspace)$/;
/** These would be the launcher's own subcommands, or the project's scripts. */
const NOT_LAUNCHED = /^(?:init|task|migrate|console|security|make|shutdown|kill|pod|platform)$/;

/** `pnpm prisma …`, `python manage.py …` and `node node_modules/.bin/cdk …`, as the program that they start. */
export function launchedBy(
  command: Command,
  isWanted: (program: string, path: string) => boolean,
): Command | undefined {
  if (!LAUNCHERS.test(command.program)) return undefined;
  const { args, words } = command;
  let plainWords = 0;
  for (let at = 0; at < Math.min(args.length, 12) && plainWords < 1; at++) {
    const [arg = "", before = ""] = [args[at], args[at - 1]];
    if (arg[0] === "-" || LAUNCHING.test(arg)) continue;
    const program = programNamed(arg);
    if ((KNOWN.has(program) && !NOT_LAUNCHED.test(arg)) || isWanted(program, arg))
      return { ...withWords(command, words.slice(at + 1)), program, via: [...command.via, command.program] };
    if (before[0] !== "-" && before !== "workspace") plainWords++;
  }
  return undefined;
}

/** Without a folder, a version or a package's scope. macOS finds `RM` too. */
export function programNamed(path: string): string {
  const end = path.slice(-120);
  const script = /\/(?:cli|index)\b/.test(end)
    ? /([^/@]+)(?:@[^/]*)?\/(?:(?:dist|bin|build|lib)\/)?(?:cli|index)(?:\.[cm]?js|@[^/]*)?$/.exec(end)
    : undefined;
  return (script?.[1] ?? baseName(end).replace(/^npm:|(?<=.)@.*|\.[cm]?js$/g, "")).toLowerCase();
}
