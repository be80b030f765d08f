import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { componentEmbed, componentNew } from "@bytecodealliance/jco";
import { packageFile } from "../../system/package-files.js";
import { readSignatures, type Signatures } from "./import-signatures.js";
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

/** All that a guest may import, and the entry points, read from an empty component that imports it all. */
export async function hostSignatures(): Promise<Signatures> {
  const jco = createRequire(import.meta.url).resolve("@bytecodealliance/jco");
  const wasi = join(jco, "../../lib/wit/builtin", WASI_VERSION);
  const folders = [...readdirSync(wasi).map((name) => join(wasi, name)), packageFile("wit")];
  const witSource = [EVERYTHING, ...folders.map(asNestedPackage)].join("\n");
  const module = await componentEmbed({ witSource, world: "everything", dummy: true, features: { tag: "all" } });
  return readSignatures(await componentNew(module, []));
}

function asNestedPackage(folder: string): string {
  const header = /^package [^;]+;$/gm;
  const text = readdirSync(folder)
    .filter((name) => name.endsWith(".wit"))
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("\n");
  return `${text.match(header)?.[0].replace(";", " {")}\n${text.replace(header, "")}\n}`;
}
