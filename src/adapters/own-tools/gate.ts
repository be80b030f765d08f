// What the adapters share. It ends up in embedders' bundles, so it uses an engine only through its public methods.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { EventInput, OwnAction } from "../../agents/index.js";
import type { Engine } from "../../engine/engine.js";
import type { JsonObject, Session } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import { attempt } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { guessAction } from "./guess-action.js";
import { type ActionOf, carryBack, commonInput } from "./own-input.js";

/** Says what a call of one tool does. With `undefined` that is guessed from the names. */
// biome-ignore lint/suspicious/noExplicitAny: Each tool has an input of its own.
export type Describe = (input: any) => OwnAction | undefined;

export interface GuardOptions {
  /** What each tool does, by its name. `"other"` is for one that runs no command and touches no file. */
  actions?: Record<string, Describe | "other">;
  session?: Partial<Session>;
  /** Shows the user a message, such as that a guard did not run. By default it goes to stderr. */
  onMessage?: (message: string) => void;
}

export interface OwnCall {
  name: string;
  id?: string;
  input: unknown;
  signal?: AbortSignal;
  /** For a tool that the SDK defines. */
  describe?: Describe;
}

/** An outcome whose `input` is the one to run the tool with. */
export type Ruling = Outcome & { input: unknown };

export type Ending = { result: { text: string; exitCode?: number } } | { error: string };

/** The tools that the user has been told of. */
const told = new WeakMap<Engine, Set<string>>();

export class Gate {
  readonly #engine: Engine;
  readonly #options: GuardOptions;

  constructor(engine: Engine, options: GuardOptions) {
    this.#engine = engine;
    this.#options = options;
  }

  /** Judges a call that is about to run. A halt, and a rewrite that can't be carried out, are denials. */
  async before(call: OwnCall): Promise<Ruling> {
    const given = asInput(call.input);
    let isGuess = false;
    const actionOf: ActionOf = (input) => {
      const described = this.#described(call, input);
      isGuess ||= !described;
      return described ?? this.#guessed(call.name, input);
    };
    const judge = (input: JsonObject): Promise<Outcome> =>
      this.#dispatch({ kind: "preToolUse", tool: toolOf(call, input, actionOf(input)) }, call);

    const ruling: Ruling = { ...(await judge(given)), input: call.input };
    if (ruling.updatedInput && ruling.decision !== "deny") {
      const carried = carryBack(ruling.updatedInput, given, actionOf);
      if (!carried) return this.withoutRewrite(ruling, call);
      if (!isDeepStrictEqual(actionOf(carried.input), carried.judged)) {
        const { decision, reason, halt, updatedInput } = await judge(carried.input);
        const again = updatedInput ? carryBack(updatedInput, carried.input, actionOf) : carried;
        if (!isDeepStrictEqual(again?.input, carried.input)) return this.withoutRewrite(ruling, call);
        if (decision === "deny" || ruling.decision !== "ask") Object.assign(ruling, { decision, reason });
        ruling.halt ??= halt;
      }
      ruling.updatedInput = carried.input;
      ruling.input = isObject(call.input) ? carried.input : carried.input.input;
    }
    if (ruling.halt !== undefined && ruling.decision !== "deny") return denied(ruling, ruling.halt);
    // A hook that approves a command must not approve what only looks like one.
    if (isGuess && ruling.decision === "allow") ruling.decision = "pass";
    return ruling;
  }

