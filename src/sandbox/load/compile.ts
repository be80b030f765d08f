import { sha256 } from "../../system/digest.js";
import { messageOf } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { RefusedBinary } from "../meter/binary.js";
import { meterModule } from "../meter/meter-module.js";
import { asFunctionBody } from "./bindings-source.js";
import type { CompiledCache } from "./cache.js";
import { checkEntryPoints } from "./entry-signatures.js";
import { hostComponent } from "./host-signatures.js";
import { checkImports, readSignatures } from "./import-signatures.js";
import { outline } from "./outline.js";
import type { BindingsRecord, Compiled } from "./records.js";
import { dissect, stubIndex } from "./skeleton.js";

/** Checks a binary, meters its core modules and makes its bindings, doing only what the cache lacks. */
export async function compile(binary: Uint8Array, cache: CompiledCache): Promise<Compiled> {
  const { kind } = outline(binary);
  const { skeleton, cores } = kind === "preview1" ? { skeleton: undefined, cores: [binary] } : dissect(binary);
  const compiled: Compiled = { artifact: { kind, cores: [] }, cores: [] };
  for (const core of cores) {
    const key = sha256(core);
    compiled.artifact.cores.push(key);
    compiled.cores.push(await cache.obtain("cores", key, () => meterModule(core)));
  }
  if (skeleton) {
    compiled.artifact.bindings = sha256(skeleton);
    compiled.bindings = await cache.obtain("bindings", compiled.artifact.bindings, () => makeBindings(skeleton, cache));
  }
  return compiled;
}

export function needsJco(binary: Uint8Array, cache: CompiledCache): boolean {
  return outline(binary).kind !== "preview1" && !cache.read("bindings", sha256(dissect(binary).skeleton));
}

async function makeBindings(skeleton: Uint8Array, cache: CompiledCache): Promise<BindingsRecord> {
  const host = readSignatures(await hostComponent(cache));
  checkImports(skeleton, host);
  checkEntryPoints(skeleton, host);

  const files = await transpile(skeleton);
  const modules: BindingsRecord["modules"] = {};
  for (const [name, bytes] of Object.entries(files)) {
    if (name.endsWith(".wasm")) modules[name] = stubIndex(bytes) ?? meterModule(bytes);
  }
  return { source: asFunctionBody(Buffer.from(files["guest.js"] as Uint8Array).toString()), modules };
}

export async function transpile(skeleton: Uint8Array): Promise<Record<string, Uint8Array>> {
  const { transpileBytes } = await import("@bytecodealliance/jco-transpile");
  const options = {
    instantiation: "sync",
    base64Cutoff: 0,
    wasiShim: false,
    emitTypescriptDeclarations: false,
    noComponentErrorWrapping: false,
    typedErrorClasses: false,
    asyncImportsMayReturnSync: false,
  } as const;
  try {
    return (await transpileBytes(skeleton, { name: "guest", ...options })).files;
  } catch (error) {
    throw new RefusedBinary(`is not a valid component (${plainLine(messageOf(error), 200)}). Build it again.`);
  }
}
