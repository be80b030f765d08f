// What a program runs beyond the wrappers that the shell reader knows: on another machine, in a container, or for git.
import { parseFlags, type ShellCommand, type ShellWord } from "barbless/guest";
import type { Started } from "../../patterns/shell/wrappers.js";
import type { Allowance } from "./allowance.js";
import { asGit } from "./git-command.js";
import { commandsInCode, isInterpreter } from "./inline-code.js";
import { wordsOf } from "./words.js";

/** A `fresh` container holds nothing but its image. */
export type Far = "machine" | "fresh";

export type Inner = Started & {
  far?: Far;
  /** It was pieced together from another language, so a syntax error in it says nothing. */
  isGuess?: boolean;
};

interface Starter {
  names: string;
  /** The subcommands after which the command comes. */
  verbs?: string;
  /** The flags that take a value. */
  values?: string;
  /** In place of `values`: every long flag takes a value but these, and so do these short ones. */
  switches?: [long: string, short: string];
  /** How many operands come before the command. */
  skip?: number;
  /** The command is what follows a `--`, if there is one. */
  afterDashes?: true;
  /** The flags whose value is a line for a shell. */
  lines?: string;
  /** The words are joined into a line for a shell. */
  joins?: true;
  far?: true;
}

const CONTAINER_SWITCHES: Starter["switches"] = [
  "--rm --detach --interactive --tty --init --privileged --read-only --no-deps --no-tty --no-TTY --service-ports --use-aliases " +
    "--build --quiet --quiet-pull --remove-orphans --publish-all --no-healthcheck --oom-kill-disable --sig-proxy --latest --replace",
  "-a -c -e -h -l -m -p -u -v -w",
];