  /** Runs the hooks on a call that has ended. */
  after(call: OwnCall, ending: Ending): Promise<Outcome> {
    const input = asInput(call.input);
    const tool = toolOf(call, input, this.#described(call, input) ?? this.#guessed(call.name, input));
    const event: EventInput =
      "error" in ending ? { kind: "postToolUseFailure", tool, ...ending } : { kind: "postToolUse", tool, ...ending };
    return this.#dispatch(event, { ...call, signal: undefined });
  }

  /** The call must not run as it was, since no hook has agreed to that. */
  withoutRewrite(ruling: Ruling, { name }: OwnCall): Ruling {
    return this.refuse(ruling, `A hook rewrote this call of ${plainLine(name)} in a way that the tool can't take.`);
  }

  /** A hook asked, and the SDK has gone on without the user. */
  unasked(ruling: Ruling, { name }: OwnCall): Ruling {
    const asked = `A hook wants the user asked about this call of ${plainLine(name)}, which could not be done.`;
    return this.refuse(ruling, `${asked} ${ruling.reason ?? ""}`.trim());
  }

  refuse(ruling: Ruling, reason: string): Ruling {
    this.tell(`Barbless: ${plainLine(reason, 2000)} It was not run.`);
    return denied(ruling, reason);
  }

  /** For a tool whose calls don't pass through the adapter. */
  cannotSee(name: string, why: string): void {
    if (this.#declared(name) === "other") return;
    this.#tellOnce(name, `no hook sees the tool ${plainLine(name)}, since ${why}. List it as "other" in \`actions\`.`);
  }

  /** Tells the user of a tool that is not described, unless its call can be read all the same. */
  checkKnown(name: string, input: unknown): void {
    if (!this.#declared(name)) this.#guessed(name, asInput(input));
  }

  isDescribed(name: string): boolean {
    return typeof this.#declared(name) === "function";
  }

  tell(message: string): void {
    (this.#options.onMessage ?? console.error)(message);
  }

  async #dispatch(event: EventInput, { signal }: OwnCall): Promise<Outcome> {
    const outcome = await this.#engine.dispatch({ ...event, session: this.#options.session }, { signal });
    // A cancelled dispatch has not heard every guard.
    signal?.throwIfAborted();
    for (const message of outcome.messages) this.tell(message);
    return outcome;
  }

  #declared(name: string): Describe | "other" | undefined {
    const { actions = {} } = this.#options;
    return Object.hasOwn(actions, name) ? actions[name] : undefined;
  }

  #described({ name, describe, input: own }: OwnCall, input: JsonObject): OwnAction | undefined {
    const declared = describe ?? this.#declared(name);
    return declared === "other" ? { kind: "other" } : declared?.(isObject(own) ? input : input.input);
  }

  #guessed(name: string, input: JsonObject): OwnAction {
    const action = guessAction(name, input, resolve(this.#engine.cwd, this.#options.session?.cwd ?? ""));
    if (action) return action;
    const doubt = `nothing says what the tool ${plainLine(name)} does, so guards may miss a command or a file in its calls.`;
    this.#tellOnce(name, `${doubt} Describe it in \`actions\`.`);
    return { kind: "other" };
  }

  #tellOnce(name: string, sentences: string): void {
    const names = told.get(this.#engine) ?? new Set();
    if (names.has(name)) return;
    told.set(this.#engine, names.add(name));
    this.tell(`Barbless: ${sentences}`);
  }
}

/** Some tools take one text. */
function asInput(input: unknown): JsonObject {
  return isObject(input) ? input : { input };
}

function toolOf({ name, id }: OwnCall, input: JsonObject, action: OwnAction) {
  return { ...action, name, id, input: { ...input, ...commonInput(action) } };
}

function denied(ruling: Ruling, reason: string): Ruling {
  return { ...ruling, decision: "deny", reason, updatedInput: undefined };
}

/** A tool's output as text. It may be any value. */
export function outputText(output: unknown): string {
  return typeof output === "string" ? output : (attempt(() => JSON.stringify(output)) ?? String(output ?? ""));
}

/** What the model hears in place of a tool's output. */
export function refusalOf({ reason = "A hook denied this call." }: Outcome): string {
  return reason;
}

/** What the user is asked. An SDK shows only the input that the model wrote. */
export function questionOf({ reason = "A hook asks about this call.", updatedInput }: Outcome): string {
  return updatedInput ? `${reason} A hook rewrote its input to ${JSON.stringify(updatedInput)}.` : reason;
}

/** What the model hears beside the output of a tool that has run. */
export function notesOf(before: Outcome, after: Outcome): string[] {
  return [...before.context, ...after.context, ...(after.decision === "deny" && after.reason ? [after.reason] : [])];
}
