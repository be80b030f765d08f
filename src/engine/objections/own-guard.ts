// Keeps an agent from making the user's choices for them. It is no hook, so no switch or exception reaches it.
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { Effort } from "../../../patterns/shell/effort.js";
import { parseWith } from "../../../patterns/shell/parse.js";
import type { ShellCommand } from "../../../patterns/shell/types.js";
import { agentHome, PROFILES } from "../../agents/profiles.js";
import type { Place } from "../../config/place.js";
import { AGENTS } from "../../event/agent.js";
import type { Event } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import { OWN_FOLDER, realPath } from "../../system/project.js";
import type { LoadedHooks } from "../load-hooks.js";
import { logFolder } from "../log/journal.js";

export interface OwnObjection {
  decision: "deny" | "ask";
  rule: string;
  reason: string;
}

const CHOOSING: OwnObjection = {
  decision: "deny",
  rule: "barbless.choices",
  reason:
    "Only the user may make an exception, or turn a hook off or on. Tell them what you need, and they can do it in their own terminal.",
};
const CONFIGURING: OwnObjection = {
  decision: "ask",
  rule: "barbless.config",
  reason: "This may change which hooks guard the agent. The user can agree to it, or do it in their own terminal.",
};

const CHOOSES = /^(?:allow-once|disable|enable|remove|configure|adopt)$/;
const CONFIGURES = /^(?:add|update|install|uninstall|trust)$/;
const IS_BARBLESS = /(?:^|[/ ])barbless(?:@[^/]*|[)`])?$|dist\/(?:cli\.cjs|commands\.js)$/;
const IN_CODE = /barbless["', [\]]{1,8}(?:allow-once|disable|enable|remove|configure|adopt)\b/;
const INTERPRETER = /^(?:node|nodejs|bun|deno|python[\d.]*|ruby|perl|php|at|tmux|screen|script|expect)$/;
/** Without a flag that writes, they change no file. */
const READS =
  /^(?:|cat|head|tail|less|ls|stat|wc|grep|rg|jq|sed|find|diff|cmp|file|du|echo|printf|cd|test|\[|realpath|readlink|barbless)$/;
const WRITING_FLAG = /^-(?:[a-zA-Z]?i|o.|-in-place|-output|delete|exec|ok|fprint)|^-o$/;
const INSTALLER = /^(?:npm|pnpm|yarn|bun|volta)$/;
const GIT_READS = /^(?:add|commit|diff|log|show|status|blame|ls-files|grep)$/;

export class OwnGuard {
  readonly #home: string;
  readonly #guarded: { path: string; objection: OwnObjection }[];
  /** Nearly every call ends at this test. Quotes may stand inside a word. */
  readonly #mayConcern: RegExp;

  /** A user who has no hook has nothing to be turned off. */
  static over({ hooks, inactive, choices }: LoadedHooks, place: Place): OwnGuard | undefined {
    const hasHooks = hooks.length > 0 || inactive.some(({ hook }) => hook.origin.source === "barbless");
    return hasHooks && choices !== undefined ? new OwnGuard(place, choices) : undefined;
  }

  private constructor({ folders, env }: Place, choicesFolder: string) {
    const { home, config, data } = folders;
    const settings = AGENTS.map((agent) => join(agentHome(agent, home, env), PROFILES[agent].setup.installation.file));
    const guarding = (objection: OwnObjection, paths: string[]) =>
      [...new Set([...paths, ...paths.map(realPath)])].map((path) => ({ path, objection }));
    this.#home = home;
    this.#guarded = [
      // `allow-once` takes the blocked call from the log.
      ...guarding(CHOOSING, [choicesFolder, logFolder(folders)]),
      ...guarding(CONFIGURING, [config, join(config, "hooks.json"), data, ...settings]),
    ];
    const names = this.#guarded.map(({ path }) => basename(path)).filter((name) => name.includes("."));
    const escaped = [...new Set([...names, "cli.cjs", "commands.js"])].map((name) => name.replace(/\W/g, "\\$&"));
    this.#mayConcern = new RegExp([[..."barbless"].join(`["'\\\\]{0,4}`), "allow-once", ...escaped].join("|"), "i");
  }

  on(event: Event): OwnObjection | undefined {
    if (event.kind !== "preToolUse") return undefined;
    const { tool, session } = event;
    if (tool.kind === "edit") {
      const paths = tool.changes.flatMap(({ path, movedTo }) => [path, movedTo ?? []].flat());
      return strongest(paths.map((path) => (this.#mayConcern.test(path) ? this.#onPath(path) : undefined)));
    }
    if (tool.kind !== "shell" || !(this.#mayConcern.test(tool.command) || session.cwd.includes("/barbless"))) return;
    const line = parseWith(Effort.inProportionTo(tool.command), tool.command);
    const found = (line.ok ? line.commands : line.partial).map((command) => this.#onCommand(command, session.cwd));
    return strongest([...found, line.ok ? undefined : this.#onCode(tool.command, session.cwd)]);
  }

  #onCommand(
    { program, args, words, redirects, directory, input = "" }: ShellCommand,
    cwd: string,
  ): OwnObjection | undefined {
    const here = this.#resolve(cwd, directory);
    const onWord = (word: string): OwnObjection | undefined =>
      this.#onPath(this.#resolve(here, word.replace(/^[\w-]+=/, "")));
    const found = redirects.map(({ writes, target }) => (writes ? onWord(target.text) : undefined));
    const reads = onlyReads(program, args);
    if (program === "barbless" || !reads) found.push(onSubcommand(words, program));
    if (INTERPRETER.test(program)) found.push(this.#onCode([...args, input].join(" "), here));
    else if (!reads) for (const arg of args) if (!arg.startsWith("-") || arg.includes("=")) found.push(onWord(arg));
    return strongest(found);
  }

  /** Code can't be followed, so it counts as changing each file that it names. */
  #onCode(code: string, cwd: string): OwnObjection | undefined {
    if (IN_CODE.test(code)) return CHOOSING;
    const paths = code.split(/[^\w./~${}@+-]+/).filter((word) => this.#mayConcern.test(word) && word.includes("/"));
    const onPath = (word: string) => this.#onPath(this.#resolve(cwd, word)) ?? this.#onPath(join(this.#home, word));
    return strongest(paths.map(onPath));
  }

  #onPath(path: string): OwnObjection | undefined {
    const isProjects =
      basename(path) === OWN_FOLDER || (basename(dirname(path)) === OWN_FOLDER && basename(path) === "hooks.json");
    return this.#guarded.find((each) => isInside(each.path, path))?.objection ?? (isProjects ? CONFIGURING : undefined);
  }

  #resolve(from: string, word: string): string {
    const usual: Record<string, string> = { CONFIG: ".config", DATA: ".local/share", STATE: ".local/state" };
    const spelled = word
      .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => this.#home)
      .replace(/^\$(?:XDG_([A-Z]+)_HOME|\{XDG_([A-Z]+)_HOME[^}]*\})/, (_, a, b) =>
        join(this.#home, usual[a ?? b] ?? ""),
      );
    return resolve(from, spelled);
  }
}

function onlyReads(program: string, args: readonly string[]): boolean {
  if (program === "git") return GIT_READS.test(args[0] ?? "");
  return READS.test(program) && !args.some((arg) => WRITING_FLAG.test(arg) && program !== "grep" && program !== "rg");
}

/** Barbless may stand anywhere among the words, behind a program that starts it. */
function onSubcommand(all: ShellCommand["words"], program: string): OwnObjection | undefined {
  const words = all.filter(({ text }) => text !== "--");
  const removes = INSTALLER.test(program) && words.some(({ text }) => /^(?:uninstall|remove|rm|un|unlink)$/.test(text));
  const found = words.map(({ text, expands }, at) => {
    const { text: subcommand = "", expands: isComputed = false } = words[at + 1] ?? {};
    // A computed program may be any, and most have a `remove`.
    if (!IS_BARBLESS.test(text.slice(-200)))
      return at === 0 && expands && subcommand === "allow-once" ? CHOOSING : undefined;
    const left = words.length - at - 2;
    if (left === 1 && /^(?:--help|-h)$/.test(words[at + 2]?.text ?? "")) return undefined;
    if (CHOOSES.test(subcommand)) return CHOOSING;
    const onlyLists = subcommand === "add" && left === 0;
    return removes || (CONFIGURES.test(subcommand) && !onlyLists) || (at === 0 && isComputed) ? CONFIGURING : undefined;
  });
  return strongest(found);
}

export function strongest(found: readonly (OwnObjection | undefined)[]): OwnObjection | undefined {
  return found.find((each) => each?.decision === "deny") ?? found.find(Boolean);
}

/** Adds it to an outcome, as the last of its runs. */
export function addObjection(outcome: Outcome, { decision, rule, reason: text }: OwnObjection): void {
  const reason = `Barbless: ${text} (rule: ${rule})`;
  outcome.runs.push({ hook: "barbless", status: "ok", ms: 0, decision, reason, rule });
  if (outcome.decision === "deny" && decision === "ask") return;
  outcome.reason = outcome.decision === decision && outcome.reason ? `${outcome.reason}\n${reason}` : reason;
  outcome.decision = decision;
  if (decision === "deny") outcome.updatedInput = undefined;
}
