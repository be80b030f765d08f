import { layerOf, Reader, RefusedBinary, readSections, type Section } from "../meter/binary.js";
import { KIND, readLayout } from "../meter/module-layout.js";
import { COMPONENT_SECTION, readExport, readExtern, SORT, splitVersion } from "./component-format.js";

/** The version of the barbless:hook package in wit/. */
export const WIT_VERSION: string = "1.1.0";
/** The version of WASI that builds import, whose WIT is in dist/wasi. */
export const WASI_VERSION: string = "0.2.12";

export const PREVIEW1: string = "wasi_snapshot_preview1";

/** The function that the host calls in each interface that a guest may export. */
export const ENTRY_POINTS: ReadonlyMap<string, string> = new Map([
  ["barbless:hook/handler", "handle"],
  ["wasi:cli/run", "run"],
]);

/** `typed` exports the handler of barbless:hook. The other two speak the classic contract on stdin and stdout. */
export type GuestKind = "typed" | "command" | "preview1";

export interface Outline {
  kind: GuestKind;
  /** Interfaces of a component; `module.function` for a Preview 1 module. */
  imports: string[];
  exports: string[];
}

/** What a binary is, read without running or compiling it. Throws a `RefusedBinary` if it can't be a hook. */
export function outline(binary: Uint8Array): Outline {
  return layerOf(binary) === "module" ? outlineModule(readSections(binary)) : outlineComponent(readSections(binary));
}

function outlineModule(sections: readonly Section[]): Outline {
  const layout = readLayout(sections);
  const exports = layout.exports.map(({ name }) => name);
  const imports = layout.imports.map(({ module, name }) => `${module}.${name}`);
  if (!exports.includes("_start")) throw anotherWorld("it is a core module that exports no _start");
  const foreign = layout.imports.findIndex(({ module, kind }) => module !== PREVIEW1 || kind !== KIND.function);
  if (foreign >= 0) throw anotherWorld(`it imports ${imports[foreign]?.slice(0, 100)}`);
  return { kind: "preview1", imports, exports };
}

function outlineComponent(sections: readonly Section[]): Outline {
  const each = <T>(id: number, readItem: (reader: Reader) => T): T[] =>
    sections
      .filter((section) => section.id === id)
      .flatMap(({ content }) => {
        const reader = new Reader(content);
        return reader.vector(() => readItem(reader));
      });
  const imports = each(COMPONENT_SECTION.import, readExtern)
    .filter(({ sort }) => sort !== SORT.type)
    .map(({ name }) => name);
  const exports = each(COMPONENT_SECTION.export, readExport).map(({ name }) => name);
  for (const name of [...exports, ...imports]) checkVersion(name);

  const exported = exports.map((name) => splitVersion(name).path);
  // jco would take the one's types for the other's.
  const twin = imports.find((name) => exported.includes(splitVersion(name).path));
  if (twin) throw anotherWorld(`it both imports and exports ${twin}`);
  if (exported.includes("barbless:hook/handler")) return { kind: "typed", imports, exports };
  if (exported.includes("wasi:cli/run")) return { kind: "command", imports, exports };
  throw anotherWorld(exports.length > 0 ? `it exports ${exports.slice(0, 3).join(", ")}` : "it exports nothing");
}

function checkVersion(name: string): void {
  const { path, version } = splitVersion(name);
  if (path.startsWith("wasi:") && !version.startsWith("0.2.")) throw anotherWorld(`it uses ${name}, not WASI 0.2`);
  if (!path.startsWith("barbless:hook/")) return;
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const [ourMajor = 0, ourMinor = 0] = WIT_VERSION.split(".").map(Number);
  if (major > ourMajor || (major === ourMajor && minor > ourMinor)) {
    throw new RefusedBinary(
      `needs barbless:hook ${version}, newer than this release's ${WIT_VERSION}. Upgrade Barbless.`,
    );
  }
  if (major !== ourMajor) throw anotherWorld(`it uses ${name}`);
}

export function anotherWorld(evidence: string): RefusedBinary {
  return new RefusedBinary(
    `was made for another world: ${evidence}. Build it with \`barbless build\`, for barbless:hook ${WIT_VERSION}, or as a WASI command.`,
  );
}
