// Node's way to find a module. esbuild's own would obey tsconfig.json and `browser`, and read wherever they point.
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { exports as exportTargets, imports as importTargets, type Package } from "resolve.exports";
import * as z from "zod/mini";
import { attempt, InputError, messageOf } from "../system/errors.js";
import { outsideProject, type ProjectFiles } from "./project-files.js";

const ENDINGS = ["", ".js", ".ts", ".json", ".mjs", ".cjs", ".mts", ".cts"];
const MODULE_NAME = /\.([cm]?[jt]s|json)$/;

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const packageJson = z.object({
  name: z.catch(z.string(), ""),
  main: lenient(z.string()),
  module: lenient(z.string()),
  sideEffects: lenient(z.boolean()),
  exports: z.optional(z.unknown()),
  imports: z.optional(z.unknown()),
});
type PackageJson = z.output<typeof packageJson>;

export class Resolver {
  readonly #files: ProjectFiles;
  readonly #asNode: boolean;
  readonly #packages = new Map<string, PackageJson | undefined>();

  /** `asNode` takes from each package what Node would. Otherwise its portable ES modules, which bundle smaller. */
  constructor(files: ProjectFiles, asNode: boolean) {
    this.#files = files;
    this.#asNode = asNode;
  }

  /** The real path of the file that `specifier` means in `importer`. */
  resolve(specifier: string, importer: string, isRequire: boolean): string | undefined {
    const folder = dirname(importer);
    if (/^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier)) return this.#fileOrFolder(resolve(folder, specifier));
    if (!specifier.startsWith("#")) return this.#inPackages(specifier, folder, isRequire);

    const [root, manifest] = this.#packageAround(folder) ?? [];
    const target = manifest && this.#target(importTargets, manifest, specifier, isRequire);
    if (!root || !target) return undefined;
    return target.startsWith(".") ? this.#file(join(root, target)) : this.#inPackages(target, root, isRequire);
  }

  /** Relative specifiers for the modules that lie at `tail` from the importer's folder, or from one above it. */
  endingIn(tail: string, importer: string, isRequire: boolean): string[] {
    const paths = Array.from(this.foldersAbove(dirname(importer)), (folder) => join(folder, resolve(tail)));
    // A guess must not fail the build. Should the script ask for this file, that is reported then.
    return paths
      .map((path) => `./${relative(dirname(importer), path)}`)
      .filter((specifier) => MODULE_NAME.test(attempt(() => this.resolve(specifier, importer, isRequire)) ?? ""));
  }

  /** Whether an installed package says that its unused files can be left out. */
  isFreeOfSideEffects(file: string): boolean {
    return file.includes("/node_modules/") && this.#packageAround(dirname(file))?.[1].sideEffects === false;
  }

  #inPackages(specifier: string, from: string, isRequire: boolean): string | undefined {
    const [, name, rest = ""] = /^((?:@[^/]+\/)?[^/]+)(\/.*)?$/.exec(specifier) ?? [];
    if (!name) return undefined;
    for (const folder of this.foldersAbove(from)) {
      if (basename(folder) === "node_modules") continue;
      const root = join(folder, "node_modules", name);
      const manifest = this.#packageAt(root);
      if (manifest?.exports) {
        const target = this.#target(exportTargets, manifest, `.${rest}`, isRequire);
        return target && this.#file(join(root, target));
      }
      const found = this.#fileOrFolder(join(root, rest));
      if (found) return found;
    }
    return undefined;
  }

  #target(lookUp: typeof exportTargets | typeof importTargets, json: PackageJson, entry: string, isRequire: boolean) {
    const kind = isRequire ? "require" : "import";
    for (const conditions of this.#asNode ? [[kind, "node"]] : [[kind], [kind, "node"]]) {
      try {
        return (lookUp(json as Package, entry, { unsafe: true, conditions }) as string[] | undefined)?.[0];
      } catch {
        // Nothing is listed under these conditions.
      }
    }
    return undefined;
  }

  #fileOrFolder(path: string): string | undefined {
    const file = this.#file(path);
    if (file) return file;
    const { main, module } = this.#packageAt(path) ?? {};
    const entry = this.#asNode ? main : (module ?? main);
    const named = entry && (this.#file(join(path, entry)) ?? this.#file(join(path, entry, "index")));
    return named || this.#file(join(path, "index"));
  }

  #file(path: string): string | undefined {
    if (!this.#files.mayReach(path)) throw outsideProject(path);
    // TypeScript names a file by what it would compile to.
    const typed = path.replace(/\.([cm]?)js$/, ".$1ts");
    for (const candidate of new Set([path, typed, ...ENDINGS.map((ending) => path + ending)])) {
      const found = this.#files.mayReach(candidate) && this.#files.find(candidate);
      if (found) return found;
    }
    return undefined;
  }

  #packageAround(from: string): [folder: string, manifest: PackageJson] | undefined {
    for (const folder of this.foldersAbove(from)) {
      const manifest = this.#packageAt(folder);
      if (manifest) return [folder, manifest];
    }
    return undefined;
  }

  #packageAt(folder: string): PackageJson | undefined {
    if (!this.#packages.has(folder)) {
      const path = this.#files.mayReach(folder) && this.#files.find(join(folder, "package.json"));
      this.#packages.set(folder, path ? parsePackage(path, this.#files.read(path).text) : undefined);
    }
    return this.#packages.get(folder);
  }

  *foldersAbove(start: string): Iterable<string> {
    for (let folder = start; this.#files.mayReach(folder); folder = dirname(folder)) {
      yield folder;
      if (folder === dirname(folder)) return;
    }
  }
}

function parsePackage(path: string, text: string): PackageJson {
  try {
    return packageJson.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${messageOf(error)})` : "";
    throw new InputError(`${path} is not a JSON object${cause}. Correct it.`);
  }
}
