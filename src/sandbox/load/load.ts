import { InputError, messageOf } from "../../system/errors.js";
import { enableWasmFeatures } from "../../system/v8-flags.js";
import { WeakCache } from "../../system/weak-cache.js";
import type { Footprint } from "../meter/abi.js";
import { RefusedBinary } from "../meter/binary.js";
import type { MeteredModule } from "../meter/meter-module.js";
import { CompiledCache } from "./cache.js";
import type { HookModule } from "./hook-module.js";
import type { GuestKind } from "./outline.js";
import type { ArtifactRecord, BindingsRecord, Compiled } from "./records.js";

export interface Core {
  module: WebAssembly.Module;
  footprint: Footprint;
  /** Of its binary, in bytes. */
  size: number;
}

export interface Bindings {
  key: string;
  source: string;
  /** Of the source and the modules that jco made, in bytes. */
  size: number;
  /** For each module that the source asks for: an index into the artifact's cores, or a module that jco made. */
  modules: Record<string, number | Core>;
}

/** A hook that is ready to instantiate. Sending it to a worker shares its compiled code. */
export interface Artifact {
  kind: GuestKind;
  cores: Core[];
  bindings?: Bindings;
}

export interface LoadArtifactOptions {
  /** The module's path, for messages. */
  path: string;
  cacheFolder: string;
  untrusted: boolean;
  /** Ends a build or a compilation. */
  signal: AbortSignal;
  /** Called if the cache lacks the module. */
  onMiss: () => void;
}

// All QuickJS hooks hold the same engine module, and most the same bindings. The process keeps one of each.
const liveCores = new WeakCache<Core>();
const liveBindings = new WeakCache<Bindings>();

/** Takes a module from the cache, or builds and compiles it. An `InputError` means that trying again won't help. */
export async function loadArtifact(module: HookModule, options: LoadArtifactOptions): Promise<Artifact> {
  const { path, cacheFolder, untrusted, signal } = options;
  enableWasmFeatures();
  const cached = fromCache(new CompiledCache(cacheFolder), module.cacheKey);
  if (cached) return cached;

  options.onMiss();
  const job = { binary: await module.bytes(signal), cacheKey: module.cacheKey, cacheFolder };
  const { compileInThread } = await import("./compiler-thread.js");
  let compiled: Compiled;
  try {
    compiled = await compileInThread(job, untrusted, signal);
  } catch (error) {
    throw new (error instanceof RefusedBinary ? InputError : Error)(`${path} ${messageOf(error)}`);
  }
  const { artifact, cores, bindings } = compiled;
  const coreFor = (key: string): MeteredModule | undefined => cores[artifact.cores.indexOf(key)];
  return assemble(artifact, coreFor, () => bindings) as Artifact;
}

function fromCache(cache: CompiledCache, cacheKey: string): Artifact | undefined {
  const record = cache.read("artifacts", cacheKey);
  const coreFor = (key: string): MeteredModule | undefined => cache.read("cores", key);
  return record && assemble(record, coreFor, (key) => cache.read("bindings", key));
}

/** `undefined` if a part is missing. */
function assemble(
  record: ArtifactRecord,
  coreFor: (key: string) => MeteredModule | undefined,
  bindingsFor: (key: string) => BindingsRecord | undefined,
): Artifact | undefined {
  const cores = record.cores.map((key) =>
    liveCores.obtain(key, () => {
      const metered = coreFor(key);
      return metered && toCore(metered);
    }),
  );
  if (!cores.every((core) => core !== undefined)) return undefined;
  const { kind, bindings: key } = record;
  if (key === undefined) return { kind, cores };

  const bindings = liveBindings.obtain(key, () => {
    const stored = bindingsFor(key);
    return stored && toBindings(key, stored);
  });
  return bindings && { kind, cores, bindings };
}

function toCore({ bytes, footprint }: MeteredModule): Core {
  return { module: new WebAssembly.Module(bytes), footprint, size: bytes.length };
}

function toBindings(key: string, { source, modules }: BindingsRecord): Bindings {
  const entries = Object.entries(modules).map(([name, part]) => [name, typeof part === "number" ? part : toCore(part)]);
  const sizes = Object.values(modules).map((part) => (typeof part === "number" ? 0 : part.bytes.length));
  return {
    key,
    source,
    size: sizes.reduce((sum, size) => sum + size, source.length),
    modules: Object.fromEntries(entries),
  };
}
