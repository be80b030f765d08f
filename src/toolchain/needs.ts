import type { Grants } from "../event/grants.js";
import type { Uses } from "./bundle-author.js";
import { programsRun } from "./programs-run.js";
import { isInterface, MISSING_GLOBALS, NODE_MODULES, SDK } from "./provided.js";
import type { Needs } from "./records.js";
import { Syntax, UNKNOWN } from "./syntax.js";

/** Variables that a script has without a grant, or that say nothing when they are unset. */
const GIVEN_VARIABLE = /^(HOME|TMPDIR|USERPROFILE|CLAUDE_(PROJECT_DIR|PLUGIN_ROOT))$/;
const VARIABLE = /\bprocess\.env(?:\.([A-Za-z_]\w*)|\["(\w+)"\])/g;
const HOST = /["'`]https?:\/\/([a-z\d][a-z\d.-]*(?::\d+)?)|\bhost(?:name)?: "([a-z\d][a-z\d.-]*)"/gi;
const READS =
  /\b(?:readFile(?:Sync)?\d*\((?!0\b|"\/dev\/stdin"|[\w.]*stdin)|(?:exists|readdir|l?stat|access|createReadStream)(?:Sync)?\d*\()/;
const WRITES = /\b(?:writeFile|appendFile|mkdir|rename|unlink|copyFile|createWriteStream)(?:Sync)?\d*\(/;
const OWN_FOLDERS = /\b(?:homedir|tmpdir)\d*\(|env\.(?:HOME|TMPDIR)\b|["`]\/tmp\b/;
const PROJECT_FOLDER = /\bcwd\b|PROJECT_DIR|__here\./;
const COMPUTED_IMPORT = /__barbless\.among\(\{\},(?![^;\n]*\.json)/;
const MISSING_FUNCTION =
  /\b(?:watchFile|opendirSync|createServer|createCipheriv|createDecipheriv|createSign)(?=\d*\()/g;

/** Reads what a script needs off its bundled text. This is advice for the user: it grants and forbids nothing. */
export function needsOf(uses: Uses, unresolved: ReadonlySet<string>): Needs {
  const { modules, globals, text } = uses;
  const all = (pattern: RegExp): string[] => [
    ...new Set(Array.from(text.matchAll(pattern), (match) => match[1] ?? match[2] ?? match[0])),
  ];
  const missing = [
    ...[...modules.keys()]
      .filter((name) => name !== SDK && !isInterface(name) && !NODE_MODULES.has(name))
      .map((name) => `node:${name}`),
    ...MISSING_GLOBALS.filter((name) => globals.has(name)),
    ...[...unresolved].map((name) => `the module ${name}`),
    ...(COMPUTED_IMPORT.test(text) ? ["a module whose name it computes"] : []),
    ...all(MISSING_FUNCTION),
  ];

  const programs = modules.has("child_process") ? programsRun(new Syntax(text)) : undefined;
  const keepsToItsOwn = OWN_FOLDERS.test(text) && !PROJECT_FOLDER.test(text);
  const usesNetwork = globals.has("fetch") || modules.has("http") || modules.has("https");
  const lists = {
    read: usesFiles(uses) && READS.test(text) && (!keepsToItsOwn || text.includes("file_path")) ? ["**"] : [],
    write: usesFiles(uses) && WRITES.test(text) && !keepsToItsOwn ? ["**"] : [],
    env: all(VARIABLE).filter((name) => !GIVEN_VARIABLE.test(name)),
    exec: programs?.grants ?? [],
    net: usesNetwork ? all(HOST) : [],
  };
  const flags = {
    transcript: readsTranscript(uses),
    allow: /["'`](?:allow|approve)["'`]/.test(text),
    rewrite: text.includes("updatedInput"),
  };
  const grants: Partial<Grants> = Object.fromEntries([
    ...Object.entries(lists).filter(([, list]) => list.length > 0),
    ...Object.entries(flags).filter(([, isNeeded]) => isNeeded),
  ]);
  return { missing, grants, computesPrograms: programs?.computesSome ?? false };
}

export function usesFiles({ modules }: Uses): boolean {
  return modules.has("fs") || modules.has("fs/promises");
}

export function readsTranscript(uses: Uses): boolean {
  return usesFiles(uses) && /\btranscript(_p|P)ath\b/.test(uses.text);
}

/** Patterns for the names that a script puts directly under /tmp, such as `count-${id}`. */
export function temporaryNamesIn({ text }: Uses): string[] {
  if (!text.includes("/tmp")) return [];
  const syntax = new Syntax(text);
  const names = syntax.nodes.map((node) => /^\/tmp\/+([^/]+)/.exec(syntax.spell(node))?.[1] ?? "");
  return [...new Set(names)]
    .filter((name) => /\w/.test(name))
    .map((name) => `^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(UNKNOWN, ".*")}$`);
}
