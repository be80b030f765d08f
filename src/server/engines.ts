import { createHostEngine, type Engine } from "../engine/engine.js";
import type { Reply } from "../event/verdict.js";
import { type Assignment, assign } from "./assignment.js";
import { hostOptions } from "./host-options.js";
import type { Request } from "./request.js";

const MAX_ENGINES = 32;
const SILENCE: Reply = { exitCode: 0, stdout: "", stderr: "" };

interface Kept {
  engine: Promise<Engine>;
  project?: string;
}

/** An engine for each set of hooks that callers use. The one that was unused for longest makes room. */
export class Engines {
  /** In the order of their last use. */
  readonly #kept = new Map<string, Kept>();
  readonly #oneShot: boolean;

  constructor({ oneShot = false }: { oneShot?: boolean } = {}) {
    this.#oneShot = oneShot;
  }

  async respond(request: Request, signal?: AbortSignal): Promise<Reply> {
    const assignment = assign(request);
    if (!assignment) return SILENCE;
    const engine = await this.#obtain(assignment);
    const { event, cwd, env } = request;
    return (await engine.respond(event, { agent: assignment.agent, cwd, env, signal })).reply;
  }

  projects(): string[] {
    return [...new Set([...this.#kept.values()].flatMap(({ project }) => project ?? []))];
  }

  async close(): Promise<void> {
    await Promise.all([...this.#kept.keys()].map((key) => this.#drop(key)));
  }

  #obtain(assignment: Assignment): Promise<Engine> {
    const key = JSON.stringify(assignment);
    const kept = this.#kept.get(key) ?? this.#make(key, assignment);
    this.#kept.delete(key);
    this.#kept.set(key, kept);
    const [oldest] = this.#kept.keys();
    if (oldest !== undefined && this.#kept.size > MAX_ENGINES) this.#drop(oldest);
    return kept.engine;
  }

  #make(key: string, assignment: Assignment): Kept {
    const engine = createHostEngine({ ...hostOptions(assignment), oneShot: this.#oneShot });
    engine.catch(() => this.#kept.delete(key));
    return { engine, project: assignment.project };
  }

  /** Callers that were given the engine get to it first, and closing waits for them. */
  async #drop(key: string): Promise<void> {
    const engine = this.#kept.get(key)?.engine;
    this.#kept.delete(key);
    await engine?.then((each) => each.close()).catch(() => {});
  }
}
