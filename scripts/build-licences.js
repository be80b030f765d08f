// The notices for all that dist/ holds of other people's work.
import { readdirSync, readFileSync } from "node:fs";
import { WASI_LICENCE } from "./build-jco.js";

const INTRODUCTION = `Barbless bundles parts of the works below. Each is under its own licence.

A hook that Barbless builds holds the JavaScript engine, and may hold parts of the works that are marked "in hooks".`;

/** No npm package carries the notices of what componentize-qjs compiles into its engine. */
const ENGINE = `The engine is QuickJS (https://github.com/quickjs-ng/quickjs), bound by rquickjs
(https://github.com/DelSkayn/rquickjs) and linked with wasi-libc (https://github.com/WebAssembly/wasi-libc).
Each is offered under the MIT licence. QuickJS's Unicode tables are under the Unicode License v3
(https://www.unicode.org/license.txt), copyright Unicode, Inc.

Copyright (c) Fabrice Bellard, Charlie Gordon, Ben Noordhuis and Saúl Ibarra Corretgé, for QuickJS,
and the authors of rquickjs and wasi-libc`;

/** `node_modules/a/node_modules/@b/c`, for any file in that package. */
export function packageFolderOf(path) {
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
}

/** Each list has the paths of bundled files. Throws if a package comes without its licence. */
export function notices({ inHost, inHooks }) {
  const foldersOf = (paths) => new Set(paths.map(packageFolderOf).filter((folder) => folder?.startsWith("node_")));
  const ofHooks = foldersOf([...inHooks, "node_modules/componentize-qjs"]);
  const packages = [...new Set([...foldersOf(inHost), ...ofHooks])].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    return [`${name} ${version}${ofHooks.has(folder) ? ", in hooks" : ""}`, licenceIn(folder)];
  });
  const mitTerms = /^Permission is hereby granted.*/ms.exec(readFileSync("LICENSE", "utf8"))[0];
  const sections = [
    ...packages,
    ["The JavaScript engine, in hooks", `${ENGINE}\n\n${mitTerms}`],
    ["The WIT of WASI", readFileSync(WASI_LICENCE, "utf8")],
  ].map(([title, text]) => `${"=".repeat(80)}\n${title}\n${"=".repeat(80)}\n\n${text.trim()}`);
  return `${[INTRODUCTION, ...sections].join("\n\n")}\n`;
}

/** A package keeps the licences of what it bundles itself beside that code. */
function licenceIn(folder) {
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => /(^|\/)(licen[cs]e|notice|copying)(-\w+)?(\.md|\.txt)?$/i.test(path))
    .filter((path) => !path.includes("node_modules/"))
    .sort();
  if (paths.length === 0) throw new Error(`${folder} is bundled, but has no licence file. Find its terms first.`);
  return [...new Set(paths.map((path) => readFileSync(`${folder}/${path}`, "utf8").trim()))].join("\n\n");
}
