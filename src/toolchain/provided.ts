// What a hook may use without bringing it: the SDK, Node's modules, WIT interfaces and globals.
import { createRequire, isBuiltin } from "node:module";
import * as sdk from "../../guest-sdk/index.js";
import { WASI_VERSION, WIT_VERSION } from "../sandbox/load/outline.js";

export const SDK: string = "barbless/guest";

const INTERFACES =
  /^(barbless:hook\/(?:call|state|transcript|git|process|script)|wasi:(?:cli|clocks|filesystem|http|io|random)\/[a-z-]+)(?:@[\d.]+)?$/;

/** A part of the runtime: its file in guest-sdk/runtime, and the globals that its libraries expect. */
export interface Part {
  file: string;
  needs?: string[];
}

const from = (file: string, names: string, needs?: string[]): [string, Part][] =>
  names.split(" ").map((name) => [name, { file, needs }]);

/** Each file exports its globals by name. */
export const GLOBALS: ReadonlyMap<string, Part> = new Map([
  ...from("web/log-console", "console"),
  ...from("web/text-coding", "TextEncoder TextDecoder"),
  ...from("web/url", "URL URLSearchParams", ["TextEncoder", "TextDecoder"]),
  ...from("web/timers", "setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate"),
  ...from("web/performance", "performance"),
  ...from("web/structured-clone", "structuredClone"),
  ...from("web/abort", "AbortController AbortSignal"),
  ...from("web/atomics", "Atomics"),
  ...from("web/crypto", "crypto"),
  ...from("web/fetch", "fetch Headers Response"),
  ...from("web/intl", "Intl", ["Date"]),
  ...from("web/local-time", "Date"),
  ...from("node/buffer", "Buffer"),
  ...from("node/process", "process"),
]);

/** Globals of Node that the runtime lacks. Using one is reported. */
export const MISSING_GLOBALS: readonly string[] = [
  ...["WebAssembly", "WebSocket", "Request", "FormData", "Blob", "File", "Event", "EventTarget"],
  ...["ReadableStream", "WritableStream", "TransformStream", "MessageChannel", "BroadcastChannel"],
  ...["CustomEvent", "CompressionStream", "DecompressionStream", "TextDecoderStream", "TextEncoderStream"],
];

const node = (names: string, needs?: string[]): [string, Part][] =>
  names.split(" ").map((name) => [name, { file: `node/${name.replace(/[_/]/g, "-")}`, needs }]);

/** Each file's default export is the module. The rest of Node's modules load, and report any use. */
export const NODE_MODULES: ReadonlyMap<string, Part> = new Map([
  ...node("assert assert/strict buffer child_process console crypto events fs fs/promises http https module os path"),
  ...node("perf_hooks process readline stream/consumers string_decoder timers timers/promises tty url util"),
  ...node("querystring", ["URLSearchParams"]),
  ...node("stream stream/promises", ["process", "Buffer", "AbortController", "AbortSignal"]),
  ["path/posix", { file: "node/path" }],
  ["readline/promises", { file: "node/readline" }],
]);

/** The name under which the runtime provides an import, if it does. */
export function providedName(specifier: string): string | undefined {
  if (specifier === SDK) return SDK;
  if (isBuiltin(specifier)) return specifier.replace(/^node:/, "");
  const [, name] = INTERFACES.exec(specifier) ?? [];
  return name && `${name}@${name.startsWith("wasi:") ? WASI_VERSION : WIT_VERSION}`;
}

export function isInterface(name: string): boolean {
  return name.includes(":");
}

/** The named exports of the SDK, or of a module in the Node that runs the build. */
export function membersOf(name: string): string[] {
  const module = name === SDK ? sdk : createRequire(import.meta.url)(`node:${name}`);
  return Object.keys(module).filter((member) => /^[a-z]\w*$/i.test(member) && member !== "default");
}
