import { availableParallelism } from "node:os";
import type { Lifetime } from "../../system/lifetime.js";
import { Lane } from "./lane.js";

/** The workers of a process, which all its engines share. */
export class Pool {
  /** Hooks that only compute. */
  readonly quick = new Lane(Math.min(Math.max(availableParallelism(), 2), 8));
  /** Hooks that may wait for a program or a server. */
  readonly waiting = new Lane(16);
  /** Untrusted projects' hooks. */
  readonly untrusted = new Lane(2);
  readonly #closing = new AbortController();
  /** Aborted when the last engine has closed. */
  readonly closed: AbortSignal = this.#closing.signal;
  readonly #users = new Set<Lifetime>();

  static #shared?: Pool;

  /** The pool, kept until the lifetimes of all that asked for it have ended. */
  static during(lifetime: Lifetime): Pool {
    Pool.#shared ??= new Pool();
    const pool = Pool.#shared;
    if (!pool.#users.has(lifetime)) {
      pool.#users.add(lifetime);
      lifetime.onClose(() => pool.#release(lifetime));
    }
    return pool;
  }

  async #release(lifetime: Lifetime): Promise<void> {
    this.#users.delete(lifetime);
    if (this.#users.size > 0) return;
    Pool.#shared = undefined;
    this.#closing.abort();
    await Promise.all([this.quick.close(), this.waiting.close(), this.untrusted.close()]);
  }
}
