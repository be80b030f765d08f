import { extname } from "node:path";
import { type Loader, transform } from "esbuild";
import { type Guess, mayComputeImports, withComputedImports } from "./computed-imports.js";
import { mayStartNode, scriptsStarted } from "./node-children.js";
import { Syntax } from "./syntax.js";

export interface Adapted {
  contents: string;
  loader: Loader;
  /** From `contents` back to the file, if they differ in more than columns. */
  map?: string;
}

const LOADERS: Record<string, Loader> = { ".ts": "ts", ".mts": "ts", ".cts": "ts", ".json": "json" };

/** A name in a source map is read as a URL, and only one with a scheme comes through unchanged. */
const ADAPTED = "adapted:";

const KNOWS_ITS_PLACE = /__dirname|__filename|import\.meta|require\.main|module\.(?:parent|filename|path)|mainModule/;

export interface Adapting {
  /** Relative to the entry's folder. */
  name: string;
  isEntry: boolean;
  guess: Guess;
  /** As `guess`, for a script that it starts Node on. Absent if those aren't built in. */
  guessChild?: Guess;
}

/** Makes one file fit for the bundle, where it no longer has a path or a `require` of its own. */
export async function adaptSource(text: string, { name, isEntry, guess, guessChild }: Adapting): Promise<Adapted> {
  const loader = LOADERS[extname(name)] ?? "js";
  if (loader === "json") return { contents: text, loader };
  const contents = text.replace(/^#!.*/, "").replace(/(?<=^|\n)\/\/[#@] sourceMappingURL=[^\s`]*\s*$/, "");
  const computesImports = mayComputeImports(contents);
  const startsNode = guessChild !== undefined && mayStartNode(contents);
  const knowsItsPlace = computesImports || startsNode || KNOWS_ITS_PLACE.test(contents);
  // The bundler would open the file that a source map's comment names. A transform opens none, and drops the comment.
  if (!knowsItsPlace && !contents.includes("sourceMappingURL")) return { contents, loader };

  const { code, map } = await transform(contents, {
    loader,
    // The parser that finds computed imports knows no newer syntax, such as decorators.
    supported: { decorators: false },
    sourcefile: ADAPTED + encodeURIComponent(name),
    sourcemap: "both",
    sourcesContent: false,
    legalComments: "none",
    banner: knowsItsPlace ? bannerFor(name, contents, isEntry) : "",
    define: {
      __dirname: "__here.dirname",
      __filename: "__here.filename",
      "import.meta": "__here.meta",
      "module.filename": "__here.filename",
      "module.path": "__here.dirname",
      ...(isEntry
        ? {
            "require.main": "module",
            "process.mainModule": "module",
            "require.main.filename": "__here.filename",
            "require.main.path": "__here.dirname",
          }
        : { "module.parent": "__here.parent", "require.main": "__main" }),
    },
  });
  const loading = computesImports ? withComputedImports(code, guess) : code;
  return { contents: startsNode ? loading + importsOfChildren(code, guessChild) : loading, loader: "js", map };
}

/** A file that isn't the entry is the main module all the same in a child's run. */
function bannerFor(name: string, contents: string, isEntry: boolean): string {
  const here = `var __here = /* @__PURE__ */ __barbless.locate(${JSON.stringify(name)});`;
  if (isEntry || !contents.includes("require.main")) return here;
  return `${here} var __main = __here.parent === null && typeof module === "object" ? Object.assign(module, __here.main) : __here.main;`;
}

/** These never run. They show the bundler what the children need. */
function importsOfChildren(code: string, guess: Guess): string {
  const syntax = new Syntax(code);
  return scriptsStarted(syntax)
    .flatMap(({ spelt, node }) =>
      guess({ spelt, isNearby: syntax.uses(node, "__here"), isRequire: false, strings: syntax.strings }),
    )
    .map((specifier) => `\n__barbless.among({ "": () => import(${JSON.stringify(specifier)}) });`)
    .join("");
}

/** The name of the author's file that esbuild calls `source`, in a map or in an error. */
export function nameInMap(source: string, namespace: string): string | undefined {
  if (source.startsWith(ADAPTED)) return decodeURIComponent(source.slice(ADAPTED.length));
  return source.startsWith(`${namespace}:`) ? source.slice(namespace.length + 1) : undefined;
}
