// What a hook's scripts say that they will use. The review predicts from it, and the jail tells of what leaves no trace.

import { basename } from "node:path";
import { parseShell } from "../../../patterns/shell/parse.js";
import { declaredIn, type Request } from "./packages/declared.js";

export interface Script {
  text: string;
  isShell: boolean;
}

export interface Needs {
  /** Every name in the scripts, be it a program's, a file's or none's. */
  words: Set<string>;
  /** The programs that they start, each with its arguments. */
  commands: string[][];
  packages: Request[];
}

/** As in `subprocess.run(["uv", "run", …])` and `execSync("npx tsc")`. */
const CALL =
  /\b(?:exec\w{0,8}|spawn\w{0,4}|run|call|check_\w{4,6}|Popen|system)\(\s{0,40}\[?\s{0,40}f?["'`]([^)]{1,400})/g;
const COMMENT = /^[ \t]*(?:#|\/\/|\/?\*[ *]).*/gm;

export function needsOf(scripts: Script[]): Needs {
  const code = scripts.map(({ text }) => text.replace(COMMENT, "")).join("\n");
  const commands = scripts.flatMap(commandsIn);
  return {
    words: new Set([...(code.match(/[\w.+-]+/g) ?? []), ...commands.map(([program = ""]) => program)]),
    commands,
    packages: declaredIn(
      commands,
      scripts.map(({ text }) => text),
    ),
  };
}

function commandsIn({ text, isShell }: Script): string[][] {
  const inShell = (line: string): string[][] => {
    const read = parseShell(line);
    return (read.ok ? read.commands : read.partial).map(({ program, args }) => [program, ...args]);
  };
  const interpreter = /^#!(?:\S*\/env +(?:-S *)?)?(.*)/.exec(text)?.[1] ?? "";
  if (isShell) return [...inShell(interpreter), ...inShell(text)];
  const calls = [...text.replace(COMMENT, "").matchAll(CALL)].map(([, call = ""]) => {
    const [program = "", ...args] = call.split(/[\s"'`,[\]]+/);
    return [basename(program), ...args];
  });
  return [...inShell(interpreter), ...calls];
}
