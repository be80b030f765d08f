import { compileFunction } from "node:vm";
import { WeakCache } from "../../system/weak-cache.js";
import type { HostImports } from "../guest-call.js";
import { HELPER_PREFIX, type MemoryHelper } from "../load/bindings-source.js";
import type { Bindings, Core } from "../load/load.js";
import type { MeteredMemory } from "./guest-memory.js";
import { WITHOUT_TASKS } from "./no-tasks.js";
import type { RunningCall } from "./running-call.js";
import type { Store } from "./store.js";

/** A component's exports, by interface. */
export type ComponentExports = Record<string, Record<string, ((...args: unknown[]) => unknown) | undefined>>;

type Instantiate = (
  getCoreModule: (name: string) => Core,
  imports: HostImports,
  instantiateCore: (core: Core, imports?: WebAssembly.Imports) => WebAssembly.Instance,
) => ComponentExports;

const NO_JSPI = new Error("Guests run without JSPI.");

/** The bindings probe `promising` for each function, and making a new error each time would cost 12 ms in all. */
const WASM_WITHOUT_JSPI: object = Object.create(WebAssembly, {
  Suspending: { value: undefined },
  promising: {
    value: (): never => {
      throw NO_JSPI;
    },
  },
});

const SILENT = { debug(): void {}, log(): void {}, warn(): void {}, error(): void {} };

/** Evaluates jco's JavaScript, once for all guests that share it. The result prepares one guest. */
export function componentLoader(
  current: () => RunningCall,
  imports: HostImports,
): (bindings: Bindings, cores: Core[]) => (store: Store) => ComponentExports {
  class MeteredDecoder extends TextDecoder {
    override decode(bytes: ArrayBufferView): string {
      current().copyOut(bytes.byteLength);
      return super.decode(bytes);
    }
  }
  const helpers: Record<MemoryHelper, unknown> = {
    ...WITHOUT_TASKS,
    dataView: (_cache: unknown, memory: MeteredMemory): DataView => memory.view,
    utf8Size: (text: string): { len: number } => ({ len: Buffer.byteLength(text) }),
  };
  const globals = {
    globalThis: { WebAssembly: WASM_WITHOUT_JSPI },
    TextDecoder: MeteredDecoder,
    console: SILENT,
    process: undefined,
    ...Object.fromEntries(Object.entries(helpers).map(([name, helper]) => [HELPER_PREFIX + name, helper])),
  };
  const loaded = new WeakCache<Instantiate>();

  return (bindings, cores) => {
    const instantiate: Instantiate = loaded.obtain(bindings.key, () =>
      compileFunction(bindings.source, Object.keys(globals), { filename: "bindings.js" })(...Object.values(globals)),
    );
    // Each guest came with a copy, which is as large as its heap.
    bindings.source = "";
    const coreNamed = (name: string): Core => {
      const part = bindings.modules[name];
      const core = typeof part === "number" ? cores[part] : part;
      if (!core) throw new Error(`The bindings ask for the unknown module ${name}.`);
      return core;
    };
    return (store) => instantiate(coreNamed, imports, (core, coreImports) => store.instantiate(core, coreImports));
  };
}
