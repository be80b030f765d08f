import { extname } from "node:path";
import { type Loader, transform } from "esbuild";

export interface Adapted {
  contents: string;
  loader: Loader;
  /** From `contents` back to the file, if they differ in more than columns. */
  map?: string;
}

const LOADERS: Record<string, Loader> = { ".ts": "ts", ".mts": "ts", ".cts": "ts", ".json": "json" };

/** A name in a source map is read as a URL, and only one with a scheme comes through unchanged. */
const ADAPTED = "adapted:";

const KNOWS_ITS_PLACE = /__dirname|__filename|import\.meta|require\.main|module\.(?:parent|filename)|mainModule/;

const TEXT = String.raw`(?:"[^"\\\n]*"|'[^'\\\n]*')`;
const LOADS = String.raw`\b(require|import)\(\s*`;
const JOINED = new RegExp(
  String.raw`${LOADS}(?:\w+\.|require\(${TEXT}\)\.)?(?:join|resolve)\(\s*(\w+)((?:\s*,\s*${TEXT})+)[\s,]*\)[\s,]*\)`,
  "g",
);
const ADDED = new RegExp(String.raw`${LOADS}(?:__dirname\s*\+\s*(${TEXT})|\`\$\{__dirname\}([^\`$\\\n]*)\`)\s*\)`, "g");
const FOLDER = new RegExp(
  String.raw`\bconst (\w+) = (?:__dirname|(?:\w+\.)?(?:join|resolve)\(\s*__dirname((?:\s*,\s*${TEXT})+)\s*\))(?=;|\s*$)`,
  "gm",
);
const OWN_REQUIRE = /\b(?:const|let|var) require = (?:\w+\.)?createRequire\(\s*(?:import\.meta\.url|__filename)\s*\)/;

/** Makes one file fit for the bundle, where it no longer has a path or a `require` of its own. */
export async function adaptSource(text: string, name: string, isEntry: boolean): Promise<Adapted> {
  const loader = LOADERS[extname(name)] ?? "js";
  if (loader === "json") return { contents: text, loader };
  const contents = withPlainRequires(
    text.replace(/^#!.*/, "").replace(/^\/\/[#@] sourceMappingURL=[^\s`]*\s*$(?![^])/m, ""),
  );
  const knowsItsPlace = KNOWS_ITS_PLACE.test(contents);
  // The bundler would open the file that a source map's comment names. A transform opens none, and drops the comment.
  if (!knowsItsPlace && !contents.includes("sourceMappingURL")) return { contents, loader };

  const { code, map } = await transform(contents, {
    loader,
    sourcefile: ADAPTED + encodeURIComponent(name),
    sourcemap: "both",
    sourcesContent: false,
    legalComments: "none",
    banner: knowsItsPlace ? `var __here = /* @__PURE__ */ __barbless.locate(${JSON.stringify(name)});` : "",
    define: {
      __dirname: "__here.dirname",
      __filename: "__here.filename",
      "import.meta": "__here.meta",
      "module.filename": "__here.filename",
      ...(isEntry
        ? { "require.main": "module", "process.mainModule": "module", "require.main.filename": "__here.filename" }
        : { "module.parent": "__barbless" }),
    },
  });
  return { contents: code, loader: "js", map };
}

/** The name of the author's file that esbuild calls `source`, in a map or in an error. */
export function nameInMap(source: string, namespace: string): string | undefined {
  if (source.startsWith(ADAPTED)) return decodeURIComponent(source.slice(ADAPTED.length));
  return source.startsWith(`${namespace}:`) ? source.slice(namespace.length + 1) : undefined;
}

/** Spells out the usual ways to compute a neighbour's path, so that the bundler can follow them. Lines stay in place. */
function withPlainRequires(text: string): string {
  const partsOf = (list = ""): string[] => (list.match(new RegExp(TEXT, "g")) ?? []).map((part) => part.slice(1, -1));
  const folders = new Map(Array.from(text.matchAll(FOLDER), ([, name, list]) => [name, partsOf(list)]));
  folders.set("__dirname", []);
  const plain = (whole: string, loads: string, parts: string[]): string =>
    `${loads}(${JSON.stringify([".", ...parts].join("/"))}${whole.replace(/[^\n]/g, "")})`;
  return text
    .replace(OWN_REQUIRE, (whole) => whole.replace(/[^\n]/g, ""))
    .replace(JOINED, (whole, loads, base, list) => {
      const folder = folders.get(base);
      return folder ? plain(whole, loads, [...folder, ...partsOf(list)]) : whole;
    })
    .replace(ADDED, (whole, loads, quoted, inTemplate) => plain(whole, loads, [inTemplate ?? quoted.slice(1, -1)]));
}
