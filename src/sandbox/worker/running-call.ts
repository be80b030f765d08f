import type { SessionInfo } from "../../../guest-sdk/wit.generated.js";
import { MIB } from "../../system/units.js";
import { Budget } from "../budget.js";
import type { GuestCall, GuestSpec } from "../guest-call.js";
import { HostError } from "../host-error.js";
import type { Guest, Task } from "../protocol.js";
import type { AnswerTo, Arguments, RequestName } from "../requests.js";
import { textLength } from "../wit-values.js";
import { CappedOutput } from "./capped-output.js";
import type { MainThread } from "./main-thread.js";

/** The fuel for leaving Wasm, and for a request to the main thread. Both are about their time. */
const CROSSING_FUEL = 1_000;
const ASK_FUEL = 20_000;
const BYTES_PER_FUEL = 4;

/** The bindings look at a guest's memory once or twice for each value that they copy. */
const ACCESS_FUEL = 10;
const MAX_ACCESSES_PER_CROSSING = 2_000_000;

const MAX_WARNINGS = 10;
const MAX_WARNING_LENGTH = 600;

/** Requests for a part of the event, each of which earns the fuel to read it, once. */
const EVENT_PARTS = new Set<RequestName>(["stdin", "payload", "toolInput", "toolResult"]);

/** One call of one guest: its budget, its output and what it holds. */
export class RunningCall implements GuestCall {
  readonly spec: GuestSpec;
  readonly budget: Budget;
  readonly stdout = new CappedOutput();
  readonly stderr: CappedOutput;
  readonly warnings: string[] = [];
  exitCode?: number;
  /** How often the guest has left Wasm. */
  crossings = 0;
  readonly #main: MainThread;
  readonly #session: Task["session"];
  readonly #index: number;
  readonly #isTyped: boolean;
  #stdin?: Uint8Array;
  #held?: Set<(isCutOff?: boolean) => void>;
  #fetched?: Set<RequestName>;
  #accesses = 0;
  #bytesCopied = 0;

  constructor({ spec, artifact }: Guest, index: number, { eventBytes, session }: Task, main: MainThread) {
    this.spec = spec;
    this.#main = main;
    this.#session = session;
    this.#index = index;
    this.#isTyped = artifact.kind === "typed";
    this.stderr = this.#isTyped ? this.stdout : new CappedOutput();
    this.budget = new Budget(spec, this.#isTyped ? eventBytes : 0, main.isCancelled);
  }

  session(): SessionInfo {
    this.chargeBytes(textLength(this.#session));
    return { ...this.#session, workspace: this.spec.workspace };
  }

  stdin(): Uint8Array {
    this.#stdin ??= Buffer.from(this.#isTyped ? "" : this.ask("stdin"));
    return this.#stdin;
  }

  charge(fuel: number): void {
    this.budget.spend(fuel);
    this.budget.check();
  }

  chargeBytes(count: number): void {
    this.charge(Math.ceil(count / BYTES_PER_FUEL));
  }

  reserve(bytes: number): void {
    this.budget.reserve(bytes);
  }

  sleep(ms: number): void {
    this.#main.sleep(Math.max(0, Math.min(ms, this.budget.remainingMs + 1)));
    this.budget.check();
  }

  ask<Name extends RequestName>(name: Name, ...args: Arguments<Name>): AnswerTo<Name> {
    this.charge(ASK_FUEL);
    const { remainingMs } = this.budget;
    this.#main.announce(this.#index, 0);
    const response = this.#main.ask({ index: this.#index, name, args, remainingMs });
    // What the main thread answers at once takes only as long as it is busy with other things.
    if ("value" in response && !response.slow) this.budget.refund(remainingMs - this.budget.remainingMs);
    this.budget.check();
    this.#main.announce(this.#index, this.budget.remainingMs);
    if ("error" in response) throw new HostError(response.error.tag, response.error.val);
    if (EVENT_PARTS.has(name)) this.#accountFor(name, response.value);
    return response.value;
  }

  warn(sentence: string): void {
    const warning = sentence.slice(0, MAX_WARNING_LENGTH);
    if (this.warnings.length < MAX_WARNINGS && !this.warnings.includes(warning)) this.warnings.push(warning);
  }

  hold(close?: (isCutOff?: boolean) => void): () => void {
    this.#held ??= new Set();
    const release = (isCutOff?: boolean): void => {
      if (this.#held?.delete(release)) close?.(isCutOff);
    };
    this.#held.add(release);
    return release;
  }

  setExitCode(code: number): void {
    this.exitCode = code;
  }

  exit(code: number): never {
    if (this.#isTyped) this.budget.end("failed", `It exited with code ${code}. A typed hook must return a verdict.`);
    this.exitCode = code;
    this.budget.end("ok");
  }

  /** The guest calls out of Wasm. */
  cross(): void {
    this.crossings++;
    this.#accesses = 0;
    this.#bytesCopied = 0;
    this.charge(CROSSING_FUEL);
  }

  /** The host looks at the guest's memory. A list's items may all point at one place, so its size says nothing. */
  access(): void {
    this.budget.spend(ACCESS_FUEL);
    if (++this.#accesses > MAX_ACCESSES_PER_CROSSING) this.budget.end("limit", "It passed too many values at once.");
  }

  /** The host is about to copy bytes out of the guest's memory. */
  copyOut(count: number): void {
    this.#bytesCopied += count;
    if (this.#bytesCopied > this.spec.memoryBytes) {
      this.budget.end("limit", `It passed more at once than its ${this.spec.memoryBytes / MIB} MiB of memory.`);
    }
    this.chargeBytes(count);
  }

  /** Closes what the guest left open, and tells whether there was any. */
  releaseAll(isCutOff: boolean): boolean {
    const held = this.#held ? [...this.#held] : [];
    for (const release of held) release(isCutOff);
    return held.length > 0;
  }

  #accountFor(name: RequestName, part: AnswerTo<RequestName>): void {
    const size = (typeof part === "string" ? part : typeof part === "object" && "text" in part ? part.text : "").length;
    this.#fetched ??= new Set();
    if (!this.#fetched.has(name)) this.budget.allowFor(size);
    this.#fetched.add(name);
    this.chargeBytes(size);
  }
}
