import { defineHook, type FileChange } from "barbless/guest";
import { TOKEN_SHAPES } from "../../patterns/token-shapes.js";
import { flag, guard, isRegex, list, type Settings, table } from "../shared/config.js";
import { globThatFits, isGlob } from "../shared/globs.js";
import { brief, Objections, type Response } from "../shared/objections.js";
import { Effort, TooDense } from "./effort.js";
import { findSecrets, type Secret } from "./scan.js";
import { KINDS } from "./values.js";

const UNREADABLE = "unreadable";
const IDS = [UNREADABLE, ...Object.values(KINDS), ...TOKEN_SHAPES.map(([kind]) => kind)].map(idOf);
const MAX_SHOWN = 10;
const LOCK_FILE = /(?:[.-]lock(?:\.json|\.ya?ml|\.hcl|file)?|\/npm-shrinkwrap\.json|\/go(?:\.work)?\.sum|\.resolved)$/;

const FIELDS = {
  rules: table<Response>(
    'an object that gives "deny", "ask" or "pass" to the ids that reasons end with, such as {"named-secret": "deny"}',
    (response, id) => IDS.includes(id) && ["deny", "ask", "pass"].includes(response as string),
  ),
  ignorePaths: list("test/fixtures/**", [], isGlob),
  ignoreValues: list("a test key, whole"),
  patterns: table<string>('regular expressions by name, such as {"an Acme key": "acme_[0-9a-f]{32}"}', isRegex),
  commands: flag(true),
};

export default defineHook({
  preToolUse: (event) =>
    guard(FIELDS, event.config, (settings) => {
      const { tool } = event;
      const review = new Review(settings);
      if (tool.kind === "shell" && settings.commands) review.command(tool.command);
      for (const change of tool.kind === "edit" ? tool.changes : []) {
        const path = change.movedTo ?? change.path;
        const isIgnored =
          settings.ignorePaths.length > 0 &&
          globThatFits(settings.ignorePaths, path, event.session.workspace ?? event.session.cwd);
        if (!isIgnored) review.change(change, path);
      }
      return review.objections.verdict;
    }),
});

class Review {
  readonly objections = new Objections();
  readonly #settings: Settings<typeof FIELDS>;
  readonly #effort = new Effort();

  constructor(settings: Settings<typeof FIELDS>) {
    this.#settings = settings;
  }

  command(line: string): void {
    const secrets = this.#scan(line).filter((secret) => this.#responseTo(secret) !== "pass");
    this.#object("ask", "This command", line, secrets, "Pass it in a variable instead.");
  }

  /** A secret in the text that is replaced was there already, and must not stand in the way of an edit beside it. */
  change({ oldText = "", newText }: FileChange, path: string): void {
    const byName = !LOCK_FILE.test(path);
    const found = this.#scan(newText, byName);
    if (found.length === 0) return;
    const old = new Set(this.#scan(oldText, byName).map(({ value }) => value));
    const added = found.filter(({ value }) => !old.has(value));
    const cure = "Read it from an environment variable, or write a placeholder and let the user fill it in.";
    for (const response of ["deny", "ask"] as const) {
      const secrets = added.filter((secret) => this.#responseTo(secret) === response);
      this.#object(response, `The new text for ${brief(path, 300)}`, newText, secrets, cure);
    }
  }

  #scan(text: string, byName?: boolean): Secret[] {
    const { patterns, ignoreValues, rules } = this.#settings;
    try {
      const secrets = findSecrets(text, { patterns, byName, effort: this.#effort });
      return secrets.filter(({ value }) => !ignoreValues.some((ignored) => ignored.includes(value)));
    } catch (error) {
      if (!(error instanceof TooDense)) throw error;
      const reason = `This text has too much that looks like a secret to check it all. (rule: ${UNREADABLE})`;
      this.objections.add(rules[UNREADABLE] ?? "ask", reason);
      return [];
    }
  }

  #responseTo({ kind, doubtful }: Secret): Response {
    const { rules } = this.#settings;
    const id = idOf(kind);
    return Object.hasOwn(rules, id) ? (rules[id] as Response) : doubtful ? "ask" : "deny";
  }

  #object(response: Response, subject: string, text: string, secrets: Secret[], cure: string): void {
    const [first] = secrets;
    if (!first) return;
    const verb = first.doubtful ? "seems to hold" : "holds";
    this.objections.add(response, `${subject} ${verb} ${describe(secrets, text)}. ${cure} (rule: ${idOf(first.kind)})`);
  }
}

/** `aws-access-key` for "an AWS access key". */
function idOf(kind: string): string {
  const words = kind.toLowerCase().replace(/^(?:an?|the) /, "");
  return words.match(/[a-z\d]+/g)?.join("-") ?? "pattern";
}

/** Shows at most the first four characters of each. */
function describe(secrets: Secret[], text: string): string {
  let [line, counted] = [1, 0];
  const parts = secrets.slice(0, MAX_SHOWN).map(({ kind, value, start }) => {
    const passed = text.slice(counted, start);
    line += passed.length - passed.replaceAll("\n", "").length;
    counted = start;
    return `${kind} (${value.slice(0, Math.min(4, (value.length >> 3) << 1))}…, line ${line})`;
  });
  return parts.join(", ");
}
