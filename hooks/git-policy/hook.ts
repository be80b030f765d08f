import { allow, defineHook, git, type Session, type Tool } from "barbless/guest";
import { isInside } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { Allowance } from "../shared/allowance.js";
import { type Command, forEachCommand, mayName, shown } from "../shared/commands.js";
import { choice, flag, guard, list, type Settings } from "../shared/config.js";
import { asGit, type GitCommand, isDryRun } from "../shared/git-command.js";
import { brief, type Response } from "../shared/objections.js";
import { Places } from "../shared/places.js";
import { type Rule, Ruling, rulesSetting } from "../shared/rules.js";
import { baseName } from "../shared/words.js";
import { isPlain, onlyReads } from "./read-only.js";
import { RULES } from "./rules.js";
import { gitSkipsHooks, removesHooks, turnsHooksOff } from "./skipped-hooks.js";

const FIELDS = {
  protectedBranches: list("release/*", ["main", "master"]),
  push: choice("deny", "ask", "pass"),
  commit: choice("pass", "ask", "deny"),
  forcePush: choice("ask", "deny", "pass"),
  skipHooks: choice("ask", "deny", "pass"),
  allowReadOnly: flag(true),
  rules: rulesSetting(Object.values(RULES)),
};

const NAMES = /git|husky|hook|commit|prek|export/i;
const THIS_BRANCH =
  /^(?:HEAD|@|(?:\$\(|`)git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)[)`])$/;
/** Any other field of a shell tool may move the command, or take it out of the agent's own sandbox. */
const PLAIN_INPUT = /^(?:command|cmd|description|timeout(?:_ms)?|yield_time_ms|max_output_tokens)$/;

export default defineHook({
  preToolUse(event) {
    const { tool } = event;
    if (tool.kind !== "shell") return;
    return guard(FIELDS, event.config, (settings) => {
      if (!mayName(tool.command, NAMES)) return undefined;
      const mayOnlyRead = settings.allowReadOnly && isPlain(tool.command);
      if (mayOnlyRead && runsAtRoot(tool, event.session) && onlyReads(tool.command, event.session.cwd)) {
        return allow("It only reads the repository.");
      }
      const allowance = new Allowance();
      const policy = new Policy(settings, new Places(() => event.session, allowance));
      const problem = forEachCommand(tool.command, allowance, (command) => policy.check(command));
      if (problem) policy.ruling.unread(RULES.unreadable, "git-policy", problem);
      policy.finish();
      return policy.ruling.verdict;
    });
  },
});

/** A folder further down can pose as a repository, with a config that makes `git log` run a program. */
function runsAtRoot({ input }: Tool, { cwd, workspace }: Session): boolean {
  return cwd === workspace && Object.entries(input).every(([name, value]) => !value || PLAIN_INPUT.test(name));
}

/** Asking the host for a branch runs git. */
const MAX_FOLDERS = 16;

type Report = (rule: Rule, decision?: Response, harm?: string) => void;
/** The branches that a checkout may be on. `undefined` stands for one that can't be known. */
type Branches = (string | undefined)[];

class Policy {
  readonly ruling: Ruling;
  readonly #settings: Settings<typeof FIELDS>;
  readonly #places: Places;
  /** By folder, what the line has switched to so far. */
  readonly #switched = new Map<string, Branches>();
  /** The worktrees that the line adds. */
  readonly #made = new Set<string>();
  /** By folder, the branch before the line. */
  readonly #asked = new Map<string, string | undefined>();
  /** The line's last command, if it exports a switch. That lasts where an agent keeps its shell. */
  #lastingSwitch?: Command;

  constructor(settings: Settings<typeof FIELDS>, places: Places) {
    this.ruling = new Ruling(settings.rules);
    this.#settings = settings;
    this.#places = places;
  }

  check(command: Command): void {
    const object: Report = (rule, decision = rule.decision, harm = rule.harm) =>
      this.ruling.object(rule, shown(command), { decision, harm });
    const { allowance } = this.#places;
    const call = asGit(command);
    this.#lastingSwitch = command.program === "export" && turnsHooksOff(command.args, allowance) ? command : undefined;
    if (call ? gitSkipsHooks(call, command, allowance) : removesHooks(command))
      object(RULES.skipHooks, this.#settings.skipHooks);
    if (!call) return;
    const { subcommand, flags, global } = call;
    const redirects = (setting: string): boolean =>
      /^(?:alias\.|push\.default|remote\..*\.(?:push|mirror)=)/i.test(setting);
    // `${dir:+-C "$dir"}` is a flag or nothing.
    const isHidden = /[$`]/.test(subcommand) && !(/^\$\{\w+:?\+-/.test(subcommand) && !call.args.includes("push"));
    if (isHidden || global.values("-c", "--config-env").some(redirects)) object(RULES.unclear);

    if (subcommand === "checkout" || subcommand === "switch") this.#follow(call, command);
    else if (subcommand === "worktree" && flags.operands[0] === "add") this.#addWorktree(call, command);
    else if (/^(?:commit|merge|cherry-pick|revert|am)$/.test(subcommand)) {
      const { commit } = this.#settings;
      if (this.ruling.decisionOn(RULES.commit, commit) === "pass" || flags.has("--abort")) return;
      const branch = this.#current(call, command).find((each) => each && this.#isProtected(each));
      if (branch) object(RULES.commit, commit, `would commit on ${brief(branch)}, which is protected`);
    } else if (subcommand === "subtree" && flags.operands[0] === "push")
      this.#push(call, command, flags.operands.slice(2), object);
    else if (/^(?:push|send-pack)$/.test(subcommand) && !isDryRun(call))
      this.#push(call, command, flags.operands.slice(1), object);
  }

  finish(): void {
    if (this.#lastingSwitch)
      this.ruling.object(RULES.skipHooks, shown(this.#lastingSwitch), { decision: this.#settings.skipHooks });
  }

  #push(call: GitCommand, command: Command, refspecs: string[], object: Report): void {
    const { flags } = call;
    const { push, forcePush, protectedBranches } = this.#settings;
    if (flags.has("-f", "--force", "--mirror") || refspecs.some((each) => each[0] === "+"))
      object(RULES.force, forcePush);
    if (this.ruling.decisionOn(RULES.push, push) === "pass" || protectedBranches.length === 0) return;
    if (flags.has("--all", "--branches", "--mirror") || refspecs.some((each) => /^\+?:$/.test(each)))
      object(RULES.push, push, "would push the protected branches too");
    for (const refspec of refspecs.length > 0 || flags.has("--tags") ? refspecs : ["HEAD"]) {
      const target = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?(?:(?:refs\/)?heads\/)?/, "");
      for (const branch of THIS_BRANCH.test(target) ? this.#current(call, command) : [target]) {
        if (branch === undefined || /[$`{?[]/.test(branch)) object(RULES.unclear);
        else if (this.#isProtected(branch))
          object(RULES.push, push, `would push to ${brief(branch)}, which is protected`);
      }
    }
  }

  /** `git checkout NAME` may name a file, so after it the old branch is still possible unless it was made anew. */
  #follow(call: GitCommand, command: Command): void {
    const { flags, subcommand, args } = call;
    const made = flags.values("-b", "-B", "-c", "-C", "--create", "--orphan")[0];
    const [name] = flags.operands;
    const folder = this.#folderOf(call, command);
    if (folder === undefined) return;
    if (made) this.#switchTo(folder, [made]);
    else if (name && flags.operands.length === 1 && !args.includes("--")) {
      const branch = name === "-" ? undefined : flags.has("-t", "--track") ? name.replace(/^[^/]*\//, "") : name;
      const mayBeFile = subcommand === "checkout" && /\.[a-z]+$|^\.|\/$/i.test(name);
      this.#switchTo(folder, mayBeFile ? [...this.#current(call, command), branch] : [branch]);
    }
  }

  #addWorktree(call: GitCommand, command: Command): void {
    const { flags } = call;
    const [, path, start] = flags.operands;
    const from = this.#folderOf(call, command);
    const folder = from && path && this.#places.resolve(path, from);
    if (!folder) return;
    const branch =
      flags.values("-b", "-B")[0] ?? (flags.has("-d", "--detach") ? undefined : (start ?? baseName(folder)));
    this.#made.add(folder);
    this.#switchTo(folder, [branch]);
  }

  #switchTo(folder: string, branches: Branches): void {
    // The order of the entries is that of the switches.
    this.#switched.delete(folder);
    this.#switched.set(folder, branches);
  }

  #current(call: GitCommand, command: Command): Branches {
    const folder = this.#folderOf(call, command);
    if (folder === undefined) return [undefined];
    this.#places.allowance.spendOnMatching(this.#switched.size * (8 + this.#made.size * 8));
    const last = [...this.#switched].findLast(([other]) => this.#isOneCheckout(folder, other));
    return last?.[1] ?? [this.#branchBefore(folder)];
  }

  /** No two worktrees have one branch. */
  #isOneCheckout(one: string, other: string): boolean {
    if (one === other) return true;
    const madeAround = (folder: string) => [...this.#made].findLast((made) => isInside(made, folder));
    if (madeAround(one) || madeAround(other)) return madeAround(one) === madeAround(other);
    const branch = this.#branchBefore(one);
    return branch !== undefined && branch === this.#branchBefore(other);
  }

  #branchBefore(folder: string): string | undefined {
    if (!this.#asked.has(folder) && this.#asked.size < MAX_FOLDERS)
      this.#asked.set(folder, folder === this.#places.root ? git.branch() : git.branchIn(folder));
    return this.#asked.get(folder);
  }

  #folderOf({ global }: GitCommand, { directory, variables, far }: Command): string | undefined {
    if (far || global.has("--git-dir", "--work-tree") || variables?.some((each) => each.startsWith("GIT_DIR=")))
      return undefined;
    let folder = this.#places.resolve(".", directory);
    for (const step of global.values("-C")) folder &&= this.#places.resolve(step, folder);
    return folder && !/[$`*?]|^\/~/.test(folder) ? folder : undefined;
  }

  /** A refspec may have a star of its own. */
  #isProtected(branch: string): boolean {
    this.#places.allowance.spend(branch.length * 4);
    return this.#settings.protectedBranches.some(
      (each) =>
        fitsWildcard(each, branch) ||
        (branch.includes("*") && (fitsWildcard(branch, each) || fitsWildcard(branch, `refs/heads/${each}`))),
    );
  }
}
