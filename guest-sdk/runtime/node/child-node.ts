// A script that starts Node on another script. The build has taken that one along, and it runs in this instance, with
// modules, variables, streams and an event loop of its own.
import { sealCall } from "../call.js";
import { variables, workingFolder } from "../environment.js";
import { inOwnLoop } from "../jobs.js";
import type { Ended } from "../run-program.js";
import path from "./path.js";
import { entry, process, termination } from "./process.js";
import { newStdin, withOwnStreams } from "./stdio.js";

/** Options that don't change what a script means. */
const HARMLESS = /^--(no-warnings|no-deprecation|enable-source-maps|max-old-space-size=\d+)$/;

/** script.ts fills this. */
export const children = {
  /** By their names beside the entry. */
  names: [] as string[],
  run(): void {},
};

/** `undefined` unless the program is Node, and its script was built in. */
export function runNode(
  program: string,
  args: string[],
  stdin: Uint8Array | undefined,
  cwd: string,
  env: object,
): Ended | undefined {
  if (program !== "node" || children.names.length === 0) return undefined;
  const [script = "", ...rest] = args.slice(args.findIndex((arg) => !HARMLESS.test(arg)));
  const file = path.resolve(cwd, script);
  const name = children.names.find((each) => [file, `${file}.js`].includes(path.resolve(entry.folder(), each)));
  if (name === undefined) return undefined;

  const given = Object.entries(env).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const outerVariables = { ...variables() };
  const listeners = { _events: Object.create(null), _eventsCount: 0 };
  const restore = [
    replace(entry, { name }),
    replace(workingFolder(), { path: cwd }),
    replace(termination, { code: 0, hasBegun: false, caught: 0 }),
    replace(process, { ...listeners, exitCode: undefined, stdin: newStdin(), argv: ["node", file, ...rest] }),
  ];
  setVariables(Object.fromEntries(given));
  try {
    const output = withOwnStreams(stdin ?? new Uint8Array(), () => inOwnLoop(children.run));
    return { exitCode: termination.code, ...output };
  } finally {
    sealCall(undefined);
    setVariables(outerVariables);
    for (const undo of restore) undo();
  }
}

/** Returns what undoes it. */
function replace(target: object, values: object): () => void {
  const before = Object.fromEntries(Object.keys(values).map((key) => [key, Reflect.get(target, key)]));
  Object.assign(target, values);
  return () => void Object.assign(target, before);
}

function setVariables(values: Record<string, string>): void {
  for (const name of Object.keys(variables())) delete variables()[name];
  Object.assign(variables(), values);
}
