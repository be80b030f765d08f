import { Effort } from "./effort.js";
import { inQuotes } from "./escapes.js";
import { type Flags, parseFlags } from "./flags.js";
import type { ShellCommand, ShellWord } from "./types.js";

/** What a program runs in turn: a command's words, or a script for a shell. */
export type Started = ({ words: ShellWord[] } | { script: string }) & { directory?: string };

/** The flags that take a value, and how many operands come before the command. */
const WRAPPERS = new Map<string, [withValue: string, operands?: number]>([
  [
    "sudo",
    [
      "-u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --close-from --chdir --chroot --role --type --command-timeout --other-user",
    ],
  ],
  ["doas", ["-u -C"]],
  ["pkexec", ["--user"]],
  ["env", ["-u -C -S -P -a --unset --chdir --split-string --argv0"]],
  ["command", [""]],
  ["builtin", [""]],
  ["exec", ["-a"]],
  ["noglob", [""]],
  ["nohup", [""]],
  ["setsid", [""]],
  ["busybox", [""]],
  ["unbuffer", [""]],
  ["chronic", [""]],
  ["fakeroot", ["-i -s"]],
  ["caffeinate", ["-t -w"]],
  ["time", ["-f -o --format --output"]],
  ["timeout", ["-k -s --kill-after --signal", 1]],
  ["gtimeout", ["-k -s --kill-after --signal", 1]],
  ["nice", ["-n --adjustment"]],
  ["ionice", ["-c -n --class --classdata"]],
  ["chrt", ["", 1]],
  ["taskset", ["", 1]],
  ["stdbuf", ["-i -o -e --input --output --error"]],
  ["chroot", ["--userspec --groups", 1]],
  ["flock", ["-w -E --timeout --wait --conflict-exit-code", 1]],
  ["strace", ["-a -b -e -E -I -o -O -p -P -s -S -u -X"]],
  ["watch", ["-n -q --interval --equexit"]],
  [
    "xargs",
    ["-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var"],
  ],
  ["parallel", ["-a -d -I -j -n -N -S --jobs --delimiter --max-args"]],
  ["npx", ["-p -c --package --call"]],
  ["bunx", ["-p --package"]],
  ["uvx", ["-p --python --from --with"]],
]);

