import { lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { holdsSecrets, isAboveSecrets, keptIn } from "../../patterns/guarded-paths.js";
import { isInside } from "../../patterns/paths.js";
import { destinationOf, MAX_LINKS_IN_A_PATH } from "./destination.js";
import { attempt } from "./errors.js";
import { isFolder } from "./file-kind.js";
import { checkoutOf, isBare } from "./git-folders.js";
import { isInPackages, type Steps, type Walk } from "./workspace-walk.js";

/** A path with more is taken for a secret unexamined, so that no heap of links can make the search slow. */
const MAX_NAMES = 100;

/**
 * The other names that make a file a secret: with `.env` a link to `env/local`, both are one. Paths are relative to the
 * workspace, and have no link on the way.
 */
export class SecretAliases {
  /** For each file or folder, the links to it that could give it, or something in it, a secret's name. */
  readonly links = new Map<string, string[]>();
  /** The secrets that the walk took for plain files and folders, since it follows no link. */
  readonly files: string[] = [];
  readonly folders: string[] = [];
  /** The names of the secret files that have several hard links, by device and inode. */
  readonly inodes = new Map<string, string>();
  readonly #root: string;

  private constructor(root: string) {
    this.#root = root;
  }

  static *find(root: string, walk: Walk): Steps<SecretAliases> {
    const aliases = new SecretAliases(root);
    yield* aliases.#followLinks(walk);
    yield* aliases.#findFiles(walk);
    return aliases;
  }

  /** The path's secret names, but for the path itself. */
  of(path: string, isFolder: boolean = false): string[] {
    const names = this.#namesOf(path);
    if (names.length > MAX_NAMES) return names;
    const secret = names.filter((name) => holdsSecrets(isFolder ? `${name}/` : name));
    const twin = this.inodes.size > 0 && !isFolder && this.inodes.get(this.#sharedInodeOf(path) ?? "");
    return twin && twin !== path ? [...secret, twin] : secret;
  }

  /** The files that lie directly in a folder. */
  filesIn(folder: string): string[] {
    const entries = attempt(() => readdirSync(join(this.#root, folder), { withFileTypes: true })) ?? [];
    return entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
  }

  *#followLinks({ links, gits }: Walk): Steps<void> {
    if (isBare(this.#root)) this.#add(".git", this.#root, false);
    for (const name of gits) {
      const store = checkoutOf(join(this.#root, name))?.store;
      // One name is enough for a workspace that is its worktrees' store. Many would make a secret of all in it.
      if (store !== this.#root || !this.links.has("")) this.#add(name, store, holdsSecrets(name));
      yield 0;
    }
    // A link in a folder that another leads to has a second name, so each round may bring more.
    let waiting = links;
    for (let round = 0, before = -1; round < MAX_LINKS_IN_A_PATH && waiting.length !== before; round++) {
      before = waiting.length;
      const passedOver: string[] = [];
      for (const link of waiting) {
        const path = join(this.#root, link);
        const isSecret = holdsSecrets(link) || this.of(link).length > 0;
        const matters = isSecret || ([link, ...this.#namesOf(link)].some(isAboveSecrets) && isFolder(path));
        if (matters) this.#add(link, destinationOf(path), isSecret);
        else passedOver.push(link);
        yield 0;
      }
      waiting = passedOver;
    }
  }

  /** The workspace itself may hold a secret, but is never one: of a secret folder's files, only the known ones count. */
  #add(link: string, real: string | undefined, isSecret: boolean): void {
    if (!real || !isInside(this.#root, real)) return;
    const target = relative(this.#root, real);
    if (target === link) return;
    if (target === "" && isSecret) {
      for (const name of new Set([link, ...this.#namesOf(link)].flatMap(keptIn))) {
        const kept = destinationOf(join(this.#root, name));
        if (kept !== real) this.#add(`${link}/${name}`, kept, true);
      }
      return;
    }
    const others = this.links.get(target);
    if (others) others.push(link);
    else this.links.set(target, [link]);
  }

  *#findFiles(walk: Walk): Steps<void> {
    for (const target of this.links.keys()) {
      // A target that is gone may still be staged, but has nothing to cover.
      const stats = this.#statOf(target);
      if (!stats || stats.isSymbolicLink()) continue;
      const isFolder = stats.isDirectory();
      if (this.of(target, isFolder).length > 0) this[isFolder ? "folders" : "files"].push(target);
      else if (isFolder) for (const file of this.filesIn(target)) if (this.of(file).length > 0) this.files.push(file);
      yield 0;
    }
    for (const folder of this.links.size > 0 ? walk.folders : []) {
      const isSecret = this.of(folder, true).length > 0;
      if (!isSecret && !this.#namesOf(folder).some(isAboveSecrets)) continue;
      if (isSecret && this.of(dirname(folder), true).length === 0 && !this.links.has(folder)) this.folders.push(folder);
      for (const file of this.filesIn(folder)) if (isSecret || this.of(file).length > 0) this.files.push(file);
      yield 0;
    }
    for (const file of [walk.secretFiles, this.files].flat()) {
      // pnpm, Bun and uv link each file that they install, a package's certificates too.
      const inode = !isInPackages(file) && this.#sharedInodeOf(file);
      if (inode && !this.inodes.has(inode)) this.inodes.set(inode, this.of(file)[0] ?? file);
      yield 0;
    }
  }

  /**
   * A name takes each link once, so links that go in circles end. Of the dot links to one folder it takes only one, or a
   * few such as `.agents -> .` would make names without number: a secret's path has only its first folder so named.
   */
  #namesOf(path: string): string[] {
    if (this.links.size === 0 || path === "") return [];
    const found = [{ name: path, taken: [] as string[] }];
    const others: string[] = [];
    for (const { name, taken } of found) {
      for (let end = name.length; ; end = Math.max(name.lastIndexOf("/", end - 1), 0)) {
        const target = name.slice(0, end);
        // A link to the workspace adds nothing to a name that is a secret's, but a way for a grant to reach it.
        if (end === 0 && this.links.has("") && holdsSecrets(`${name}/`)) break;
        for (const link of this.links.get(target) ?? []) {
          const step = basename(link).startsWith(".") ? `${target}/` : link;
          if (taken.includes(step)) continue;
          const other = end === 0 ? `${link}/${name}` : link + name.slice(end);
          if (others.push(other) > MAX_NAMES) return others;
          found.push({ name: other, taken: [...taken, step] });
        }
        if (end === 0) break;
      }
    }
    return others;
  }

  #sharedInodeOf(path: string): string | undefined {
    const stats = this.#statOf(path);
    return stats?.isFile() && stats.nlink > 1 && stats.size > 0 ? `${stats.dev}:${stats.ino}` : undefined;
  }

  #statOf(path: string): Stats | undefined {
    return attempt(() => lstatSync(join(this.#root, path)));
  }
}
