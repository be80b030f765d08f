import { type Choices, loaderAmong } from "./computed-imports.js";
import { type Evaluation, refuseAsyncText } from "./evaluated.js";

/** The author's code, as the build hands it to the runtime. */
export interface Program {
  /** The text of a function of a `Scope` and `require`, which runs the code. It may return a promise. */
  code: string;
  /** Relative to the entry's folder. The first is the entry. */
  files: string[];
  /** See `decodePlaces`. */
  places: string;
  /** By name: Node's modules, `barbless/guest` and WIT interfaces. */
  modules: Record<string, object>;
}

/** What the generated code refers to. */
export interface Scope extends Evaluation {
  /** A provided module, or one of its members. */
  use(name: string, member?: string): unknown;
  /** Where a file lies, from its name in `files`. */
  locate(name: string): { dirname: string; filename: string; meta: object; main?: object; parent?: object | null };
  /** Stands for a `require` or an `import` whose argument is computed. */
  among(choices: Choices, folder: string, isImport: boolean): (name: unknown) => unknown;
  /** Set in place of running the entry, if it may start Node on others: what runs each, by its name. */
  scripts?: Record<string, () => PromiseLike<void>>;
  /** A typed hook's default export. */
  hook?: unknown;
}

export type Run = (scope: Scope, require: (name: string) => unknown) => PromiseLike<void> | undefined;

interface CallSite {
  getFileName(): string | null;
  getFunctionName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
}

/** The name that QuickJS gives to evaluated code. */
const EVALUATED = "<input>";
const MAX_COLUMN = 2 ** 26;

/** Compiles the code without running it, and has every error's stack name the author's files and lines. */
export function compile({ code, files, places }: Program): Run {
  const placeOf = (site: CallSite): string | undefined => {
    if (site.getFileName() !== EVALUATED) return undefined;
    const [file, line] = findPlace(table, site.getLineNumber() * MAX_COLUMN + site.getColumnNumber());
    return files[file] && (line > 0 ? `${files[file]}:${line}` : files[file]);
  };
  const table = decodePlaces(places);
  Error.stackTraceLimit = 20;
  Error.prepareStackTrace = (error, sites) => {
    let stack = error.message ? `${error.name}: ${error.message}` : error.name;
    for (const site of sites as CallSite[]) {
      const place = placeOf(site);
      const name = site.getFunctionName();
      if (place) stack += name && !name.startsWith("<") ? `\n    at ${name} (${place})` : `\n    at ${place}`;
    }
    return stack;
  };
  Object.defineProperty(Error.prototype, "name", { get: () => "Error", set: rename });
  // An indirect eval, because CommonJS is not strict code, as all in a module would be.
  // biome-ignore lint/security/noGlobalEval: this is the hook's own code, inside Wasm.
  return globalThis.eval(code);
}

/** Node writes a stack when it is first read, so its first line has the name that a subclass's constructor has set. */
function rename(this: Error, name: string): void {
  if (this === Error.prototype) return;
  Object.defineProperty(this, "name", { value: name, writable: true, enumerable: true, configurable: true });
  if (this.stack?.startsWith?.("Error")) Reflect.set(this, "stack", name + this.stack.slice("Error".length));
}

export function scopeOf(
  { modules }: Program,
  locate: Scope["locate"],
  require: (name: string) => unknown,
  refusal: (feature: string) => Error,
): Scope {
  return {
    ...refuseAsyncText(refusal),
    locate,
    use: (name, member) => (member ? Reflect.get(modules[name] as object, member) : modules[name]),
    among: (choices, folder, isImport) => loaderAmong(choices, folder, isImport, require),
  };
}

/** The error in one line, with the nearest place in the author's own files. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `${typeof error === "object" ? JSON.stringify(error) : String(error)}`;
  const places = Array.from(String(error.stack).matchAll(/^ {4}at (?:.*? \((.*)\)|(.*))$/gm), (at) => at[1] ?? at[2]);
  const place = places.find((each) => !each?.includes("node_modules/")) ?? places[0];
  return `${error.name}${place ? ` at ${place}` : ""}: ${error.message}`;
}

/**
 * Four numbers for each stretch of generated code, in base 36: its line and column, then its file and line in the
 * source. Each is the difference from the stretch before. The result has three: position, file and line.
 */
function decodePlaces(places: string): Float64Array {
  const steps = places ? places.split(",").map((step) => Number.parseInt(step || "0", 36)) : [];
  const table = new Float64Array((steps.length / 4) * 3);
  let position = 0;
  let file = 0;
  let line = 0;
  for (let index = 0; index < steps.length; index += 4) {
    const [lines = 0, columns = 0, fileStep = 0, lineStep = 0] = steps.slice(index, index + 4);
    position += lines * MAX_COLUMN + columns;
    file += fileStep;
    line += lineStep;
    table.set([position, file, line], (index / 4) * 3);
  }
  return table;
}

function findPlace(table: Float64Array, position: number): [file: number, line: number] {
  let low = 0;
  let high = table.length / 3;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((table[middle * 3] as number) <= position) low = middle + 1;
    else high = middle;
  }
  return [table[low * 3 - 2] ?? -1, table[low * 3 - 1] ?? 0];
}
