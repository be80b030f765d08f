import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createEngine, type Engine } from "../../engine/engine.js";
import type { Grants } from "../../event/grants.js";
import { Pool } from "../../sandbox/pool/pool.js";
import { Lifetime } from "../../system/lifetime.js";
import { type Environment, userFolders } from "../../system/user-folders.js";
import { inspect } from "../publishing/inspect.js";
import { nameAfter } from "../publishing/manifest.js";
import { type Requested, requestedBy } from "../publishing/requested.js";
import { readLocalHook } from "../publishing/sources/local.js";
import type { Placement } from "./cases.js";

interface Setup {
  project: string;
  /** Programs here come first on the PATH. */
  bin?: string;
  grants: Partial<Grants>;
  config?: unknown;
  env?: Record<string, string>;
  placements?: Placement[];
}

/** One built hook, and engines that run it as `barbless add` would install it, but with a home of their own. */
export class HookUnderTest {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), "barbless-test-")));
  readonly #module = join(this.#root, "hook.wasm");
  #last?: { setup: Setup; engine: Engine; dataFolder: string };

  private constructor(
    readonly name: string,
    readonly requested: Requested,
    private readonly env: Environment,
  ) {}

  static async during<T>(path: string, env: Environment, work: (hook: HookUnderTest) => Promise<T>): Promise<T> {
    const binary = await readLocalHook(path, env);
    const inspection = inspect(binary, path);
    // A classic guest that names no events is tried on all, as a typed one is.
    const requested = requestedBy({ ...inspection, kind: "typed" });
    const hook = new HookUnderTest(inspection.manifest?.name ?? nameAfter(path), requested, env);
    // The workers would otherwise end with each engine.
    const lifetime = new Lifetime();
    Pool.during(lifetime);
    try {
      writeFileSync(hook.#module, binary);
      return await work(hook);
    } finally {
      await hook.#last?.engine.close();
      await lifetime.close();
      rmSync(hook.#root, { recursive: true, force: true });
    }
  }

  newFolder(): string {
    return mkdtempSync(join(this.#root, "case-"));
  }

  /** An empty workspace: the last one again, if it is still empty. */
  emptyWorkspace(): string {
    const project = this.#last?.setup.project;
    return project && readdirSync(project).length === 0 ? project : this.newFolder();
  }

  /** The variables of a user who has nothing but programs, and the cache. */
  newEnvironment(): Environment {
    return { PATH: this.env.PATH, HOME: this.newFolder(), XDG_CACHE_HOME: dirname(userFolders(this.env).cache) };
  }

  /** An engine in which the hook has no state. The last one serves again if it can, since its hook is warm. */
  async engineFor(setup: Setup): Promise<Engine> {
    const last = this.#last;
    if (last && isDeepStrictEqual(last.setup, setup) && !existsSync(last.dataFolder)) return last.engine;

    const { project, bin, grants, config, env } = setup;
    const { events, timeout, limits } = this.requested;
    const handler = { type: "wasm", name: this.name, module: this.#module, grants, timeout, limits, config };
    const placements: Placement[] =
      setup.placements ?? Object.entries(events).map(([event, matcher]) => ({ event, matcher }));
    const groups: Record<string, unknown[]> = {};
    for (const { event, matcher, condition } of placements) {
      const group = { matcher: matcher === "*" ? undefined : matcher, hooks: [{ ...handler, if: condition }] };
      groups[event] = [...(groups[event] ?? []), group];
    }
    const base = this.newEnvironment();
    const PATH = [bin && this.#asUsersOwn(bin), base.PATH].filter(Boolean).join(delimiter);
    const hooks = JSON.parse(JSON.stringify(groups));
    const variables = { ...base, PATH, ...env };
    await last?.engine.close();
    const engine = await createEngine({ cwd: project, project, config: { hooks }, env: variables });
    this.#last = { setup, engine, dataFolder: userFolders(variables).data };
    return engine;
  }

  /** A copy, since a program inside a workspace never stands in for one that the user has. */
  #asUsersOwn(bin: string): string {
    const copy = this.newFolder();
    if (existsSync(bin)) cpSync(bin, copy, { recursive: true });
    return copy;
  }
}
