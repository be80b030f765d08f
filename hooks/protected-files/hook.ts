import { defineHook, type Tool } from "barbless/guest";
import { isInside } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, unreadable } from "../shared/commands.js";
import { choice, flag, guard, list } from "../shared/config.js";
import { type FileUse, fileUses } from "../shared/file-uses.js";
import { isFromRoot, isGlob, lastGlobThatFits } from "../shared/globs.js";
import { brief, Objections } from "../shared/objections.js";
import { Places } from "../shared/places.js";
import { type BuiltIn, READ_ONLY, SECRET } from "./built-in.js";

const FIELDS = {
  secret: list("secrets/", [], isGlob),
  readOnly: list("migrations/*.sql", [], isGlob),
  defaults: flag(true),
  decision: choice("deny", "ask"),
};

export default defineHook({
  preToolUse: ({ tool, session, config }) =>
    guard(FIELDS, config, ({ secret, readOnly, defaults, decision }) => {
      const objections = new Objections();
      const allowance = new Allowance();
      const places = new Places(session, allowance);

      const check = ({ path: written, use }: FileUse, directory?: string): void => {
        // Whatever folder a variable holds, `$DIR/.env` is a `.env`.
        const path = places.resolve(written, directory) ?? (places.resolve(`/unknown/${written}`) as string);
        if (covers(path, use, secret, defaults ? SECRET : undefined, places)) {
          objections.add(
            decision,
            `${brief(written)} holds secrets, and is not to be read or changed. Ask the user for what you need.`,
          );
        } else if (use !== "read" && covers(path, use, readOnly, defaults ? READ_ONLY : undefined, places)) {
          objections.add(
            decision,
            `${brief(written)} is protected from changes. Use the tool that owns it, or ask the user.`,
          );
        }
      };

      const problem =
        tool.kind === "shell"
          ? forEachCommand(tool.command, allowance, (command) => {
              for (const use of fileUses(command)) check(use, command.directory);
            })
          : !allowance.covers(() => {
              for (const use of usesOf(tool)) check(use);
            }) && "it has too many paths";
      if (problem) objections.add("ask", unreadable("protected-files", problem));
      return objections.verdict;
    }),
});

function* usesOf(tool: Tool): Iterable<FileUse> {
  if (tool.kind === "read" || tool.kind === "search") {
    yield { path: tool.path || ".", use: "read" };
  } else if (tool.kind === "edit") {
    for (const { path, movedTo } of tool.changes) {
      yield { path, use: "write" };
      if (movedTo) yield { path: movedTo, use: "write" };
    }
  }
}

/** A user's glob has the last word, so that it can make an exception to the built-in list. */
function covers(
  path: string,
  use: FileUse["use"],
  globs: string[],
  builtIn: BuiltIn | undefined,
  places: Places,
): boolean {
  const { root, allowance } = places;
  return pathsMeant(path, use, globs, builtIn, places).some((meant) => {
    const spellings = places.spellingsOf(meant);
    const fitting = spellings.map((each) => lastGlobThatFits(globs, each, root, allowance));
    const glob = fitting.some(Boolean) ? globs.findLast((each) => fitting.includes(each)) : undefined;
    return glob === undefined ? spellings.some((each) => builtIn?.has(each, root)) : !glob.startsWith("!");
  });
}

/** The path, the protected names that it may stand for as a shell's glob, and the protected paths that go with it. */
function pathsMeant(
  path: string,
  use: FileUse["use"],
  globs: string[],
  builtIn: BuiltIn | undefined,
  places: Places,
): string[] {
  const { root, allowance } = places;
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const name = path.slice(folder.length, folder.length + 255).toLowerCase();
  // `*` alone would fit a name in every list, whether or not there is such a file.
  const pattern = /^[^*].*[*?[]/.test(name) && name.replace(/\[[^\]]*\]/g, "?");
  const paths = [path];
  if (!pattern && use !== "remove") return paths;
  const own = globs.filter((glob) => glob[0] !== "!");
  allowance.spendOnMatching(own.length * 8);
  if (use === "remove") {
    const below = [...(builtIn?.atTop ?? []), ...own.filter(isFromRoot).map(exampleOf)];
    const removed = places.spellingsOf(path);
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
  const example = exampleOf(glob).toLowerCase();
  const [, before = example, choices = "", after = ""] = /^([^{]*)\{([^}]*)\}(.*)/.exec(example) ?? [];
  return choices.split(",").map((choice) => `${before}${choice}${after}`.replace(/^.*\//, ""));
}
