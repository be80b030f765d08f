import { fileURLToPath } from "./node/file-url.js";

/** By specifier: the modules that the build took along because a computed path may mean them. */
export type Choices = Record<string, () => unknown>;

const ENDINGS = ["", ".js", ".ts", "/index.js", "/index.ts"];

/** The `require` or `import` of one place in a file that lies in `folder`. */
export function loaderAmong(choices: Choices, folder: string, isImport: boolean, require: (name: string) => unknown) {
  const placed = (name: string): string => (/^[./]/.test(name) ? normalized(name, folder) : name);
  const load = (given: unknown): unknown => {
    const name = placed(`${given}`.startsWith("file:") ? fileURLToPath(given) : `${given}`);
    const byPlace = new Map(Object.entries(choices).map(([specifier, choice]) => [placed(specifier), choice]));
    const choice = ENDINGS.map((ending) => byPlace.get(name + ending)).find(Boolean);
    if (choice) return choice();
    const module = require(name);
    return isImport ? { ...(module as object), default: module } : module;
  };
  return isImport ? (given: unknown) => new Promise((resolve) => resolve(load(given))) : load;
}

/** `path.resolve`, for hooks that don't carry all of `path`. */
export function normalized(name: string, folder: string): string {
  const parts: string[] = [];
  for (const part of (name.startsWith("/") ? name : `${folder}/${name}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}
