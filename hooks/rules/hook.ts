import { defineHook, type Session, type ShellCommand, type Tool, type Verdict } from "barbless/guest";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, shown, unreadable } from "../shared/commands.js";
import { type FileUse, fileUses } from "../shared/file-uses.js";
import { brief, Objections } from "../shared/objections.js";
import { Places } from "../shared/places.js";
import { fitsCommand } from "./command.js";
import { fitsPath } from "./path.js";
import { addsText, anyFits, fitsMcp } from "./patterns.js";
import { type Rule, readRules } from "./rule.js";
import { type Address, addressesIn, addressOf, fitsAddress } from "./url.js";

const MAX_FAULTS = 3;
const FREE_SEARCHES = 5;

export default defineHook<unknown>({
  preToolUse: (event) => judge(event.config, (review) => review.tool(event.tool, event.session)),
  userPromptSubmit: (event) => judge(event.config, (review) => review.prompt(event.prompt)),
});

/** A fault comes with the verdict. Without one it is a failure, which the user is told of too. */
function judge(config: unknown, look: (review: Review) => void): Verdict | undefined {
  const { rules, faults } = readRules(config);
  const review = new Review(rules);
  if (rules.length > 0) look(review);
  const { verdict } = review;
  if (faults.length === 0) return verdict;
  const message = faults.slice(0, MAX_FAULTS).join(" ");
  if (!verdict) throw new Error(message);
  return { ...verdict, message };
}

interface Written {
  newText: string;
  oldText?: string;
}

class Review {
  readonly #rules: Rule[];
  readonly #allowance = new Allowance();
  readonly #objections = new Objections();
  readonly #searches = new Map<string, number>();
  readonly #context = new Set<string>();

  constructor(rules: Rule[]) {
    this.#rules = rules;
  }

  get verdict(): Verdict | undefined {
    const { verdict } = this.#objections;
    return this.#context.size > 0 ? { ...verdict, context: [...this.#context].join("\n") } : verdict;
  }

  prompt(newText: string): void {
    const rules = this.#rules.filter(({ prompt }) => prompt);
    const finished = this.#allowance.covers(() => {
      for (const rule of rules) if (this.#adds(rule.prompt ?? [], { newText })) this.#apply(rule, "This prompt");
    });
    if (!finished) this.#leftUnread(rules, "it is too long");
  }

  tool(tool: Tool, session: Session): void {
    const rules = this.#rules.filter((rule) => !rule.prompt && !(rule.mcp && tool.kind !== "mcp"));
    if (rules.length === 0) return;
    const places = new Places(session, this.#allowance);
    const problem =
      tool.kind === "shell"
        ? forEachCommand(tool.command, this.#allowance, (command) => this.#command(command, places))
        : !this.#allowance.covers(() => this.#otherTool(tool, places)) && "it is too much to judge";
    if (problem) this.#leftUnread(rules, problem);
  }

  #leftUnread(rules: Rule[], problem: string): void {
    if (rules.every(({ decision }) => decision === "context")) return;
    this.#objections.add("ask", `${unreadable('The hook "rules"', problem)} (rule: unreadable)`);
  }

  #command(command: ShellCommand, places: Places): void {
    let [hasFileRule, hasUrlRule] = [false, false];
    for (const rule of this.#rules) {
      hasFileRule ||= Boolean(rule.path ?? rule.read ?? rule.change ?? rule.text);
      hasUrlRule ||= Boolean(rule.url);
      const fits =
        rule.command &&
        anyFits(rule.command, (pattern, isException) => fitsCommand(pattern, command, isException, this.#allowance));
      if (fits) this.#apply(rule, shown(command));
    }
    this.#allowance.spendOnMatching(this.#rules.length / 4);
    for (const address of hasUrlRule ? addressesIn(command) : []) this.#address(address);
    for (const use of hasFileRule ? fileUses(command) : []) {
      this.#file(use, places, use.use === "write" ? writtenBy(command) : undefined, command.directory);
    }
  }

  #otherTool(tool: Tool, places: Places): void {
    if (tool.kind === "read" || tool.kind === "search") {
      this.#file({ path: tool.path || ".", use: "read" }, places);
    } else if (tool.kind === "edit") {
      for (const change of tool.changes) {
        const { path, movedTo } = change;
        if (movedTo) this.#file({ path, use: "write" }, places);
        this.#file({ path: movedTo ?? path, use: "write" }, places, change);
      }
    } else if (tool.kind === "fetch") {
      this.#address(addressOf(tool.url));
    } else if (tool.kind === "mcp") {
      for (const rule of this.#rules) {
        const fits = rule.mcp && anyFits(rule.mcp, (pattern) => fitsMcp(pattern, tool.server, tool.tool));
        if (fits) this.#apply(rule, `The tool ${brief(`${tool.server}/${tool.tool}`)}`);
      }
      const url = this.#rules.some((rule) => rule.url) && tool.input.url;
      if (typeof url === "string") this.#address(addressOf(url));
    }
  }

  #file({ path: spelled, use }: FileUse, places: Places, written?: Written, directory?: string): void {
    const path = places.resolveLoosely(spelled, directory);
    const spellings = places.spellingsOf(path);
    for (const rule of this.#rules) {
      const globs = rule.path ?? (use === "read" ? rule.read : rule.change);
      if (rule.text ? !written || path.startsWith("/dev/") : !globs) continue;
      if (globs && !fitsPath(globs, spellings, use === "remove", places)) continue;
      if (!rule.text) this.#apply(rule, `${use === "read" ? "Reading" : "Changing"} ${brief(spelled)}`);
      else if (written && this.#adds(rule.text, written)) this.#apply(rule, `The new text for ${brief(spelled)}`);
    }
  }

  /** The fuel grows with a text, so the first few searches of each are free. */
  #adds(patterns: string[], { newText, oldText }: Written): boolean {
    const searches = (this.#searches.get(newText) ?? 0) + patterns.length;
    this.#searches.set(newText, searches);
    this.#allowance.spendOnMatching(patterns.length * (1 + (searches > FREE_SEARCHES ? newText.length / 100 : 0)));
    return addsText(patterns, newText, oldText);
  }

  #address(address: Address | undefined): void {
    if (!address) return;
    for (const rule of this.#rules) {
      if (!rule.url) continue;
      this.#allowance.spendOnMatching(rule.url.length * (4 + (address.host.length + address.path.length) / 32));
      const fits = anyFits(rule.url, (pattern) => fitsAddress(pattern, address));
      if (fits) this.#apply(rule, `Reaching ${brief(address.host)}`);
    }
  }

  #apply({ id, decision, message }: Rule, subject: string): void {
    if (decision === "context") {
      this.#context.add(message as string);
      return;
    }
    const verb = decision === "deny" ? "is refused" : "needs approval";
    this.#objections.add(decision, `${subject} ${verb}. ${message ? `${message} ` : ""}(rule: ${id})`);
  }
}

/** The text that a command writes, where the line spells it out. */
function writtenBy({ program, args, input }: ShellCommand): Written | undefined {
  if (program === "echo" || program === "printf") return { newText: args.join(" ") };
  return input !== undefined && /^(?:cat|tee|sponge|dd)$/.test(program) ? { newText: input } : undefined;
}
