// The host runs one program at a time, to its end. The asynchronous forms do so in a later turn of the loop.
import { queueTask } from "../jobs.js";
import type { Ended } from "../run-program.js";
import { concatBytes } from "../utf8.js";
import { bytesOf, decoded } from "./buffer.js";
import { EventEmitter } from "./events.js";
import { writeSync } from "./fs-contents.js";
import { missing } from "./missing.js";
import { Sink, Source } from "./pipes.js";
import { type CommandOptions, runCommand } from "./run-command.js";
import { OUTPUTS, takeInput } from "./stdio.js";

interface Options extends CommandOptions {
  input?: unknown;
  encoding?: string;
  stdio?: unknown;
  timeout?: number;
}

type Callback = (error: Error | null, stdout: unknown, stderr: unknown) => void;
type Call = [file: string, args: string[], options: Options, callback?: Callback];

/** All after the first argument is optional, and known by its type. */
function callOf([file, ...rest]: unknown[], defaults: Options = {}): Call {
  const options = rest.find((value) => value && typeof value === "object" && !Array.isArray(value));
  const callback = rest.find((value) => typeof value === "function") as Callback | undefined;
  return [file as string, rest.find(Array.isArray) ?? [], { ...defaults, ...(options as Options) }, callback];
}

function stdioOf({ stdio }: Options, fd: number): unknown {
  const choice = (Array.isArray(stdio) ? stdio[fd] : stdio) ?? "pipe";
  return choice === "inherit" ? fd : ((choice as { fd?: number }).fd ?? choice);
}

/** An output that isn't piped goes where `stdio` says, and is null in the result. */
function run([file, args, options]: Call, input?: Uint8Array) {
  const startedAt = Date.now();
  const ended: Ended = runCommand(file, args, options, input ?? (stdioOf(options, 0) === 0 ? takeInput() : undefined));
  if (options.timeout && Date.now() - startedAt > options.timeout) missing("a way to end a child process early");
  const [stdout = null, stderr = null] = [ended.stdout, ended.stderr].map((bytes, index) => {
    const target = stdioOf(options, index + 1);
    if (typeof target === "number") writeSync(target, bytes);
    return target === "pipe" ? bytes : null;
  });
  return { status: ended.exitCode, stdout, stderr };
}

function spawnSync(...given: unknown[]) {
  return runSync(callOf(given));
}

function runSync(call: Call) {
  const { input, encoding } = call[2];
  try {
    const { status, ...piped } = run(call, input === undefined ? undefined : bytesOf(input));
    const [stdout, stderr] = [piped.stdout, piped.stderr].map((bytes) => bytes && decoded(bytes, encoding));
    return { status, signal: null, output: [null, stdout, stderr], pid: 1, stdout, stderr };
  } catch (error) {
    if (!(error instanceof Error && "spawnargs" in error)) throw error;
    error.message = error.message.replace("spawn", "spawnSync");
    return { error, status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
  }
}

function outputOrThrow(call: Call): unknown {
  const result = runSync(call);
  if (call[2].stdio === undefined && result.stderr) OUTPUTS[2].write(result.stderr);
  if (result.status === 0) return result.stdout;
  throw Object.assign(result.error ?? commandFailed(call, result.stderr?.length ? `\n${result.stderr}` : ""), result);
}

function commandFailed([file, args]: Call, said: string): Error {
  return new Error(`Command failed: ${[file, ...args].join(" ")}${said}`);
}

function start(call: Call) {
  const written: Uint8Array[] = [];
  let result: Partial<ReturnType<typeof run>> = {};
  const piped = <Stream>(fd: number, stream: Stream): Stream | null =>
    stdioOf(call[2], fd) === "pipe" ? stream : null;
  const child = Object.assign(new EventEmitter(), {
    ...{ pid: 1, exitCode: null as number | null, killed: false, ref() {}, unref() {} },
    kill: (): boolean => !("status" in result) && !missing("a way to end a child process early"),
    stdin: piped(0, new Sink((chunk) => written.push(bytesOf(chunk)))),
    stdout: piped(1, new Source(() => result.stdout ?? new Uint8Array())),
    stderr: piped(2, new Source(() => result.stderr ?? new Uint8Array())),
  });
  // Queued first, so that the program has run before its outputs are read.
  queueTask(() => {
    try {
      result = run(call, written.length > 0 ? concatBytes(written) : undefined);
      child.emit("spawn");
    } catch (error) {
      child.emit("error", error);
    }
    queueTask(() => {
      child.exitCode = result.status ?? -2;
      if (result.status !== undefined) child.emit("exit", child.exitCode, null);
      child.emit("close", child.exitCode, null);
    });
  });
  return child;
}

function buffered(defaults: Options) {
  const withCallback = (...given: unknown[]) => {
    const call = callOf(given, { encoding: "utf8", ...defaults });
    const [, , { encoding }, callback] = call;
    call[2].stdio = "pipe";
    const child = start(call);
    const outputs = [decoded(new Uint8Array(), encoding), decoded(new Uint8Array(), encoding)];
    for (const [index, stream] of [child.stdout, child.stderr].entries()) {
      if (encoding && encoding !== "buffer") stream?.setEncoding(encoding);
      stream?.on("data", (chunk: string) => (outputs[index] = chunk));
    }
    let failure: Error | null = null;
    child.on("error", (error) => (failure = error));
    return child.on("close", (code) => {
      if (code !== 0)
        failure ??= Object.assign(commandFailed(call, `\n${outputs[1]}`), { code, killed: false, signal: null });
      callback?.(failure, outputs[0], outputs[1]);
    });
  };
  const promised = (...given: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const settle: Callback = (error, stdout, stderr) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
      withCallback(...given, settle);
    });
  return Object.assign(withCallback, { [Symbol.for("nodejs.util.promisify.custom")]: promised });
}

export default {
  spawnSync,
  execSync: (...given: unknown[]) => outputOrThrow(callOf(given, { shell: true })),
  execFileSync: (...given: unknown[]) => outputOrThrow(callOf(given)),
  spawn: (...given: unknown[]) => start(callOf(given)),
  exec: buffered({ shell: true }),
  execFile: buffered({}),
};
