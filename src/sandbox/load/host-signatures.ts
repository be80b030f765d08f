import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../system/package-files.js";
import type { CompiledCache } from "./cache.js";
import { WASI_VERSION, WIT_VERSION } from "./outline.js";

const EVERYTHING = `
package barbless:host;
world everything {
  include wasi:cli/imports@${WASI_VERSION};
  import wasi:http/outgoing-handler@${WASI_VERSION};
  import barbless:hook/script@${WIT_VERSION};
  import barbless:hook/handler@${WIT_VERSION};
  import wasi:cli/run@${WASI_VERSION};
  include barbless:hook/hook@${WIT_VERSION};
}`;

/** An empty component that imports all that a guest may, and the entry points, so that it shows their signatures. */
export function hostComponent(cache: CompiledCache): Promise<Uint8Array> {
  return cache.obtain("host", "all", makeHostComponent);
}

async function makeHostComponent(): Promise<Uint8Array> {
  const { componentEmbed, componentNew } = await import("@bytecodealliance/jco-transpile/wasm-tools");
  const wasi = packageFile("dist/wasi");
  const folders = [...readdirSync(wasi).map((name) => join(wasi, name)), packageFile("wit")];
  const witSource = [EVERYTHING, ...folders.map(asNestedPackage)].join("\n");
  const module = await componentEmbed({ witSource, world: "everything", dummy: true, features: { tag: "all" } });
  return componentNew(module, []);
}

function asNestedPackage(folder: string): string {
  const header = /^package [^;]+;$/gm;
  const text = readdirSync(folder)
    .filter((name) => name.endsWith(".wit"))
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("\n");
  return `${text.match(header)?.[0].replace(";", " {")}\n${text.replace(header, "")}\n}`;
}
