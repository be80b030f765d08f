import call from "barbless:hook/call@1.1.0";
import wasiExit from "wasi:cli/exit@0.2.12";
import { perCall, sealCall } from "../call.js";
import { currentFolder, programArguments, workingFolder } from "../environment.js";
import { loop, queueTick } from "../jobs.js";
import { elapsed } from "../web/performance.js";
import { EventEmitter } from "./events.js";
import { missing } from "./missing.js";
import path from "./path.js";
import { flushOutput, stderr, stdin, stdout } from "./stdio.js";
import { env } from "./variables.js";

/** Of the Node that built the script. */
declare const BUILDER: { platform: string; arch: string; node: string };

/** How often code may catch an exit and go on before the host is asked to end it, which costs the instance. */
const MAX_CAUGHT_EXITS = 100;

/** The script's own file, which lies where its module does. */
export const entry = {
  name: "hook.js",
  /** Whether it is the code of `node -e`, which has no file. */
  isInline(): boolean {
    return this.name.startsWith("[eval]-");
  },
  folder(): string {
    const [module = ""] = programArguments();
    return module.slice(0, Math.max(0, module.lastIndexOf("/")));
  },
};

export const termination = {
  code: 0,
  hasBegun: false,
  caught: 0,
  signal: new Error("process.exit() was called, but a typed hook must return a verdict."),

  /** Settles the exit code. The code that runs afterwards, in a `catch` or a `finally`, can have no effect. */
  end(code?: unknown): void {
    if (code !== undefined) process.exitCode = code;
    if (!this.hasBegun) {
      this.hasBegun = true;
      try {
        process.emit("exit", Number(process.exitCode ?? 0));
      } catch (error) {
        if (!loop.stopped) stderr.write(`${(error as Error | undefined)?.stack}\n`);
      }
    }
    if (loop.stopped) return;
    this.code = Number(process.exitCode ?? 0) & 0xff;
    loop.stopped = true;
    sealCall(unwind);
  },
};

function unwind(): never {
  if (++termination.caught > MAX_CAUGHT_EXITS) {
    flushOutput();
    wasiExit.exitWithCode(termination.code);
  }
  throw termination.signal;
}

const perRun = perCall("process", () => ({ argv: undefined as string[] | undefined, pid: 0 }));

function hrtime([seconds = 0, nanoseconds = 0]: number[] = []): number[] {
  const passed = Number(elapsed()) - seconds * 1e9 - nanoseconds;
  return [Math.floor(passed / 1e9), passed % 1e9];
}

const members = {
  ...{ env, stdin, stdout, stderr, title: "node", argv0: "node", execPath: "node", execArgv: [] },
  ...{ platform: BUILDER.platform, arch: BUILDER.arch, version: `v${BUILDER.node}`, versions: { node: BUILDER.node } },
  release: { name: "node" },
  exitCode: undefined as unknown,
  hrtime: Object.assign(hrtime, { bigint: elapsed }),
  uptime: (): number => Number(elapsed()) / 1e9,
  cwd: currentFolder,
  umask: (): number => 0o022,
  getuid: (): number => missing("process.getuid") && -1,
  emitWarning: (warning: unknown): void => void stderr.write(`Warning: ${warning}\n`),
  nextTick: (callback: (...args: unknown[]) => void, ...args: unknown[]): void => queueTick(() => callback(...args)),
  memoryUsage: () => missing("process.memoryUsage") && { rss: 0, heapTotal: 0, heapUsed: 0, external: 0 },

  chdir(folder: string): void {
    workingFolder().path = path.resolve(folder);
  },

  exit(code?: unknown): never {
    termination.end(code);
    return unwind();
  },

  get argv(): string[] {
    perRun().argv ??= [
      "node",
      ...(entry.isInline() ? [] : [`${entry.folder()}/${entry.name}`]),
      ...programArguments().slice(1),
    ];
    return perRun().argv as string[];
  },

  set argv(words: string[]) {
    perRun().argv = words;
  },

  /** Scripts put it in the names of temporary files, so two runs must differ. */
  get pid(): number {
    perRun().pid ||= 2 + Math.floor(Math.random() * 4e6);
    return perRun().pid;
  },

  /** Scripts tell one agent's session from another's by it. */
  get ppid(): number {
    return 2 + Array.from<string>(call.session().id).reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) % 4e6, 0);
  },
};

export const process = Object.defineProperties(new EventEmitter(), {
  ...Object.getOwnPropertyDescriptors(members),
  [Symbol.toStringTag]: { value: "process" },
}) as InstanceType<typeof EventEmitter> & typeof members;

export default process;
