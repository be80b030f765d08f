// The limits that `ulimit` has put on this process. Only Linux shows them without a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { attempt } from "./errors.js";

const NO_GUARD_PAGES = "--disable-wasm-trap-handler";
const PAGE_BYTES = 65_536;
const [MIN_PAGES, MAX_PAGES] = [4_096, 65_536];
/** How many Wasm memories the address space is divided among. */
const SHARES = 64;

const OUT_OF_MEMORY = /allocat|out of memory|ENOMEM|mmap|maximum memory size|unable to grow|SIGABRT|SIGTRAP/i;

/** Each limit's name in /proc, the option of `ulimit` with its unit, and how a failure at it reads. */
const LIMITS = [
  { name: "address space", option: "-v", unit: 1024, signs: OUT_OF_MEMORY },
  { name: "data size", option: "-d", unit: 1024, signs: OUT_OF_MEMORY },
  { name: "open files", option: "-n", unit: 1, signs: /EMFILE|too many open files/i },
  { name: "processes", option: "-u", unit: 1, signs: /EAGAIN|cannot fork|fork: retry/i },
  { name: "cpu time", option: "-t", unit: 1, signs: /SIGXCPU|SIGKILL|CPU time limit/i },
  { name: "file size", option: "-f", unit: 1024, signs: /SIGXFSZ|EFBIG|file size limit|file too large/i },
];

let table: string | undefined;

function limitOn(name: string): number | undefined {
  table ??= attempt(() => readFileSync("/proc/self/limits", "utf8")) ?? "";
  const soft = new RegExp(`^Max ${name} +(\\d+)`, "m").exec(table)?.[1];
  return soft === undefined ? undefined : Number(soft);
}

/** A sentence on the limit that may have caused a failure in these words, if one is set. */
export function limitBehind(failure: string): string | undefined {
  for (const { name, option, unit, signs } of LIMITS) {
    const value = signs.test(failure) ? limitOn(name) : undefined;
    if (value === undefined) continue;
    const orFlags = option === "-v" && needsRestart() ? `, or start Node with ${wasmFlags().join(" ")}` : "";
    return `The likely cause is the limit on ${name}, \`ulimit ${option} ${Math.floor(value / unit)}\`. Raise it${orFlags}.`;
  }
  return undefined;
}

/**
 * Node's flags for a process that runs Wasm. V8 reserves 10 GB of address space for each memory, so that it need check
 * no bounds. Where that space is limited, it must check them, and reserve only a share.
 */
export function wasmFlags(): string[] {
  const bytes = limitOn("address space");
  if (bytes === undefined) return [];
  const pages = Math.min(Math.max(Math.floor(bytes / SHARES / PAGE_BYTES), MIN_PAGES), MAX_PAGES);
  return [NO_GUARD_PAGES, `--wasm-max-mem-pages=${pages}`];
}

function needsRestart(): boolean {
  return wasmFlags().length > 0 && !process.execArgv.includes(NO_GUARD_PAGES);
}

/** V8 takes those flags only at its start. If they are missing, runs this program again with them, and ends as it does. */
export async function restartWithWasmFlags(): Promise<void> {
  if (!needsRestart()) return;
  const args = [...process.execArgv, ...wasmFlags(), ...process.argv.slice(1)];
  const child = spawn(process.execPath, args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, "exit");
  process.exit(code ?? 1);
}
