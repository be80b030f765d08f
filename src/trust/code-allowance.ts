import { MAX_UNTRUSTED_CODE_BYTES } from "../event/limits.js";
import type { HookModule } from "../sandbox/load/hook-module.js";
import type { Artifact } from "../sandbox/load/load.js";
import { InputError } from "../system/errors.js";
import { MIB } from "../system/units.js";

/**
 * Bounds the code that an untrusted project's hooks make this process hold: as it is read, and again as it is compiled.
 * Hundreds of hooks may each name a module of the largest size. What several of them share counts once.
 */
export class CodeAllowance {
  readonly #modules = new Map<string, Promise<HookModule>>();
  readonly #parts = new WeakSet<object>();
  readonly #used = { read: 0, compiled: 0 };

  read(path: string, read: () => Promise<HookModule>): Promise<HookModule> {
    const known = this.#modules.get(path);
    if (known) return known;
    this.#take("read", 0);
    const reading = read().then((module) => {
      this.#take("read", module.size);
      return module;
    });
    this.#modules.set(path, reading);
    reading.catch((error: unknown) => error instanceof InputError || this.#modules.delete(path));
    return reading;
  }

  async compile(load: () => Promise<Artifact>): Promise<Artifact> {
    this.#take("compiled", 0);
    const artifact = await load();
    for (const part of [...artifact.cores, ...(artifact.bindings ? [artifact.bindings] : [])]) {
      if (!this.#parts.has(part)) this.#take("compiled", part.size);
      this.#parts.add(part);
    }
    return artifact;
  }

  #take(stage: "read" | "compiled", bytes: number): void {
    this.#used[stage] += bytes;
    if (this.#used[stage] <= MAX_UNTRUSTED_CODE_BYTES) return;
    throw new InputError(
      `An untrusted project's modules may have ${MAX_UNTRUSTED_CODE_BYTES / MIB} MiB together. \`barbless trust\` lifts that.`,
    );
  }
}
