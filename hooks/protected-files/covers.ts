import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import { isInside } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import type { FileUse } from "../shared/file-uses.js";
import { isFromRoot, lastGlobThatFitsAny } from "../shared/globs.js";
import { settingsUnder } from "../shared/guard-files.js";
import type { Places } from "../shared/places.js";
import { baseName, choicesIn } from "../shared/words.js";
import type { BuiltIn } from "./built-in.js";

/** The folders of the home that hold a login among much else. */
const LOGIN_FOLDERS = new Set([...AGENT_FILES.hookSettings.map((path) => path.split("/", 1)[0]), ".docker"]);

/** A user's glob has the last word, so that it can make an exception to the built-in list. The path is absolute. */
export function covers(use: FileUse, globs: string[], builtIn: BuiltIn | undefined, places: Places): boolean {
  const { root, allowance } = places;
  return pathsMeant(use, globs, builtIn, places).some((meant) => {
    // Asking where the home is takes a while, and all that is guarded there has a hidden name.
    if (globs.length === 0 && !meant.includes("/.")) return builtIn?.has(meant, root);
    const spellings = places.spellingsOf(meant);
    const glob = lastGlobThatFitsAny(globs, spellings, root, allowance);
    return glob === undefined ? spellings.some((each) => builtIn?.has(each, root)) : !glob.startsWith("!");
  });
}

/** The path, the protected names that it may stand for as a shell's glob, and the protected paths that go with it. */
function pathsMeant(
  { path, use, how }: FileUse,
  globs: string[],
  builtIn: BuiltIn | undefined,
  places: Places,
): string[] {
  const { root, allowance } = places;
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const name = path.slice(folder.length, folder.length + 255).toLowerCase();
  // `*` alone would fit a name in every list, whether or not there is such a file.
  const pattern =
    (how === "filter" ? /^(?=.*[a-z]).*[*?[]/ : /^[^*].*[*?[]/).test(name) && name.replace(/\[[^\]]*\]/g, "?");
  const paths = [path];
  // Who reads a whole folder reads the login in it.
  const [, home, top] = (path.includes("/.") && /^(.*\/)(\.\w+)(?:\/\.?\*(?:\.json)?)?$/.exec(path.slice(-300))) || [];
  if (use === "read" && LOGIN_FOLDERS.has(top) && places.spellingsOf(`${home}${top}`).includes(`/~/${top}`))
    paths.push(`${home}${top}/credentials.json`);
  if (!pattern && use !== "remove") return paths;
  const own = globs.filter((glob) => glob[0] !== "!");
  allowance.spendOnMatching(own.length * 8);
  if (use === "remove") {
    const below = [...(builtIn?.atTop ?? []), ...own.filter(isFromRoot).map(exampleOf)];
    const settings = settingsUnder(path);
    if (settings) paths.push(settings);
    const removed = path.startsWith(`${root}/`) ? [path] : places.spellingsOf(path);
    paths.push(...below.map((each) => `${root}/${each}`).filter((each) => removed.some((it) => isInside(it, each))));
  }
  for (const candidate of pattern ? [...(builtIn?.typical ?? []), ...own.flatMap(namesOf)] : []) {
    allowance.spendOnMatching(2 + name.length / 2);
    if (!fitsWildcard(pattern as string, candidate)) continue;
    allowance.spend(folder.length);
    paths.push(folder + candidate);
  }
  return paths;
}

function exampleOf(glob: string): string {
  return glob.replace(/^\.\/|\/$/g, "").replaceAll("*", "x");
}

function namesOf(glob: string): string[] {
  return choicesIn(exampleOf(glob).toLowerCase()).map(baseName);
}