// biome-ignore format: a table
const STARTERS: Starter[] = [
  // Elsewhere
  { names: "ssh autossh", values: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w", skip: 1, joins: true, far: true },
  { names: "mosh", values: "-p --ssh --port", skip: 1, far: true },
  { names: "tsh tailscale", verbs: "ssh", values: "-l -p --login --port", skip: 1, joins: true, far: true },
  { names: "pssh parallel-ssh pdsh clush", values: "-h -H -l -p -t -o -e -w -g -x", joins: true, far: true },
  { names: "docker podman nerdctl finch docker-compose podman-compose", verbs: "exec run", switches: CONTAINER_SWITCHES, skip: 1, far: true },
  { names: "kubectl oc k microk8s k3s", verbs: "exec run debug rsh", values: "-c -n -f --container --namespace --context --image", skip: 1, afterDashes: true, far: true },
  { names: "lxc incus multipass", verbs: "exec", values: "--env --user --cwd", skip: 1, afterDashes: true, far: true },
  { names: "gcloud", verbs: "ssh", lines: "--command", skip: Infinity, afterDashes: true, joins: true, far: true },
  { names: "vagrant fly flyctl", verbs: "ssh", lines: "-c -C --command", skip: Infinity, afterDashes: true, joins: true, far: true },
  { names: "aws", verbs: "execute-command", lines: "--command", skip: Infinity, far: true },
  { names: "az", verbs: "invoke exec", lines: "--scripts --command --exec-command", skip: Infinity, far: true },
  { names: "ansible", lines: "-a --args", skip: Infinity, far: true },
  { names: "heroku", verbs: "run run:detached", values: "-a -r -s -e --app --remote --size --env", joins: true, far: true },
  { names: "adb", verbs: "shell", joins: true, far: true },
  // Here
  { names: "sshpass", values: "-p -f -d -P" },
  { names: "nsenter unshare systemd-run setpriv run0 firejail proxychains proxychains4 torsocks xvfb-run ltrace cross-env winpty toybox", values: "-t -u -p --target --unit --property --user" },
  { names: "gosu su-exec", skip: 1 },
  { names: "dotenv env-cmd", values: "-e -f -c -v --file", afterDashes: true },
  { names: "doppler op infisical dotenvx railway bws", verbs: "run", lines: "--command", afterDashes: true },
  { names: "aws-vault chamber direnv", verbs: "exec", skip: 1, afterDashes: true },
  { names: "mise asdf rbenv pyenv nodenv fnm", verbs: "exec x", lines: "-c --command", afterDashes: true },
  { names: "conda mamba micromamba pixi hatch rye pipx devbox volta", verbs: "run", values: "-n -p -e --name --prefix --environment --spec --node" },
  { names: "nix-shell", lines: "--run --command", skip: Infinity },
  { names: "nix", verbs: "-c --command" },
  { names: "tmux", verbs: "new new-session new-window neww split-window splitw run-shell send-keys send", values: "-s -t -n -c -x -y -e", joins: true },
  { names: "screen", values: "-S -c -p" },
  { names: "pwsh powershell powershell.exe pwsh.exe", verbs: "-c -command -Command", joins: true },
  { names: "cmd cmd.exe", verbs: "/c /C /k /K", joins: true },
  { names: "wsl wsl.exe", values: "-d -u --distribution --user" },
];

type Reader = (command: ShellCommand, allowance: Allowance) => Inner[];

const READERS = new Map<string, Reader>([
  ...STARTERS.flatMap((starter) => {
    const reader: Reader = (command, allowance) => startedBy(starter, command, allowance);
    return wordsOf(starter.names).map((name) => [name, reader] as const);
  }),
  ["git", startedByGit],
  ["fd", startedByFd],
  ["fdfind", startedByFd],
  ["at", ({ input }) => (input ? [{ script: input }] : [])],
]);

export function innerCommands(command: ShellCommand, allowance: Allowance): Inner[] | undefined {
  const reader = READERS.get(command.program) ?? (isInterpreter(command.program) ? commandsInCode : undefined);
  return reader?.(command, allowance);
}

function startedBy(starter: Starter, { args, words, input }: ShellCommand, allowance: Allowance): Inner[] {
  const { verbs, switches, lines, skip = 0 } = starter;
  const verb = verbs ? args.findIndex((arg) => arg.length < 20 && ` ${verbs} `.includes(` ${arg} `)) : -1;
  if (verbs && verb < 0) return [];
  allowance.spend(args.length * 32);
  const rest = args.slice(verb + 1);
  const read = (some: string[]) => {
    const withValue = switches ? valuesAmong(some, switches) : wordsOf(starter.values, lines);
    return parseFlags(some, { withValue, stopAtOperand: true });
  };
  const flags = read(rest);
  // Flags may also follow a host's name, but not an image's.
  const after = flags.operands.slice(skip);
  const dashes = starter.afterDashes ? rest.indexOf("--") : -1;
  const count = dashes >= 0 ? rest.length - dashes - 1 : (skip > 0 && !switches ? read(after).operands : after).length;
  const entry = flags.values("--entrypoint").map((text) => ({ text, expands: false }));
  const own = [...entry, ...(count > 0 ? words.slice(-count) : [])];

  const isFresh = switches && args[verb] === "run" && !args.includes("compose") && !mountsData(flags.given);
  const far = starter.far && (isFresh ? "fresh" : "machine");
  const scripts = lines ? parseFlags(rest, { withValue: wordsOf(lines) }).values(...wordsOf(lines)) : [];
  // With no command, ssh gives its input to a shell.
  if (starter.joins) scripts.push(own.length > 0 ? lineOf(own) : (input ?? ""));
  const started: Inner[] = scripts.map((script) => ({ script, far, isGuess: !far }));
  return starter.joins ? started : [...started, { words: own, far }];
}

/** Enough for any real line, and few enough to keep a long one quick. */
const MAX_FLAGS = 64;

function valuesAmong(args: string[], [long, short]: [string, string]): string[] {
  const given = new Set(args.filter((arg) => /^--[\w-]+$/.test(arg) && !`${long} `.includes(`${arg} `)));
  return [...wordsOf(short), ...[...given].slice(0, MAX_FLAGS)];
}

function mountsData(given: { name: string }[]): boolean {
  return given.some(({ name }) => /^(?:-v|--(?:volume|volumes-from|mount|privileged|device))$/.test(name));
}

function lineOf(words: ShellWord[]): string {
  // What tmux types ends with a key's name.
  return words.map(({ text }) => (text === "Enter" || text === "C-m" ? "\n" : text)).join(" ");
}

function startedByGit(command: ShellCommand): Inner[] {
  const mayStart = (arg: string): boolean => /^(?:foreach$|run$|rebase$|alias\.)/i.test(arg);
  const git = command.args.some(mayStart) ? asGit(command) : undefined;
  if (!git) return [];
  const { subcommand, args, global } = git;
  const prefix = `alias.${subcommand}=`.toLowerCase();
  const alias = global.values("-c").findLast((setting) => setting.toLowerCase().startsWith(prefix));
  if (alias) return [{ script: [`git ${alias.slice(prefix.length)}`.replace(/^git !/, ""), ...args].join(" ") }];
  if (subcommand === "rebase") {
    const scripts = parseFlags(args, { withValue: ["-x", "--exec"] }).values("-x", "--exec");
    return scripts.map((script) => ({ script }));
  }
  const verb = subcommand === "submodule" ? "foreach" : subcommand === "bisect" ? "run" : undefined;
  if (!verb || !args.includes(verb)) return [];
  const { operands } = parseFlags(args.slice(args.indexOf(verb) + 1), { stopAtOperand: true });
  const directory = verb === "foreach" ? "submodule" : undefined;
  if (operands.length > 1) return [{ words: command.words.slice(-operands.length), directory }];
  return operands.map((script) => ({ script, directory }));
}

function startedByFd({ args, words }: ShellCommand): Inner[] {
  const flag = args.findIndex((arg) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(arg));
  if (flag < 0) return [];
  const own = words.slice(flag + 2).filter(({ text }) => text !== ";");
  return [{ words: own.some(({ text }) => /\{[./]*\}/.test(text)) ? own : [...own, { text: "{}", expands: true }] }];
}
