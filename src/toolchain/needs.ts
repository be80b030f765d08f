import type { AnyNode, CallExpression } from "acorn";
import type { Grants } from "../event/grants.js";
import { programsRun } from "./programs-run.js";
import { isInterface, MISSING_GLOBALS, NODE_MODULES, SDK } from "./provided.js";
import type { Needs } from "./records.js";
import { isNamed, nameOf, type Syntax } from "./syntax.js";
import { readsTranscript, type Uses, usesFiles } from "./uses.js";

/** Variables that a script has without a grant, or that say nothing when they are unset. */
const GIVEN_VARIABLE = /^(HOME|TMPDIR|USERPROFILE|[A-Z]+_(PROJECT_DIR|PLUGIN_ROOT))$/;
const HOST = /(?:^|["'])https?:\/\/([a-z\d][a-z\d.-]*(?::\d+)?)/gi;
const READS = /^(readFile|exists|readdir|l?stat|access|createReadStream)(Sync)?$/;
const WRITES = /^(writeFile|appendFile|mkdir|rename|unlink|copyFile|createWriteStream)(Sync)?$/;
const OWN_FOLDERS = /^((homedir|tmpdir)\d*|HOME|TMPDIR)$|^\/tmp\b/;
const PROJECT_FOLDER = /^cwd$|PROJECT_DIR|^__here\d*$/;
const MISSING_FUNCTION = /^(watchFile|opendirSync|createServer|createCipheriv|createDecipheriv|createSign)$/;

/** What a script seems to need. This is advice for the user: it grants and forbids nothing. */
export function needsOf(uses: Uses, unresolved: ReadonlySet<string>): Needs {
  const { modules, globals, syntax } = uses;
  const called = [
    ...new Set(syntax.calls.filter((call) => !readsStdin(syntax, call)).map(({ callee }) => nameOf(callee))),
  ];
  const missing = [
    ...[...modules.keys()]
      .filter((name) => name !== SDK && !isInterface(name) && !NODE_MODULES.has(name))
      .map((name) => `node:${name}`),
    ...MISSING_GLOBALS.filter((name) => globals.has(name)),
    ...[...unresolved].map((name) => `the module ${name}`),
    ...(loadsUnknownModule(syntax) ? ["a module whose name it computes"] : []),
    ...called.filter((name) => MISSING_FUNCTION.test(name)),
  ];

  const programs = modules.has("child_process") ? programsRun(syntax) : undefined;
  const callsFs = (names: RegExp): boolean => usesFiles(uses) && called.some((name) => names.test(name));
  const keepsToItsOwn = syntax.hasName(OWN_FOLDERS) && !syntax.hasName(PROJECT_FOLDER);
  const usesNetwork = globals.has("fetch") || modules.has("http") || modules.has("https");
  const readsFiles = callsFs(READS) && (!keepsToItsOwn || syntax.hasName(/file_path/));
  const questions = programs?.questions ?? [];
  const lists = {
    read: readsFiles || questions.some(({ shows }) => shows !== "names") ? ["**"] : [],
    write: callsFs(WRITES) && !keepsToItsOwn ? ["**"] : [],
    env: [...new Set(variablesIn(syntax))].filter((name) => /^\w+$/.test(name) && !GIVEN_VARIABLE.test(name)),
    exec: programs?.grants ?? [],
    net: usesNetwork ? [...new Set(hostsIn(syntax))] : [],
  };
  const flags = {
    git: questions.length > 0,
    transcript: readsTranscript(uses),
    allow: syntax.strings.some((text) => /(^|["'])(allow|approve)(["']|$)/.test(text)),
    rewrite: syntax.hasName(/updatedInput/),
  };
  const grants: Partial<Grants> = Object.fromEntries([
    ...Object.entries(lists).filter(([, list]) => list.length > 0),
    ...Object.entries(flags).filter(([, isNeeded]) => isNeeded),
  ]);
  return { missing, grants, computesPrograms: programs?.computesSome ?? false };
}

function readsStdin(syntax: Syntax, { callee, arguments: [file] }: CallExpression): boolean {
  if (!file || !nameOf(callee).startsWith("readFile")) return false;
  const stream = file.type === "MemberExpression" && nameOf(file) === "fd" ? file.object : file;
  return /^(0|\/dev\/stdin)$/.test(syntax.spell(file)) || nameOf(stream).startsWith("stdin");
}

/** JSON is read when the script runs, so only code must have been found by the build. */
function loadsUnknownModule(syntax: Syntax): boolean {
  const hasNoChoices = ({ arguments: [choices] }: CallExpression): boolean =>
    choices?.type === "ObjectExpression" && choices.properties.length === 0;
  const loaders = new Set<AnyNode>(syntax.callsOf("__barbless", "among").filter(hasNoChoices));
  return syntax.calls.some((call) => loaders.has(call.callee) && !syntax.spell(call.arguments[0]).endsWith(".json"));
}

function variablesIn({ members }: Syntax): string[] {
  const isEnv = (node?: AnyNode): boolean =>
    node?.type === "MemberExpression" && isNamed(node.property, "env") && nameOf(node.object) === "process";
  return members.filter(({ owner }) => isEnv(owner)).map(({ name }) => name);
}

function hostsIn(syntax: Syntax): string[] {
  const inUrls = syntax.strings.flatMap((text) => Array.from(text.matchAll(HOST), ([, host]) => host as string));
  const inOptions = syntax.nodes.map((node) =>
    node.type === "Property" && /^host(name)?$/.test(nameOf(node.key)) ? syntax.spell(node.value) : "",
  );
  return [...inUrls, ...inOptions.filter((host) => /^[a-z\d][a-z\d.-]*$/i.test(host))];
}
