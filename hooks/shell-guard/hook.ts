import { defineHook, parseFlags, type ShellCommand } from "barbless/guest";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, shown, unreadable, withWords } from "../shared/commands.js";
import { guard, list, table } from "../shared/config.js";
import { isGlob } from "../shared/globs.js";
import { Objections, type Response } from "../shared/objections.js";
import { Places } from "../shared/places.js";
import { FileRules } from "./files.js";
import { checkInteractive } from "./interactive.js";
import { checkProgram } from "./programs.js";
import { type Report, RULES, type Rule } from "./rules.js";

const FIELDS = {
  rules: table<Response>(
    `an object that gives "deny", "ask" or "pass" to some of ${Object.keys(RULES).join(", ")}`,
    (response, rule) => Object.hasOwn(RULES, rule) && ["deny", "ask", "pass"].includes(response as string),
  ),
  deny: list("npm publish"),
  ask: list("git push --tags"),
  safePaths: list("~/scratch", [], isGlob),
};

export default defineHook({
  preToolUse({ tool, session, config }) {
    if (tool.kind !== "shell") return;
    return guard(FIELDS, config, (settings) => {
      const objections = new Objections();
      const allowance = new Allowance();
      const files = new FileRules(new Places(session, allowance), settings.safePaths);
      const object = (rule: Rule, reason: string): void =>
        objections.add(settings.rules[rule] ?? RULES[rule], `${reason} (shell-guard: ${rule})`);

      const problem = forEachCommand(tool.command, allowance, (command) => {
        const report: Report = (rule, harm) => object(rule, `${shown(command)} ${harm}.`);
        // macOS finds `RM` too.
        const plain = { ...command, program: command.program.toLowerCase() };
        allowance.spend(command.pipedFrom.length * 4);
        files.check(plain, report);
        checkProgram(plain, report);
        checkInteractive(plain, session.agent, report);
        if (command.words[0]?.expands && /[$`*?[]/.test(command.program)) checkHidden(command, files, report);
        for (const response of ["deny", "ask"] as const) {
          const entry = settings[response].find((each) => isCommand(each, command, allowance));
          if (entry) objections.add(response, `${shown(command)} fits "${entry}" in shell-guard's "${response}" list.`);
        }
      });
      if (problem) object("unreadable", unreadable("shell-guard", problem));
      return objections.verdict;
    });
  },
});

/** The program's name is computed, as in `$(which rm) -rf /`. */
function checkHidden(command: ShellCommand, files: FileRules, report: Report): void {
  if (/\$\{?IFS/.test(command.words[0]?.text ?? "")) report("unreadable", "hides its program's name");
  if (!command.args.some((arg) => /^-[fvi]*[rR][fvi]*$|^--recursive$/.test(arg))) return;
  const asRm = withWords(command, [{ text: "rm", expands: false }, ...command.words.slice(1)]);
  files.check(asRm, (rule, harm) => rule === "wipe" && report("unreadable", `${harm}, if its program is rm`));
}

/** An entry is a program, operands that must come in this order, and flags that may be anywhere. */
function isCommand(entry: string, { program, args }: ShellCommand, allowance: Allowance): boolean {
  const [name = "", ...rest] = entry.trim().split(/\s+/);
  if (!fitsWildcard(name, program.slice(0, 255))) return false;
  const [wanted, found] = [parseFlags(rest), parseFlags(args)];
  let next = 0;
  for (const operand of found.operands) {
    const pattern = wanted.operands[next];
    if (pattern === undefined) break;
    allowance.spend(operand.length);
    if (fitsWildcard(pattern, operand)) next++;
  }
  const hasFlag = ({ name, value }: { name: string; value?: string }): boolean =>
    value === undefined
      ? found.has(name)
      : parseFlags(args, { withValue: [name] })
          .values(name)
          .some((each) => fitsWildcard(value, each.slice(0, 255)));
  return next === wanted.operands.length && wanted.given.every(hasFlag);
}
