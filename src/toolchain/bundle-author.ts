import { decodedMappings, TraceMap } from "@jridgewell/trace-mapping";
import { type BuildOptions, build, type Format, type Message, type Metafile, transform } from "esbuild";
import { KINDS } from "../../guest-sdk/define-hook.js";
import { InputError } from "../system/errors.js";
import { nameInMap } from "./adapt-source.js";
import { AUTHOR, type AuthorFiles, CHILD, ENTRY } from "./author-files.js";
import { withCheckedEval } from "./checked-eval.js";
import { isInterface, SDK } from "./provided.js";
import type { SourceKind } from "./records.js";
import { isNamed, keyOf, nameOf, Syntax } from "./syntax.js";
import { MARKED_GLOBALS, type Uses, usesOf } from "./uses.js";

/** The engine runs no promise jobs of its own, so all that would make one becomes a call of the SDK's promise. */
export const WITHOUT_ASYNC: Record<string, boolean> = {
  "async-await": false,
  "async-generator": false,
  "for-await": false,
  "dynamic-import": false,
};

/** Past this, short names save more than a function's name in a stack is worth. */
const MAX_READABLE_BYTES = 60_000;

export interface AuthorBundle {
  kind: SourceKind;
  uses: Uses;
  likelyHandlers: string[];
  /** Then `require` can't load it. */
  awaitsAtTop: boolean;
  /** These three are the `Program` of guest-sdk/runtime/program.ts. */
  code: string;
  files: string[];
  places: string;
}

interface Survey {
  kind: SourceKind;
  uses: Uses;
  format: Format;
  isStrict: boolean;
}

/** Bundles the author's code, and nothing else, into the text of one function. Runs none of it. */
export async function bundleAuthor(author: AuthorFiles): Promise<AuthorBundle> {
  try {
    // Only the first form takes a top-level await, and only the second takes sloppy code.
    const { kind, uses, isStrict, format } = await survey(author, "esm").catch((error) =>
      String(error).includes('"esm" output format') ? survey(author, "cjs") : Promise.reject(error),
    );
    const entry = kind === "typed" ? `import hook from "${ENTRY}"; __barbless.hook = hook;` : scriptEntry(author);
    const { outputFiles } = await build({
      ...options(author, format),
      stdin: { contents: entry },
      sourcemap: "external",
      // The bundler renames some classes. Putting names back costs each call of a script, so only one that looks does.
      keepNames: kind === "script" && readsClassNames(uses.syntax),
    });
    const [map, bundle] = outputFiles.map(({ text }) => text) as [string, string];
    const {
      code,
      map: finalMap,
      awaitsAtTop,
    } = await asFunction(uses.syntax.names.has("eval") ? withCheckedEval(bundle) : bundle, map, isStrict, kind);
    return {
      kind,
      uses,
      likelyHandlers: kind === "typed" ? likelyHandlers(uses.syntax) : [],
      awaitsAtTop,
      code,
      ...placesIn(finalMap, author.entryName),
    };
  } catch (error) {
    const { errors } = error as { errors?: Message[] };
    if (error instanceof SyntaxError)
      throw author.explain([{ text: `It can't be parsed: ${error.message}` } as Message]);
    throw errors ? author.explain(errors) : error;
  }
}

/** With children, the runtime says which script is to run. */
function scriptEntry({ children, entryName }: AuthorFiles): string {
  if (children.size === 0) return `import "${ENTRY}";`;
  const names = [...new Set([entryName, ...children])].sort();
  return `__barbless.scripts = {${names.map((name) => `${JSON.stringify(name)}: () => import(${JSON.stringify(CHILD + name)})`)}};`;
}

function options(author: AuthorFiles, format: Format) {
  return {
    bundle: true,
    write: false,
    outfile: "/bundle.js",
    absWorkingDir: "/",
    format,
    platform: "neutral",
    target: "es2024",
    supported: { "dynamic-import": false },
    tsconfigRaw: {},
    sourcesContent: false,
    legalComments: "none",
    logLevel: "silent",
    plugins: [author.plugin],
  } satisfies BuildOptions;
}

