// Some agents type into a running program with no event, so no guard hears what a waiting shell is told to do.
import { parseFlags, type ShellCommand } from "barbless/guest";
import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import { LINES, type Report } from "./rules.js";

interface Prompt {
  programs: RegExp;
  /** Flags that give it its work, or make it print something and end. */
  ends: string;
  /** Flags that make it wait all the same. */
  waits?: string;
  withValue?: string;
  /** How many operands it takes before one that is its work: a host, a database, a user. */
  places?: number;
}

const ANY = Number.POSITIVE_INFINITY;

// biome-ignore format: a table
const PROMPTS: readonly Prompt[] = [
  { programs: /^(?:(?:ba|z|da|k|mk|a|fi|t?c|rba)?sh|nu|\$\{?shell\}?)$/, ends: "-c -n", waits: "-s", withValue: "-o -O --rcfile --init-file" },
  { programs: /^(?:[ib]?python|pypy)[\d.]*$/, ends: "-c -m -V -h", waits: "-i", withValue: "-W -X" },
  { programs: /^(?:node|nodejs|tsx|ts-node)$/, ends: "-e -p -c -v -h --eval --print --check --test --run --v8-options", waits: "-i --interactive", withValue: "-r -C --require --import --loader --input-type" },
  { programs: /^(?:ruby|perl|luajit|lua[\d.]*|julia|tclsh|r|deno)$/, ends: "-e -E -v -V -h", withValue: "-I -r" },
  { programs: /^php[\d.]*$/, ends: "-r -f -v -i -m -h -S --ini", waits: "-a", withValue: "-d -c" },
  { programs: /^(?:irb|pry|ghci|iex|erl|jshell)$/, ends: "-v -h", places: ANY },
  { programs: /^(?:pwsh|powershell)$/, ends: "-v -h" },
  { programs: /^(?:su|script)$/, ends: "-c --command", withValue: "-s -g", places: ANY },
  { programs: /^ssh$/, ends: "-N -G -V -O -Q -W -T -n -f", withValue: "-b -c -D -E -e -F -i -J -L -l -m -o -p -R -S", places: 1 },
  { programs: /^psql$/, ends: "-c -f -l -V --command --file --list", withValue: "-d -h -p -U -v", places: ANY },
  { programs: /^(?:mysql|mariadb|mongosh)$/, ends: "-e -f -V --execute --eval --file", withValue: "-D -h -P -S -u -p", places: ANY },
  { programs: /^(?:sqlite3|duckdb)$/, ends: "", places: 1 },
  { programs: /^redis-cli$/, ends: "-v --scan --stat --bigkeys --eval", withValue: "-a -h -n -p -u" },
];

/** One test for most commands, in place of one for each row. */
const MAY_WAIT = new RegExp(
  `${PROMPTS.map(({ programs }) => programs.source).join("|")}|^(?:sudo|doas|docker|podman|kubectl|oc|bun|rails|hardhat|poetry|pipenv)$`,
);
const TERMINAL = /^(?:-|\/dev\/(?:stdin|tty|fd\/0))$/;
const OWN_PROMPT = /^(?:(?:deno|bun) repl|(?:rails|hardhat) c(?:onsole)?|(?:poetry|pipenv) shell|node inspect)$/;
const PYTHON_PROMPT = /^-m ?(?:code|pdb|asyncio|IPython)\b|\bmanage\.py (?:db)?shell$/;

export function checkInteractive(command: ShellCommand, agent: () => string, report: Report): void {
  if (MAY_WAIT.test(command.program) && waitsForOrders(command) && readsTerminal(command)) {
    if (AGENT_FILES.typingUnseen.includes(agent())) report(LINES.interactive);
  }
}

function waitsForOrders({ program, args }: ShellCommand): boolean {
  if (args.some((arg) => /^--?(?:version|help)$/.test(arg))) return false;
  if (program === "sudo" || program === "doas") {
    const flags = parseFlags(args, { withValue: ["-u", "-g", "--user", "--group"], stopAtOperand: true });
    return flags.has("-s", "-i", "--shell", "--login") && flags.operands.length === 0;
  }
  if (/^(?:docker|podman|kubectl|oc)$/.test(program)) {
    const last = (args.at(-1) ?? "").replace(/^.*\//s, "");
    const isPrompt = PROMPTS.some(({ programs }) => programs.test(last));
    return (
      isPrompt &&
      args.some((arg) => /^-t?it?$|^--(?:interactive|stdin)$|^compose$/.test(arg)) &&
      args.some((arg) => /^(?:exec|run)$/.test(arg))
    );
  }
  if (OWN_PROMPT.test(`${program} ${args.join(" ")}`.trim())) return true;
  if (program.startsWith("python") && PYTHON_PROMPT.test(args.slice(0, 3).join(" "))) return true;

  const prompt = PROMPTS.find(({ programs }) => programs.test(program));
  if (!prompt) return false;
  const { ends, waits = "", withValue = "", places = 0 } = prompt;
  const flags = parseFlags(args, { withValue: withValue.split(" "), stopAtOperand: places === 0 });
  if (flags.has(...waits.split(" "))) return true;
  const work = flags.operands[places];
  return !flags.has(...ends.split(" ")) && (work === undefined || TERMINAL.test(work));
}

/** `cat | sh` hands on what is typed. */
function readsTerminal({ redirects, pipedFrom }: ShellCommand): boolean {
  const input = redirects.findLast(({ operator, descriptor = "0" }) => operator[0] === "<" && descriptor === "0");
  if (input) return input.operator === "<" && TERMINAL.test(input.target.text);
  const handsOn = (stage: ShellCommand): boolean =>
    (stage.program === "tee" || (stage.program === "cat" && stage.args.every((arg) => arg[0] === "-"))) &&
    readsTerminal(stage);
  return pipedFrom.length === 0 || pipedFrom.some(handsOn);
}
