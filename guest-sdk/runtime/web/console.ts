import { format, inspect } from "./inspect.js";

type Print = (line: string) => void;

/** A console that hands each message, without its line end, to `out` or to `error`. */
export function createConsole(out: Print, error: Print): Record<string, (...args: never[]) => void> {
  let indent = "";
  const counts = new Map<string, number>();
  const starts = new Map<string, number>();
  const to =
    (print: Print) =>
    (...args: unknown[]): void =>
      print(indent ? format(...args).replace(/^/gm, indent) : format(...args));
  const log = to(out);
  const warn = to(error);
  const timeLog = (label = "default"): void => log(`${label}: ${Date.now() - (starts.get(label) ?? Date.now())}ms`);
  const group = (...label: unknown[]): void => {
    if (label.length > 0) log(...label);
    indent += "  ";
  };
  return {
    ...{ log, info: log, debug: log, table: log, warn, error: warn },
    ...{ group, groupCollapsed: group, timeLog, timeEnd: timeLog },
    groupEnd() {
      indent = indent.slice(2);
    },
    dir: (value: unknown, options?: object) => log(inspect(value, options)),
    trace: (...args: unknown[]) => warn(String(new Error(format(...args)).stack).replace("Error", "Trace")),
    assert(condition: unknown, ...args: unknown[]) {
      if (!condition) warn(args.length > 0 ? `Assertion failed: ${format(...args)}` : "Assertion failed");
    },
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void starts.set(label, Date.now()),
    clear() {},
  };
}