/** A first bundle, which is only read. */
async function survey(author: AuthorFiles, format: Format): Promise<Survey> {
  const { outputFiles, metafile } = await build({
    ...options(author, format),
    entryPoints: [ENTRY],
    metafile: true,
    define: MARKED_GLOBALS,
  });
  const output = Object.values(metafile.outputs)[0] as Metafile["outputs"][string];
  const isModule = metafile.inputs[`${AUTHOR}:${author.entryName}`]?.format === "esm";
  // The bundle is one function, so it can be strict only if all of its files are.
  const isStrict = Object.entries(metafile.inputs).every(
    ([path, { format }]) => format === "esm" || (isModule && !format) || author.saysUseStrict(nameInMap(path, AUTHOR)),
  );
  const imports = output.imports.map(({ path }) => path);
  const uses = usesOf(new Syntax(outputFiles[0]?.text ?? ""), imports, isStrict);
  const kind = kindOf(uses, isModule, output.exports.includes("default"), author);
  return { kind, uses, format, isStrict };
}

function kindOf(
  { modules, globals, syntax }: Uses,
  isModule: boolean,
  hasDefault: boolean,
  author: AuthorFiles,
): SourceKind {
  const usesNode = globals.has("process") || [...modules.keys()].some((name) => name !== SDK && !isInterface(name));
  const sdk = modules.get(SDK);
  const keys = likelyHandlers(syntax);
  const hasHandlers = keys.length > 0 && keys.every((key) => KINDS.includes(key));
  if (hasDefault) return sdk || (isModule && (!usesNode || hasHandlers)) ? "typed" : "script";
  // Run as a script, such a file would be a guard that never says anything.
  if (sdk && (sdk.has("defineHook") || !usesNode)) {
    throw new InputError(`${author.paths[0]} has no default export. Write: export default defineHook({ ... })`);
  }
  return "script";
}

function readsClassNames({ members }: Syntax): boolean {
  return members.some(({ owner, name }) => name === "name" && /^(constructor$|_?[A-Z])/.test(nameOf(owner)));
}

/** The keys of the default export, if it is written out as an object. */
function likelyHandlers(syntax: Syntax): string[] {
  const exported = syntax.nodes.find((node) => node.type === "ExportSpecifier" && isNamed(node.exported, "default"));
  let hook = exported?.type === "ExportSpecifier" ? syntax.valueOf(syntax.valueOf(exported.local)) : undefined;
  if (hook?.type === "CallExpression" && hook.arguments[0]) hook = syntax.valueOf(hook.arguments[0]);
  return hook?.type === "ObjectExpression" ? hook.properties.map(keyOf) : [];
}

async function asFunction(bundle: string, map: string, isStrict: boolean, kind: SourceKind) {
  const shifted = JSON.parse(map);
  shifted.mappings = `;${shifted.mappings}`;
  const comment = `//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(shifted)).toString("base64")}`;
  const wrap = (keyword: string) =>
    transform(`(${keyword}(__barbless, require) {${isStrict ? '"use strict";' : ""}\n${bundle}\n})\n${comment}`, {
      supported: WITHOUT_ASYNC,
      minifyWhitespace: true,
      minifyIdentifiers: kind === "typed" && bundle.length > MAX_READABLE_BYTES,
      sourcemap: "external",
      sourcesContent: false,
      logLevel: "silent",
    });
  // Only code that awaits at its top level fails to parse in a plain function.
  return wrap("function").then(
    (plain) => ({ ...plain, awaitsAtTop: false }),
    async () => ({ ...(await wrap("async function")), awaitsAtTop: true }),
  );
}

/** See `decodePlaces` in guest-sdk/runtime/program.ts. An installed package gets its file's name but no lines. */
function placesIn(map: string, entryName: string): { files: string[]; places: string } {
  const traced = new TraceMap(map);
  const names = traced.sources.map((source) => nameInMap(source ?? "", AUTHOR));
  const files = [...new Set([entryName, ...names.filter((name) => name !== undefined)])];
  const indexes = names.map((name) => files.indexOf(name as string));
  const steps: number[] = [];
  let last = [0, 0, 0, 0];
  for (const [row, segments] of decodedMappings(traced).entries()) {
    for (const [column, source = -1, sourceRow = 0] of segments) {
      const file = indexes[source] ?? -1;
      const line = file < 0 || files[file]?.includes("node_modules/") ? 0 : sourceRow + 1;
      if (file === last[2] && line === last[3]) continue;
      const place = [row + 1, column + 1, file, line];
      steps.push(...place.map((value, index) => value - (last[index] as number)));
      last = place;
    }
  }
  return { files, places: steps.map((step) => (step === 0 ? "" : step.toString(36))).join(",") };
}
