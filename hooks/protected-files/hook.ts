import { defineHook, type Tool, type Verdict } from "barbless/guest";
import { Allowance } from "../shared/allowance.js";
import { type Command, forEachCommand } from "../shared/commands.js";
import { choice, flag, guard, list, type Settings } from "../shared/config.js";
import { type FileUse, fileUses } from "../shared/file-uses.js";
import { isGlob } from "../shared/globs.js";
import { isStartUpFile } from "../shared/guard-files.js";
import { brief } from "../shared/objections.js";
import { Places } from "../shared/places.js";
import { Ruling, rulesSetting } from "../shared/rules.js";
import { READ_ONLY, SECRET } from "./built-in.js";
import { covers } from "./covers.js";
import { isKnownToBeAbsent, isLockFile, makesPrivate, type Seeding, seedingBy, writesLockFile } from "./routines.js";
import { RULES } from "./rules.js";

const FIELDS = {
  secret: list("secrets/", [], isGlob),
  readOnly: list("migrations/*.sql", [], isGlob),
  defaults: flag(true),
  decision: choice("deny", "ask"),
  rules: rulesSetting(Object.values(RULES)),
};

/** Looking for a file takes the host a while. */
const MAX_LOOKS = 16;

export default defineHook({
  preToolUse: (event) =>
    guard(FIELDS, event.config, (settings) =>
      new Review(settings, new Places(() => event.session, new Allowance())).judge(event.tool),
    ),
});

class Review {
  readonly #settings: Settings<typeof FIELDS>;
  readonly #places: Places;
  readonly #ruling: Ruling;
  /** A lock file that the line has removed, and not yet written anew. */
  #removedLock?: string;
  /** The secret files that the line copies an example to. `path` is absent for one elsewhere. */
  readonly #seeded: { written: string; path?: string }[] = [];

  constructor(settings: Settings<typeof FIELDS>, places: Places) {
    this.#settings = settings;
    this.#places = places;
    this.#ruling = new Ruling(settings.rules);
  }

  judge(tool: Tool): Verdict | undefined {
    const ruling = this.#ruling;
    const { allowance } = this.#places;
    const problem =
      tool.kind === "shell"
        ? forEachCommand(tool.command, allowance, (command) => this.#command(command, tool.command))
        : !allowance.covers(() => this.#fileTool(tool)) && "it has too many paths";
    if (problem) ruling.unread(RULES.unreadable, "protected-files", problem);
    if (this.#removedLock) ruling.object(RULES.lock, brief(this.#removedLock));
    // Last, and only for a line that would pass, so that a slow look can't lose another objection.
    for (const [index, { written, path }] of this.#seeded.entries()) {
      if (ruling.verdict || index >= MAX_LOOKS || !path || !isKnownToBeAbsent(path, this.#places.root))
        ruling.object(RULES.seed, brief(written));
    }
    return ruling.verdict;
  }

  #command(command: Command, line: string): void {
    if (this.#removedLock && writesLockFile(command)) this.#removedLock = undefined;
    if (makesPrivate(command)) return;
    const seeding = seedingBy(command, line);
    const isSeeded = seeding !== undefined && this.#seeds(seeding, command);
    for (const use of fileUses(command)) if (!isSeeded || use.use === "read") this.#check(use, command.directory);
  }

  /** Whether the target is a secret by the built-in list alone, which an example may start. */
  #seeds({ target, isCareful }: Seeding, { directory, far }: Command): boolean {
    const { secret, readOnly, defaults } = this.#settings;
    const places = this.#places;
    const use = this.#resolved({ path: target, use: "write" }, directory);
    if (!defaults || !/(?:\.env|\.env[._-][^/]+|\.vars|\.tfvars)$/.test(target) || !covers(use, secret, SECRET, places))
      return false;
    if (covers(use, secret, undefined, places) || covers(use, readOnly, READ_ONLY, places)) return false;
    if (!isCareful) this.#seeded.push({ written: target, path: far ? undefined : use.path });
    return true;
  }

  #fileTool(tool: Tool): void {
    if (tool.kind === "read" || tool.kind === "search") this.#check({ path: tool.path || ".", use: "read" });
    if (tool.kind !== "edit") return;
    for (const { path, movedTo, oldText, newText } of tool.changes) {
      this.#check({ path, use: "write" });
      if (movedTo) this.#check({ path: movedTo, use: "write" });
      const touchesLauncher = oldText === undefined || movedTo || /barbless/i.test(oldText + newText);
      if (
        this.#settings.defaults &&
        /\/\.[^/]+$|\.fish$/.test(path) &&
        touchesLauncher &&
        this.#places.spellingsOf(path).some(isStartUpFile)
      )
        this.#ruling.object(RULES.launcher, brief(path));
    }
  }

  #check(written: FileUse, directory?: string): void {
    if (written.path === "/dev/null") return;
    const { secret, readOnly, defaults, decision } = this.#settings;
    const places = this.#places;
    const use = this.#resolved(written, directory);
    if (covers(use, secret, defaults ? SECRET : undefined, places)) {
      if (use.how === "load") this.#ruling.object(RULES.load, brief(written.path));
      else this.#ruling.object(RULES.secret, brief(written.path), { decision });
    } else if (use.use !== "read" && covers(use, readOnly, defaults ? READ_ONLY : undefined, places)) {
      if (use.use === "remove" && isLockFile(use.path) && !covers(use, readOnly, undefined, places))
        this.#removedLock = written.path;
      else this.#ruling.object(RULES.readOnly, brief(written.path), { decision });
    }
  }

  #resolved(use: FileUse, directory?: string): FileUse {
    return { ...use, path: this.#places.resolveLoosely(use.path, directory) };
  }
}
