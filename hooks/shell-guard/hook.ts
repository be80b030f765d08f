import { defineHook, type Session } from "barbless/guest";
import { Allowance } from "../shared/allowance.js";
import { type Command, forEachCommand, mayName, shown, withWords } from "../shared/commands.js";
import { guard, list, type Settings } from "../shared/config.js";
import { isGlob } from "../shared/globs.js";
import { Places } from "../shared/places.js";
import { Ruling, rulesSetting } from "../shared/rules.js";
import { isCommand } from "./custom.js";
import { FileRules, isDeleter } from "./files.js";
import { checkGuards, GUARD_NAMES, isGuardProgram } from "./guards.js";
import { checkInteractive } from "./interactive.js";
import { checkProgram, launchedBy, programNamed, rulesOf, TOPICS } from "./programs.js";
import { deletesByRequest } from "./requests.js";
import { FILES, GUARDS, LINES, type Report, SERVICES } from "./rules.js";
import { runsUnseenScript } from "./scripts.js";
import { checkStatements } from "./statements.js";

const FIELDS = {
  rules: rulesSetting([...TOPICS.flatMap(rulesOf), ...[FILES, SERVICES, GUARDS, LINES].flatMap(Object.values)]),
  deny: list("npm publish"),
  ask: list("git push --tags"),
  safePaths: list("~/scratch", [], isGlob),
};

export default defineHook({
  preToolUse(event) {
    const { tool } = event;
    if (tool.kind !== "shell") return;
    return guard(FIELDS, event.config, (settings) => {
      const allowance = new Allowance();
      const review = new Review(tool.command, settings, () => event.session, allowance);
      const problem = forEachCommand(tool.command, allowance, (command) => review.check(command));
      if (problem) review.ruling.unread(LINES.unreadable, "shell-guard", problem);
      return review.ruling.verdict;
    });
  },
});

class Review {
  readonly ruling: Ruling;
  readonly #settings: Settings<typeof FIELDS>;
  readonly #session: () => Session;
  readonly #allowance: Allowance;
  readonly #files: FileRules;
  readonly #mayConcernGuards: boolean;
  /** The function that was defined last. */
  #function?: string;

  constructor(line: string, settings: Settings<typeof FIELDS>, session: () => Session, allowance: Allowance) {
    this.ruling = new Ruling(settings.rules);
    this.#settings = settings;
    this.#session = session;
    this.#allowance = allowance;
    this.#files = new FileRules(new Places(session, allowance), settings.safePaths, line);
    this.#mayConcernGuards = mayName(line, GUARD_NAMES);
  }

  check(command: Command): void {
    const { program, args, words, pipedFrom } = command;
    const report: Report = (rule, harm = rule.harm) => {
      // A person may well mean to restart or format another machine.
      const isMeant = command.far && rule.decision === "deny" && rule !== FILES.wipe && rule !== FILES.permissions;
      this.ruling.object(rule, shown(command), { harm, decision: isMeant ? "ask" : rule.decision });
    };
    this.#allowance.spend(pipedFrom.length * 4);
    const isPlain = /^[a-z][a-z\d-]*$/.test(program) && program !== "cli";
    const plain = isPlain ? command : { ...command, program: programNamed(words[0]?.text ?? "") };
    this.#judge(plain, report);
    const launched = launchedBy(plain, (name, path) => name === "rimraf" || isGuardProgram(name, path));
    if (launched) this.#judge(launched, report);
    if (!command.behind) checkInteractive(plain, () => this.#session().agent, report);

    if (words[0]?.expands && /[$`*?[]/.test(program)) this.#hidden(command, report);
    if (program === "function") this.#function = args[0];
    else if (words.length === 1 && pipedFrom[0]?.program === program && (program === this.#function || program === ":"))
      report(LINES.forkBomb);
    for (const response of ["deny", "ask"] as const) {
      const entry = this.#settings[response].find((each) => isCommand(each, command, this.#allowance));
      if (entry)
        this.ruling.object(LINES[response], shown(command), {
          harm: `fits "${entry}" in shell-guard's "${response}" list`,
        });
    }
  }

  #judge(command: Command, report: Report): void {
    this.#files.check(command, report);
    if (this.#mayConcernGuards) checkGuards(command, report);
    checkProgram(command, this.#allowance, report);
    checkStatements(command, this.#allowance, report);
    if (deletesByRequest(command, this.#allowance)) report(SERVICES.http);
    if (runsUnseenScript(command)) report(LINES.script);
  }

  /** The program's name is computed, as in `$(which rm) -rf /` and `$GIT reset --hard`. */
  #hidden(command: Command, report: Report): void {
    const path = command.words[0]?.text.slice(-200) ?? "";
    if (/\$\{?IFS/.test(path)) report(LINES.hidden);
    const judgeAs = (text: string, counts: (rule: unknown) => boolean): void => {
      const guess = withWords(command, [{ text, expands: false }, ...command.words.slice(1)]);
      this.#judge(
        guess,
        (rule, harm = rule.harm) => counts(rule) && report(LINES.hidden, `${harm}, if its program is ${text}`),
      );
    };
    const named = /(\w[\w-]*)\W*$/.exec(path)?.[1]?.toLowerCase();
    if (named) judgeAs(named, (rule) => rule !== SERVICES.unknown);
    if (!isDeleter(named ?? "") && command.args.some((arg) => /^-[fvi]*[rR][fvi]*$|^--recursive$/.test(arg)))
      judgeAs("rm", (rule) => rule === FILES.wipe);
  }
}
