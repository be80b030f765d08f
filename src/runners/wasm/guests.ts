import { existsSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { WasmHandler } from "../../config/hook.js";
import { DEFAULT_WASM_MEMORY_MB } from "../../event/limits.js";
import type { GuestSpec } from "../../sandbox/guest-call.js";
import type { HookModule } from "../../sandbox/load/hook-module.js";
import { type Artifact, type LoadArtifactOptions, loadArtifact } from "../../sandbox/load/load.js";
import type { Guest } from "../../sandbox/protocol.js";
import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { readyMadeName } from "../../system/ready-made.js";
import { MIB } from "../../system/units.js";
import { readModule } from "../../toolchain/module.js";
import type { SourceOptions } from "../../toolchain/read-source.js";
import type { AdmittedHook } from "../../trust/admit.js";
import { CodeAllowance } from "../../trust/code-allowance.js";
import { filesFolderOf, privateFolderOf } from "../../trust/private-folder.js";
import type { Call, Surroundings } from "../runner.js";

type WasmHook = AdmittedHook<WasmHandler>;
type Caller = Pick<Call, "surroundings" | "onFirstBuild">;

/** An edit to a config or a module makes new hook objects, so what is kept here is never stale. */
const guests = new WeakMap<WasmHook, Guest | Promise<Guest>>();
const allowances = new WeakMap<Surroundings, CodeAllowance>();
let lastId = 0;
let untrustedTurn: Promise<void> = Promise.resolve();

/** The hook as workers run it: at once if it has been loaded. `closed` ends a compilation. */
export function guestFor(hook: WasmHook, call: Caller, closed: AbortSignal): Guest | Promise<Guest> {
  const known = guests.get(hook);
  if (known) return known;
  const loading = load(hook, call, closed);
  guests.set(hook, loading);
  loading.then(
    (guest) => guests.set(hook, guest),
    // A fault in the module stays until its files change. Any other is worth another try.
    (error: unknown) => error instanceof InputError || guests.delete(hook),
  );
  return loading;
}

async function load(hook: WasmHook, call: Caller, closed: AbortSignal): Promise<Guest> {
  const { surroundings } = call;
  const untrusted = hook.policy.rationed;
  // Reading a large module holds the thread. A project's are read one to a turn, so that others' events get through.
  if (untrusted) {
    untrustedTurn = untrustedTurn.then(() => setImmediate());
    await untrustedTurn;
  }

  const allowance = untrusted ? allowanceOf(surroundings) : undefined;
  const readIt = (): Promise<HookModule> => read(hook, surroundings, { signal: closed, onMiss: call.onFirstBuild });
  const key = hook.handler.module + JSON.stringify(hook.script?.start ?? "");
  const module = hook.module ?? (await (allowance?.read(key, readIt) ?? readIt()));
  checkPin(hook, module);
  const options: LoadArtifactOptions = {
    path: hook.handler.module,
    cacheFolder: surroundings.folders.cache,
    untrusted,
    signal: closed,
    onMiss: () => {
      call.onFirstBuild?.();
      surroundings.onProgress?.(plainLine(`Barbless: compiling ${hook.name}. This happens once.`));
    },
  };
  const compile = (): Promise<Artifact> => loadArtifact(module, options);
  const artifact = await (allowance?.compile(compile) ?? compile());
  return { id: ++lastId, spec: specOf(hook, surroundings), artifact };
}

function allowanceOf(surroundings: Surroundings): CodeAllowance {
  const allowance = allowances.get(surroundings) ?? new CodeAllowance();
  allowances.set(surroundings, allowance);
  return allowance;
}

function read(hook: WasmHook, surroundings: Surroundings, options: SourceOptions): Promise<HookModule> {
  const { handler } = hook;
  const { stamps } = surroundings;
  if (handler.from && !readyMadeName(handler.module)) {
    stamps.watch(handler.module);
    if (!existsSync(handler.module)) {
      throw new InputError(`${handler.module} has not been downloaded. Run ${fetchCommand(hook)}.`);
    }
  }
  return readModule(handler.module, { ...sourceOptionsOf(hook, surroundings), stamps, ...options });
}

export function sourceOptionsOf(
  { policy, origin, script }: WasmHook,
  { project, folders }: Pick<Surroundings, "project" | "folders">,
): SourceOptions {
  const confineTo = policy.tiedToProject ? (project ?? origin.folder) : undefined;
  return { cacheFolder: folders.cache, confineTo, start: script?.start };
}

function checkPin(hook: WasmHook, { digest }: HookModule): void {
  const { module: path, sha256, from } = hook.handler;
  if (sha256 === undefined || sha256.toLowerCase() === digest) return;
  const cure = from ? `Run ${fetchCommand(hook)}` : 'Put the pinned file back, or update "sha256"';
  throw new InputError(`${path} has changed: its SHA-256 is ${digest}, not the pinned ${sha256}. ${cure}.`);
}

function fetchCommand({ policy }: WasmHook): string {
  return policy.tiedToProject ? "`barbless fetch`" : "`barbless fetch --user`";
}

function specOf(hook: WasmHook, { project, folders }: Surroundings): GuestSpec {
  const { module, limits, config = null, args = [] } = hook.handler;
  const own = privateFolderOf(hook, project, folders);
  return {
    fuel: limits.fuel,
    memoryBytes: (limits.memoryMb ?? DEFAULT_WASM_MEMORY_MB) * MIB,
    timeoutMs: hook.timeoutMs,
    grants: hook.policy.grants,
    config: JSON.stringify(config),
    args: [module, ...args],
    script: hook.script && { cwd: hook.script.cwd },
    workspace: project,
    userHome: folders.home,
    ownFolders: [folders.config, folders.cache, folders.data, folders.state],
    privateFolder: filesFolderOf(hook, own),
    ownFolder: own,
  };
}
