import { readFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { packageFile } from "../system/package-files.js";
import { type AuthorBundle, WITHOUT_ASYNC } from "./bundle-author.js";
import { polyfillsFor, temporaryNamesIn } from "./polyfills.js";
import { GLOBALS, isInterface, membersOf, NODE_MODULES, type Part, SDK } from "./provided.js";
import type { Bundle } from "./records.js";
import { usesFiles } from "./uses.js";

const GLOBAL = "global";
const SDK_FOLDER = packageFile("guest-sdk/");
const LIBRARIES = packageFile("dist/guest-libraries/");

const quote = JSON.stringify;
const runtimeFile = (name: string): string => quote(`${SDK_FOLDER}runtime/${name}.ts`);

/** Joins the author's code with the parts of the SDK and of Node that it uses, into one module for QuickJS. */
export async function bundleRuntime(author: AuthorBundle): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    stdin: { contents: entryFor(author), resolveDir: SDK_FOLDER },
    absWorkingDir: SDK_FOLDER,
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    platform: "browser",
    target: "es2024",
    supported: { ...WITHOUT_ASYNC, "template-literal": false },
    tsconfigRaw: {},
    alias: shippedLibraries(),
    define: {
      "BUILDER.platform": quote(process.platform),
      "BUILDER.arch": quote(process.arch),
      "BUILDER.node": quote(process.versions.node),
    },
    minify: true,
    legalComments: "none",
    logLevel: "silent",
    plugins: [insideWasm],
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));
  const interfaces = [...new Set(imports.filter(isInterface))].sort();
  return {
    kind: author.kind,
    javascript: outputFiles[0]?.text ?? "",
    interfaces,
    likelyHandlers: author.likelyHandlers,
  };
}

/** The file for each import of a library. What is installed around Barbless has no say in a hook. */
function shippedLibraries(): Record<string, string> {
  const imports: Record<string, string> = JSON.parse(readFileSync(`${LIBRARIES}imports.json`, "utf8"));
  return Object.fromEntries(Object.entries(imports).map(([name, path]) => [name, LIBRARIES + path]));
}

function entryFor({ kind, uses, code, files, places }: AuthorBundle): string {
  const { globals, missing, leftOut, patches } = polyfillsFor(kind, uses);
  const lines = [
    `import ${runtimeFile("prelude")};`,
    ...globals.map((name) => `import "${GLOBAL}:${name}";`),
    ...patches.map((name) => `import ${runtimeFile(name)};`),
    `import { withGaps, missingGlobals } from ${runtimeFile("node/missing")};`,
  ];
  if (missing.length > 0) lines.push(`missingGlobals(${quote(missing)}, ${quote(leftOut)});`);
  if (usesFiles(uses)) {
    const names = temporaryNamesIn(uses).map((pattern) => `new RegExp(${quote(pattern)})`);
    lines.push(`import { temporaryNames } from ${runtimeFile("node/own-folders")}; temporaryNames.push(${names});`);
  }
  if (kind === "script") {
    lines.push(`import process from ${runtimeFile("node/process")};`);
    lines.push(`withGaps("process", process, ${quote(membersOf("process").join(" "))});`);
  }

  const modules = [...uses.modules.keys()].sort().map((name, index) => {
    const [imports, value] = provide(name, uses.modules.get(name) as Set<string>, `module${index}`);
    lines.push(...imports);
    return `${quote(name)}: ${value}`;
  });
  const program = `{ ...${quote({ code, files, places })}, modules: { __proto__: null, ${modules.join(", ")} } }`;
  lines.push(
    kind === "typed"
      ? `import { typedHook } from ${runtimeFile("typed")}; export const handler = typedHook(${program});`
      : `import { script } from ${runtimeFile("script")}; export const run = script(${program});`,
  );
  return lines.join("\n");
}

/** The imports that a module takes, and the expression that then gives it. */
function provide(name: string, members: Set<string>, local: string): [imports: string[], value: string] {
  if (isInterface(name)) return [[`import ${local} from ${quote(name)};`], local];
  if (name === SDK) {
    const used = membersOf(SDK).filter((member) => members.has(member) || members.has("*"));
    const fields = used.map((member) => `${member}: ${local}.${member}`);
    return [[`import * as ${local} from ${quote(`${SDK_FOLDER}index.ts`)};`], `{ ${fields.join(", ")} }`];
  }
  const part = NODE_MODULES.get(name);
  const imports = part ? [`import ${local} from ${runtimeFile(part.file)};`] : [];
  return [imports, `withGaps(${quote(name)}, ${part ? local : "{}"}, ${quote(membersOf(name).join(" "))})`];
}

const insideWasm: Plugin = {
  name: "inside-wasm",
  setup(bundler) {
    const instead = (file: string) => ({ path: `${SDK_FOLDER}runtime/${file}.ts`, sideEffects: false });
    bundler.onResolve({ filter: /^(wasi|barbless):/ }, ({ path }) => ({ path, external: true, sideEffects: false }));
    bundler.onResolve({ filter: /^\.\/(host|utf8)\.js$/ }, ({ path, importer }) =>
      importer.startsWith(SDK_FOLDER) ? instead(path.replace(/^.*\/|\.js$/g, "")) : undefined,
    );
    bundler.onResolve({ filter: /^tr46$/ }, () => instead("web/host-name"));
    // Libraries get the runtime's own modules, in the form that `require` gives.
    bundler.onResolve({ filter: /^(process|buffer|string_decoder)\/?$/ }, ({ path }) => ({
      path: path.replace("/", "").replace("_", "-"),
      namespace: "commonjs",
    }));
    bundler.onLoad({ filter: /^/, namespace: "commonjs" }, ({ path }) => ({
      contents: `module.exports = require(${runtimeFile(`node/${path}`)}).default;`,
      resolveDir: SDK_FOLDER,
    }));

    bundler.onResolve({ filter: /^global:/ }, ({ path }) => ({
      path: path.slice(GLOBAL.length + 1),
      namespace: GLOBAL,
    }));
    bundler.onLoad({ filter: /^/, namespace: GLOBAL }, ({ path: name }) => {
      const { file, needs = [] } = GLOBALS.get(name) as Part;
      const install = `import { ${name} } from ${runtimeFile(file)}; globalThis.${name} = ${name};`;
      return {
        contents: [...needs.map((needed) => `import "${GLOBAL}:${needed}";`), install].join("\n"),
        resolveDir: SDK_FOLDER,
      };
    });
  },
};
