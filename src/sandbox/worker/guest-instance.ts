import type { HostImports } from "../guest-call.js";
import { barblessImports } from "../host/barbless/index.js";
import { preview1Imports } from "../host/preview1/index.js";
import { wasiImports } from "../host/wasi/index.js";
import { wasiHttpImports } from "../host/wasi-http/index.js";
import type { Core } from "../load/load.js";
import { METER_EXPORTS } from "../meter/abi.js";
import type { Guest } from "../protocol.js";
import type { WitEvent } from "../wit-values.js";
import { type ComponentExports, componentLoader } from "./bindings.js";
import type { RunningCall } from "./running-call.js";
import type { Store } from "./store.js";

/** Calls the guest's entry point. A typed guest returns its verdict. */
export type Entry = (event?: WitEvent) => unknown;

/** Makes a new instance of a guest in a store. */
export type Linker = (store: Store) => Entry;

/** Makes the host interfaces, once for a worker. The result prepares a guest, running none of its code. */
export function createLinkers(current: () => RunningCall): (guest: Guest) => Linker {
  const imports: HostImports = { ...wasiImports(current), ...wasiHttpImports(current), ...barblessImports(current) };
  const load = componentLoader(current, imports);

  return ({ artifact }) => {
    if (!artifact.bindings) return (store) => linkPreview1(artifact.cores[0] as Core, store, current);
    const instantiate = load(artifact.bindings, artifact.cores);
    return (store) => {
      const exports = instantiate(store);
      store.save();
      if (artifact.kind === "typed") return exported(exports, "barbless:hook/handler@", "handle");
      return asCommand(exported(exports, "wasi:cli/run@", "run"), current);
    };
  };
}

/** The shim keeps its descriptors in the instance's imports, so there is no snapshot: each call gets a new instance. */
function linkPreview1(core: Core, store: Store, current: () => RunningCall): Entry {
  let memory: WebAssembly.Memory | undefined;
  const wasi = preview1Imports(current, () => {
    return memory ?? current().budget.end("failed", "It called WASI without a memory, or before _start.");
  });
  const { exports } = store.instantiate(core, { wasi_snapshot_preview1: wasi });
  memory = exports[METER_EXPORTS.memory] as WebAssembly.Memory | undefined;
  return () => void (exports._start as () => void)();
}

/** `run` can only fail without a code, which jco shows as an error with an empty payload. */
function asCommand(run: Entry, current: () => RunningCall): Entry {
  return () => {
    try {
      run();
    } catch (error) {
      if (!isReturnedError(error)) throw error;
      current().exitCode ??= 1;
    }
  };
}

/** Whether this is the error case of the export's `result`, as against a trap. */
export function isReturnedError(error: unknown): error is { payload: unknown } {
  return error instanceof Error && error.constructor.name === "ComponentError";
}

function exported(exports: ComponentExports, prefix: string, name: string): Entry {
  const entry = exports[Object.keys(exports).find((key) => key.startsWith(prefix)) ?? ""]?.[name];
  if (typeof entry !== "function") throw new TypeError(`it exports no function ${name}`);
  return entry;
}
