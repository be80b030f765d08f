import { allow, defineHook, git, type Session, type ShellCommand, type Tool } from "barbless/guest";
import { isInside } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, shown, unreadable } from "../shared/commands.js";
import { choice, flag, guard, list, type Settings } from "../shared/config.js";
import { asGit, type GitCommand, isDryRun } from "../shared/git-command.js";
import { brief, Objections, type Response } from "../shared/objections.js";
import { Places } from "../shared/places.js";
import { onlyReads } from "./read-only.js";

const FIELDS = {
  protectedBranches: list("release/*", ["main", "master"]),
  push: choice("deny", "ask", "pass"),
  commit: choice("pass", "ask", "deny"),
  forcePush: choice("ask", "deny", "pass"),
  skipHooks: choice("ask", "deny", "pass"),
  allowReadOnly: flag(true),
};

const THIS_BRANCH =
  /^(?:HEAD|@|(?:\$\(|`)git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)[)`])$/;
/** Any other field of a shell tool may move the command, or take it out of the agent's own sandbox. */
const PLAIN_INPUT = /^(?:command|cmd|description|timeout(?:_ms)?|yield_time_ms|max_output_tokens)$/;

export default defineHook({
  preToolUse({ tool, session, config }) {
    if (tool.kind !== "shell") return;
    return guard(FIELDS, config, (settings) => {
      if (settings.allowReadOnly && runsAtRoot(tool, session) && onlyReads(tool.command, session.cwd)) {
        return allow("It only reads the repository.");
      }
      const allowance = new Allowance();
      const policy = new Policy(settings, new Places(session, allowance));
      const problem = forEachCommand(tool.command, allowance, (command) => policy.check(command));
      if (problem) policy.objections.add("ask", unreadable("git-policy", problem));
      return policy.objections.verdict;
    });
  },
});

/** A folder further down can pose as a repository, with a config that makes `git log` run a program. */
function runsAtRoot({ input }: Tool, { cwd, workspace }: Session): boolean {
  return cwd === workspace && Object.entries(input).every(([name, value]) => !value || PLAIN_INPUT.test(name));
}

class Policy {
  readonly objections = new Objections();
  readonly #settings: Settings<typeof FIELDS>;
  readonly #places: Places;
  /** The branches that the workspace may be on, by this point of the line. */
  #branches?: (string | undefined)[];

  constructor(settings: Settings<typeof FIELDS>, places: Places) {
    this.#settings = settings;
    this.#places = places;
  }

  check(command: ShellCommand): void {
    const call = asGit(command);
    if (!call) return;
    const { subcommand, flags, global } = call;
    const object = (response: Response, reason: string): void =>
      this.objections.add(response, `${shown(command)} ${reason}`);
    const settings = global.values("-c", "--config-env");
    if (
      /[$`]/.test(subcommand) ||
      settings.some((each) => /^(?:alias\.|push\.default|remote\..*\.(?:push|mirror)=)/i.test(each))
    ) {
      object("ask", "may push to a protected branch. Spell the git command out.");
    }
    const skipsHooks = flags.has("--no-verify") || (subcommand === "commit" && flags.has("-n"));
    if (
      (skipsHooks && /^(?:commit|push|merge|rebase|am)$/.test(subcommand)) ||
      settings.some((each) => /^core\.hooksPath/i.test(each))
    ) {
      object(this.#settings.skipHooks, "skips the repository's git hooks. Fix what they report instead.");
    }

    if (subcommand === "checkout" || subcommand === "switch") this.#follow(call, command);
    else if (/^(?:commit|merge|cherry-pick|revert|am)$/.test(subcommand) && this.#settings.commit !== "pass") {
      const branch = this.#current(call, command).find((each) => each && this.#isProtected(each));
      if (branch && !flags.has("--abort"))
        object(this.#settings.commit, `would commit on ${brief(branch)}, which is protected. Make a branch first.`);
    } else if (subcommand === "subtree" && flags.operands[0] === "push")
      this.#push(call, command, flags.operands.slice(2), object);
    else if (/^(?:push|send-pack)$/.test(subcommand) && !isDryRun(call))
      this.#push(call, command, flags.operands.slice(1), object);
  }

  #push(
    call: GitCommand,
    command: ShellCommand,
    refspecs: string[],
    object: (response: Response, reason: string) => void,
  ): void {
    const { flags } = call;
    const { push, forcePush } = this.#settings;
    if (flags.has("-f", "--force", "--mirror") || refspecs.some((each) => each[0] === "+")) {
      object(forcePush, "may overwrite others' commits. Use --force-with-lease.");
    }
    if (push === "pass" || this.#settings.protectedBranches.length === 0) return;
    if (flags.has("--all", "--branches", "--mirror") || refspecs.some((each) => /^\+?:$/.test(each))) {
      object(push, "would push the protected branches too. Name one branch.");
    }
    for (const refspec of refspecs.length > 0 || flags.has("--tags") ? refspecs : ["HEAD"]) {
      const target = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?(?:(?:refs\/)?heads\/)?/, "");
      for (const branch of THIS_BRANCH.test(target) ? this.#current(call, command) : [target]) {
        if (branch === undefined || /[$`{?[]/.test(branch))
          object("ask", "may push to a protected branch. Name the branch.");
        else if (this.#isProtected(branch)) {
          object(push, `would push to ${brief(branch)}, which is protected. Push a branch, and open a pull request.`);
        }
      }
    }
  }

  /** `git checkout NAME` may name a file, so after it the old branch is still possible unless it was made anew. */
  #follow(call: GitCommand, command: ShellCommand): void {
    const { flags, subcommand, args } = call;
    const made = flags.values("-b", "-B", "-c", "-C", "--create", "--orphan")[0];
    const [name] = flags.operands;
    if (!this.#isInWorkspace(call, command)) return;
    if (made) this.#branches = [made];
    else if (name && flags.operands.length === 1 && !args.includes("--")) {
      const branch = name === "-" ? undefined : flags.has("-t", "--track") ? name.replace(/^[^/]*\//, "") : name;
      const mayBeFile = subcommand === "checkout" && /\.[a-z]+$|^\.|\/$/i.test(name);
      this.#branches = mayBeFile ? [...this.#current(call, command), branch] : [branch];
    }
  }

  /** `undefined` stands for a branch that can't be known. */
  #current(call: GitCommand, command: ShellCommand): (string | undefined)[] {
    if (!this.#isInWorkspace(call, command)) return [undefined];
    this.#branches ??= [git.branch()];
    return this.#branches;
  }

  #isInWorkspace({ global }: GitCommand, { directory, assignments }: ShellCommand): boolean {
    if (global.has("--git-dir", "--work-tree") || assignments.some(({ text }) => text.startsWith("GIT_DIR=")))
      return false;
    const places = this.#places;
    let folder = places.resolve(".", directory);
    for (const step of global.values("-C")) folder &&= places.resolve(step, folder);
    return (
      folder !== undefined && isInside(places.root, folder) && !/worktrees?\//.test(folder.slice(places.root.length))
    );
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
