import { dirname, relative, resolve } from "node:path";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { Message, OnLoadArgs, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin } from "esbuild";
import { sha256 } from "../system/digest.js";
import { InputError, messageOf } from "../system/errors.js";
import { plainLine } from "../system/plain-text.js";
import { type Adapted, adaptSource, nameInMap } from "./adapt-source.js";
import { Guesses, type Wanted } from "./guesses.js";
import type { ProjectFiles } from "./project-files.js";
import { isInterface, membersOf, providedName, SDK } from "./provided.js";
import type { ScriptStart } from "./records.js";
import { Resolver } from "./resolve.js";

export const ENTRY: string = "barbless:entry";
/** Before a name, stands for that file as `ENTRY` does for the entry. */
export const CHILD: string = "barbless:child:";
export const AUTHOR: string = "author";
const PROVIDED = "provided";
const MAX_ERRORS = 5;

/**
 * The author's files as esbuild sees them: by paths relative to the entry's folder, in a namespace of their own. This
 * answers every import and gives no file a folder, so esbuild itself reads nothing.
 */
export class AuthorFiles {
  readonly entryName: string;
  /** Imports that were left to fail when they run, as they would in Node. */
  readonly unresolved = new Set<string>();
  /** The names of the scripts that it may start Node on. */
  readonly children = new Set<string>();
  readonly guesses: Guesses;
  readonly #start?: ScriptStart;
  readonly #files: ProjectFiles;
  readonly #folder: string;
  readonly #resolver: Resolver;
  readonly #loaded = new Map<string, Adapted>();
  /** For each file, what each of its imports came to. */
  readonly #links = new Map<string, Set<string>>();

  constructor(files: ProjectFiles, entry: string, start?: ScriptStart, isFit: (guess: string) => boolean = () => true) {
    this.#files = files;
    this.#start = start;
    this.#folder = dirname(entry);
    this.entryName = relative(this.#folder, entry);
    this.#resolver = new Resolver(files, !files.read(entry).text.includes(SDK));
    this.guesses = new Guesses(files, this.#resolver, start, isFit);
  }

  readonly plugin: Plugin = {
    name: "author-files",
    setup: (build) => {
      build.onResolve({ filter: /^/ }, (request) => answering(() => this.#resolve(request)));
      build.onLoad({ filter: /^/, namespace: AUTHOR }, (request) => answering(() => this.#load(request)));
      build.onLoad({ filter: /^/, namespace: PROVIDED }, ({ path }) => ({ contents: providedModule(path) }));
    },
  };

  /** Real paths, the entry's first. */
  get paths(): string[] {
    return this.#names.map((name) => resolve(this.#folder, name));
  }

  /** Covers each file's bytes, its place beside the entry, and where its imports lead. */
  get digest(): string {
    const files = this.#names.map((name) => [
      name,
      this.#files.read(resolve(this.#folder, name)).digest,
      [...(this.#links.get(name) ?? [])].sort(),
    ]);
    return sha256(JSON.stringify(files));
  }

  /** Whether a file opts in to strict mode, or is no code. */
  saysUseStrict(name: string | undefined): boolean {
    const file = this.#loaded.get(name ?? "");
    return !file || file.loader === "json" || /^(["'])use strict\1/m.test(file.contents);
  }

  /** esbuild's errors, each with the author's file and line. */
  explain(errors: readonly Message[]): InputError {
    const lines = errors.slice(0, MAX_ERRORS).map(({ location, text }) => {
      const name = nameInMap(location?.file ?? "", AUTHOR);
      const sentence = plainLine(text.replaceAll(`${PROVIDED}:`, "").replaceAll(`${AUTHOR}:`, ""), 400);
      if (!location || name === undefined) return `${resolve(this.#folder, this.entryName)}: ${sentence}`;
      const map = this.#loaded.get(name)?.map;
      const { line, column } = map ? originalPositionFor(new TraceMap(map), location) : location;
      return `${resolve(this.#folder, name)}:${line ?? 1}:${(column ?? 0) + 1}: ${sentence}`;
    });
    return new InputError(lines.join("\n"));
  }

  get #names(): string[] {
    return [this.entryName, ...[...this.#loaded.keys()].filter((name) => name !== this.entryName).sort()];
  }

  #resolve({ path: specifier, importer, namespace, kind }: OnResolveArgs): OnResolveResult {
    if (namespace !== AUTHOR)
      return { path: specifier.startsWith(CHILD) ? specifier.slice(CHILD.length) : this.entryName, namespace: AUTHOR };
    const isStatic = kind === "import-statement";
    const name = providedName(specifier);
    if (name && isStatic) return { path: name, namespace: PROVIDED, sideEffects: false };
    if (name) return { path: specifier.startsWith("node:") ? specifier : name, external: true };
    if (kind === "require-resolve") return { path: specifier, external: true };

    const file = this.#resolver.resolve(specifier, resolve(this.#folder, importer), kind === "require-call");
    if (file?.endsWith(".node")) throw new InputError(`"${specifier}" is a native addon, which can't run in Wasm.`);
    if (!file && isStatic) throw new InputError(`"${specifier}" can't be found. Correct the path, or install it.`);
    if (!file) {
      this.unresolved.add(specifier);
      return { path: specifier, external: true };
    }
    const path = relative(this.#folder, file);
    this.#links.set(importer, (this.#links.get(importer) ?? new Set<string>()).add(`${kind} ${specifier} ${path}`));
    return { path, namespace: AUTHOR, sideEffects: !this.#resolver.isFreeOfSideEffects(file) };
  }

  async #load({ path: name, with: attributes }: OnLoadArgs): Promise<OnLoadResult> {
    const { text } = this.#files.read(resolve(this.#folder, name));
    if (attributes.type === "text") {
      if (!this.#loaded.has(name)) this.#loaded.set(name, { contents: text, loader: "js" });
      return { contents: text, loader: "text" };
    }
    const importer = resolve(this.#folder, name);
    const guess = (wanted: Wanted): string[] => this.guesses.for(wanted, importer);
    const guessChild = (wanted: Wanted): string[] =>
      guess(wanted).filter((specifier) => {
        const file = this.#resolver.resolve(specifier, importer, false);
        return file && !file.endsWith(".json") && this.children.add(relative(this.#folder, file));
      });
    const adapted = await adaptSource(text, {
      name,
      // Under `node -e`, no module is the main one.
      isEntry: name === this.entryName && this.#start?.inline === undefined,
      // Its own name is among its strings.
      guess: (wanted) => guess(wanted).filter((specifier) => resolve(dirname(importer), specifier) !== importer),
      guessChild: this.#start?.withChildren && !importer.includes("/node_modules/") ? guessChild : undefined,
    });
    this.#loaded.set(name, adapted);
    return { contents: adapted.contents, loader: adapted.loader };
  }
}

/** Only the members that are used stay in the bundle, and the runtime is then made of just those. */
function providedModule(name: string): string {
  const whole = `__barbless.use(${JSON.stringify(name)})`;
  if (isInterface(name)) return `module.exports = ${whole};`;
  const members = membersOf(name).map(
    (member) => `export var ${member} = /* @__PURE__ */ __barbless.use(${JSON.stringify(name)}, "${member}");`,
  );
  return [name === SDK ? "" : `export default /* @__PURE__ */ ${whole};`, ...members].join("\n");
}

async function answering<Result>(work: () => Result | Promise<Result>): Promise<Result | { errors: Message[] }> {
  try {
    return await work();
  } catch (error) {
    const { errors = [{ text: messageOf(error) }] } = error as { errors?: Message[] };
    return { errors: errors as Message[] };
  }
}