/** Wrappers of two words, which have few flags with a value. */
const RUNNERS = /^(?:(?:uv|poetry|pipenv|pdm) run|(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx)$/;
const RUNNER_FLAGS = ["-p", "--python", "--with", "--project", "--directory", "--extra", "--group", "--package"];
const SHELLS = /^(?:r?ba|z|da|[mo]?k|pdk|a|ya|po|hu|t?c|fi)?sh(?:-?[\d.]+|-static)?(?:\.exe)?$/;
const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
/** A process substitution, or a descriptor other than the input. */
const OTHER_STREAM = /^(?:<\(|\/(?:dev|proc\/[^/]+)\/fd\/[1-9])/;
/** Stands for a command's input. No line can hold it. */
const INPUT = "\0";

export function isShell(program: string): boolean {
  return SHELLS.test(program);
}

/** Whether a command runs shell text that the line doesn't spell out: `curl x | sh`, `eval "ls $X"`, `sh <(curl x)`. */
export function runsUnknownScript(command: ShellCommand): boolean {
  const args = command.args.map((arg) => (OTHER_STREAM.test(arg) ? "/dev/stdin" : arg));
  return scriptsRunBy({ ...command, args, input: INPUT }).some((script) =>
    script === INPUT
      ? command.args.some((arg) => OTHER_STREAM.test(arg)) || !hasCertainInput(command)
      : command.words.some((word) => word.expands),
  );
}

/** Of several writers some may not run, and one shell's `echo` reads backslashes where another's doesn't. */
function hasCertainInput(command: ShellCommand): boolean {
  if (command.input === undefined) return false;
  for (let each: ShellCommand | undefined = command; each; each = each.pipedFrom[0]) {
    const { program, words, redirects, pipedFrom } = each;
    const isOpen = ({ text, expands }: ShellWord): boolean => expands || (program === "echo" && text.includes("\\"));
    if (pipedFrom.length > 1 || words.some(isOpen) || redirects.some(({ target }) => target.expands)) return false;
  }
  return true;
}

/** For a command whose size is already bounded. */
function scriptsRunBy(command: ShellCommand): string[] {
  return startedBy(command, new Effort(Infinity)).flatMap((started) => ("script" in started ? started.script : []));
}

export function startedBy(command: ShellCommand, effort: Effort): Started[] {
  const { program, args, input } = command;
  const wrapper = WRAPPERS.get(program);
  if (wrapper)
    return wrapped(
      command,
      parseFlags(args, { withValue: wrapper[0].split(" "), stopAtOperand: true }),
      wrapper[1],
      effort,
    );
  if (isShell(program)) return scriptsOfShell(command);
  if (RUNNERS.test(`${program} ${args[0]}`)) {
    const { operands } = parseFlags(args.slice(1), { withValue: RUNNER_FLAGS, stopAtOperand: true });
    return [{ words: lastWords(command, operands.length) }];
  }
  switch (program) {
    case "eval":
      return scripts(args.slice(args[0] === "--" ? 1 : 0).join(" "));
    case "trap":
      return args.length > 1 ? scripts(parseFlags(args, { stopAtOperand: true }).operands[0]?.replace(/^-$/, "")) : [];
    case "alias":
      return args.flatMap((arg) => scripts(/=(.*)/s.exec(arg)?.[1]));
    case "source":
    case ".":
      return STDIN.test(args[args[0] === "--" ? 1 : 0] ?? "") ? scripts(input) : [];
    case "su":
    case "runuser":
    case "script": {
      const texts = ["-c", "--command", "--session-command"];
      const flags = parseFlags(args, { withValue: [...texts, "-u", "-s", "-g"] });
      if (flags.has("-u")) return [{ words: lastWords(command, flags.operands.length) }];
      // What follows `--` goes to the shell.
      const passedOn = parseFlags(flags.operands, { withValue: ["-c"] });
      return scripts(flags.values(...texts).at(-1) ?? passedOn.values("-c")[0] ?? input);
    }
    case "find":
      return executedByFind(command);
    default:
      return [];
  }
}

function wrapped(command: ShellCommand, flags: Flags, ownOperands: number = 0, effort: Effort): Started[] {
  const words = lastWords(command, flags.operands.length - ownOperands);
  const texts = words.map(({ text }) => text);
  switch (command.program) {
    case "command":
      return flags.has("-v", "-V") ? [] : [{ words }];
    case "sudo":
      if (words.length === 0 && flags.has("-s", "-i", "--shell", "--login")) return scripts(command.input);
      return [{ words, directory: flags.values("-D", "--chdir").at(-1) }];
    case "doas":
    case "pkexec":
    case "chroot":
    case "fakeroot":
      // With no command, they start a shell.
      return words.length === 0 ? scripts(command.input) : [{ words }];
    case "env": {
      const directory = flags.values("-C", "--chdir").at(-1);
      const split = flags.values("-S", "--split-string");
      if (split.length === 0) return [{ words: texts[0] === "-" ? words.slice(1) : words, directory }];
      const written = words.map(({ text, expands }) => (expands ? text : inQuotes(text)));
      return [{ script: ["env", ...split, ...written].join(" "), directory }];
    }
    case "flock":
      return texts[0] === "-c" || texts[0] === "--command" ? scripts(texts[1]) : [{ words }];
    case "npx":
      return [{ words }, ...scripts(flags.values("-c", "--call").at(-1))];
    case "watch":
      return flags.has("-x", "--exec") ? [{ words }] : scripts(texts.join(" "));
    case "parallel":
      return executedByParallel(texts, command.input, effort);
    case "xargs":
      return executedByXargs(words, flags, command.input, effort);
    default:
      return [{ words }];
  }
}

function scriptsOfShell({ program, args, input }: ShellCommand): Started[] {
  if (program === "fish") {
    const texts = ["-c", "--command", "-C", "--init-command"];
    const flags = parseFlags(args, { withValue: [...texts, "-d", "-o", "-p", "-f"], stopAtOperand: true });
    const readsInput = !flags.has("-c", "--command") && STDIN.test(flags.operands[0] ?? "-");
    return [...flags.values(...texts), readsInput ? input : undefined].flatMap(scripts);
  }
  let [index, letters] = [0, ""];
  while (/^[-+]/.test(args[index] ?? "")) {
    const arg = args[index++] as string;
    if (arg === "-" || arg === "--") break;
    if (arg === "--rcfile" || arg === "--init-file" || arg === "--emulate") index++;
    else if (arg === "--version" || arg === "--help") return [];
    else if (!arg.startsWith("--")) {
      letters += arg;
      index += arg.replace(/[^oO]+/g, "").length;
    }
  }
  // Given both, dash runs the text and then its input.
  const readsInput = letters.includes("s") || (!letters.includes("c") && STDIN.test(args[index] ?? "-"));
  return [letters.includes("c") ? args[index] : undefined, readsInput ? input : undefined].flatMap(scripts);
}

function executedByFind({ words }: ShellCommand): Started[] {
  const started: Started[] = [];
  let open: ShellWord[] | undefined;
  for (const word of words) {
    if (!open) {
      if (/^-(?:exec|ok)(?:dir)?$/.test(word.text)) {
        open = [];
        started.push({ words: open });
      }
    } else if (word.text === ";" || (word.text === "+" && open.at(-1)?.text === "{}")) open = undefined;
    else open.push(word.text.includes("{}") ? { text: word.text, expands: true } : word);
  }
  return started;
}

/** Where the input is not known, a `{}` stands for the arguments that xargs adds, as it does under find. */
function executedByXargs(words: ShellWord[], flags: Flags, input: string | undefined, effort: Effort): Started[] {
  if (words.length === 0) return [];
  const mark = flags.values("-I", "-J", "--replace").at(-1) || (flags.has("-i", "--replace") ? "{}" : undefined);
  const items = (input ?? "{}").split(mark ? /[\n\0]/ : /[\s\0]+/, 100_000).filter(Boolean);
  effort.spend(items.length, input?.length);
  const wordOf = (text: string): ShellWord => ({ text, expands: true });
  if (!mark) return [{ words: [...words, ...items.map((item) => wordOf(item.replace(/["']/g, "")))] }];
  return items.map((item) => ({
    words: words.map((word) => {
      effort.spend(1, word.text.length);
      const parts = word.text.split(mark);
      effort.spend(0, parts.length * item.length);
      return parts.length > 1 ? wordOf(parts.join(item)) : word;
    }),
  }));
}

/** As under xargs, a `{}` stands for items that are not known. Several lists are taken as one. */
function executedByParallel(texts: string[], input: string | undefined, effort: Effort): Started[] {
  const end = texts.findIndex((text) => text.startsWith(":::"));
  const template = (end < 0 ? texts : texts.slice(0, end)).join(" ");
  const listed = end < 0 ? input?.split("\n", 100_000) : texts.includes("::::") ? undefined : texts.slice(end);
  const items = listed?.filter((item) => item !== "" && !item.startsWith(":::"));
  if (template === "" || template === "{}") return items?.flatMap(scripts) ?? [];
  const parts = (/\{[\d./]*\}/.test(template) ? template : `${template} {}`).split(/\{[\d./]*\}/);
  return (items ?? ["{}"]).map((item) => {
    effort.spend(parts.length, template.length + parts.length * item.length);
    return { script: parts.join(item === "{}" ? item : inQuotes(item)) };
  });
}

function lastWords({ words }: ShellCommand, count: number): ShellWord[] {
  return count > 0 ? words.slice(-count) : [];
}

function scripts(script: string | undefined): Started[] {
  return script ? [{ script }] : [];
}
