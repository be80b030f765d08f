// What a hook's scripts say that they will use. The review predicts from it, and the jail tells of what leaves no trace.

import { basename, join } from "node:path";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { parseShell } from "../../../patterns/shell/parse.js";
import { declaredIn, type Request } from "./packages/declared.js";

export interface Script {
  text: string;
  isShell: boolean;
}

export interface Needs {
  /** Every name in the scripts, be it a program's, a file's or none's. */
  words: Set<string>;
  /** Those in the scripts that an approval covers. Only they can have a program shown to the hook. */
  approvedWords: Set<string>;
  /** Those of the words that could name a secret. */
  secretWords: string[];
  variables: Set<string>;
  /** Paths from the home folder. */
  homeFiles: string[];
  /** Absolute paths, outside the folders of programs. */
  fixedPaths: string[];
  /** Names of files with no folder before them, which are looked for in the working folder. */
  bareNames: string[];
  /** Where the settings files that the scripts name would be. */
  settings: string[];
  readsTranscript: boolean;
  /** Scripts tell sessions apart by it. */
  usesParentId: boolean;
  usesGit: boolean;
  usesNetwork: boolean;
  /** As `git add` does. */
  changesRepository: boolean;
  writesFiles: boolean;
  packages: Request[];
}

/** As in `subprocess.run(["uv", "run", …])` and `execSync("npx tsc")`. */
const CALL =
  /\b(?:exec\w{0,8}|spawn\w{0,4}|run|call|check_\w{4,6}|Popen|system)\(\s{0,40}\[?\s{0,40}f?["'`]([^)]{1,400})/g;
/** A package manager's command, kept for later. A list with no option and no variable may be one of mere names. */
const KEPT_LIST = /\[\s{0,40}["'`]((?:uvx?|np[xm])["'`]\s{0,40},[^\]]{1,400})/g;
const HAS_ARGUMENT = /["'`]-|,\s{0,40}[\w.*]/;
const KEPT_LINE = /=>?\s{0,40}f?["'`]((?:uvx|npx|uv run) [^"'`\n]{1,400})/g;
const BARE_NAME = /(?<=[\s"'`<=])(?:\.\/)?([\w-]{0,99}\.[\w.-]{1,99}|[A-Z][a-z]{1,20}file)(?=[\s"'`;)]|$)/g;
const COMMENT = /^[ \t]*(?:#|\/\/|\/?\*[ *]).*/gm;
const VARIABLE = /(?:\$\{?|\benv\.|["'](?=\w{1,99}["']))([A-Z][A-Z\d_]*)\b/g;
/** Not where a type only declares the field. */
const TRANSCRIPT = /transcript_?path\b(?!\??: ?(?:string|str|Optional)\b)/i;
const REQUEST = /\b(?:fetch|urlopen|https?\.(?:get|request)|(?:requests|httpx)\.(?:get|post|put))\(/;
const WRITE = />> ?["$\w.]|\b(?:mkdir|makedirs|touch|(?:write|append)File|write_text)|, ?["'][wa]b?\+?["']\)/;
/** How scripts spell the home folder, and one more part of a path after it. */
const HOME =
  /\$\{?HOME\}?"?|(?<=[\s=]|expanduser\(["']|Path\(["'])~(?=\/)|\.home\(\)|homedir\(\)|env\.HOME(?: (?:\|\||\?\?) [^,)\n]{1,40}\)?)?|expanduser\(["']~["']\)|\(["']HOME["']\)|\[["']HOME["']\]/;
const PART = /\}?\/([\w.@-]+(?:\/[\w.@-]+)*)|\s{0,20}[,/+]\s{0,20}["']\/?([\w.@-]+(?:\/[\w.@-]+)*)["']/y;
const FIXED_PATH =
  /(?<=^|[\s"'`=(])\/(?:tmp|var|opt|srv|mnt|home|etc)(?:\/[\w@-][\w.@-]*|\/\.[\w-][\w.@-]*)+(?![\w$/{*])/g;
const MAX_PATHS = 50;
const MAX_USES = 500;

export function needsOf(scripts: Script[]): Needs {
  const codeOf = (some: Script[]): string => some.map(({ text }) => text.replace(COMMENT, "")).join("\n");
  const [code, otherCode] = [codeOf(scripts), codeOf(scripts.filter(({ isShell }) => !isShell))];
  const commands = scripts.flatMap(commandsIn);
  const words = new Set([...wordsIn(code), ...commands.map(([program = ""]) => program)]);
  return {
    words,
    approvedWords: words,
    secretWords: [...words].filter(isSecretPath),
    variables: new Set([...code.matchAll(VARIABLE)].map(([, name]) => name as string)),
    homeFiles: homeFilesIn(code),
    fixedPaths: [...new Set(code.match(FIXED_PATH))].slice(0, MAX_PATHS),
    bareNames: [...new Set([...code.matchAll(BARE_NAME)].map(([, name]) => name as string))],
    settings: [],
    readsTranscript: TRANSCRIPT.test(code),
    usesParentId: /\$\{?PPID\b|\bprocess\.ppid\b|\bgetppid\(/.test(code),
    usesGit: commands.some(([program]) => program === "git") || /["'`]git["'` ]/.test(otherCode),
    usesNetwork: commands.some(([program = ""]) => /^(?:curl|wget|gh|ssh)$/.test(program)) || REQUEST.test(otherCode),
    changesRepository: commands.some(
      ([program, ...args]) => program === "git" && args.slice(0, 3).some((arg) => /^(?:add|commit|push)$/.test(arg)),
    ),
    writesFiles: WRITE.test(code),
    packages: declaredIn(
      commands,
      scripts.map(({ text }) => text),
    ),
  };
}

export function wordsIn(text: string): string[] {
  return text.match(/[\w.+-]{1,255}/g) ?? [];
}

/** It follows a variable that was set to such a path, as in `DIR=$HOME/.a` and then `$DIR/b`. */
function homeFilesIn(code: string): string[] {
  const ahead: [spelling: string, parts: string[]][] = [[HOME.source, []]];
  const [found, followed] = [new Set<string>(), new Set<string>()];
  for (const [spelling, above] of ahead) {
    let uses = 0;
    for (const { index, 0: start } of code.matchAll(new RegExp(spelling, "g"))) {
      if (++uses > MAX_USES) break;
      const parts = [...above];
      PART.lastIndex = index + start.length;
      for (let part = PART.exec(code); part && parts.length < MAX_PATHS; part = PART.exec(code))
        parts.push(part[1] ?? part[2] ?? "");
      const name = /(\w+) ?= ?[^=\n]*$/.exec(code.slice(Math.max(0, index - 80), index))?.[1];
      if (name && !followed.has(name) && followed.size < MAX_PATHS / 2) {
        followed.add(name);
        ahead.push([`\\b${name}\\b(?:\\}?"(?=\\/))?`, parts]);
      }
      if (parts.length > above.length && found.size < MAX_PATHS) found.add(join(...parts));
    }
  }
  const all = [...found].filter((path) => !path.startsWith(".."));
  return all.filter((path) => !all.some((other) => other.startsWith(`${path}/`)));
}

function commandsIn({ text, isShell }: Script): string[][] {
  const inShell = (line: string): string[][] => {
    const read = parseShell(line);
    return (read.ok ? read.commands : read.partial).map(({ program, args }) => [program, ...args]);
  };
  const interpreter = /^#!(?:\S*\/env +(?:-S *)?)?(.*)/.exec(text)?.[1] ?? "";
  if (isShell) return [...inShell(interpreter), ...inShell(text)];
  const code = text.replace(COMMENT, "");
  const lists = [...code.matchAll(KEPT_LIST)].filter(([list]) => HAS_ARGUMENT.test(list));
  const calls = [...code.matchAll(CALL), ...lists, ...code.matchAll(KEPT_LINE)].map(([, call = ""]) => {
    const [program = "", ...args] = call.split(/[\s"'`,[\]]+/);
    return [basename(program), ...args];
  });
  return [...inShell(interpreter), ...calls];
}
