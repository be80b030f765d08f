import { context, defineHook, files } from "barbless/guest";
import { isProtectedPath } from "../../patterns/guarded-paths.js";
import { isInside } from "../../patterns/paths.js";
import { flag, list, settingsOf, table } from "../shared/config.js";
import { globThatFits, isGlob } from "../shared/globs.js";
import { isPlainCommand, outputOf, run } from "../shared/run.js";
import { formatterOf } from "./formatters.js";

const FIELDS = {
  formatters: table<string>(
    'a command for each glob, with no shell syntax, such as {"*.sh": "shfmt -w"}',
    (command, glob) => isGlob(glob) && isPlainCommand(command),
  ),
  detect: flag(true),
  ignorePaths: list("generated/", [], isGlob),
};

const NEVER = /\/(?:vendor|\.github)(?:\/|$)/i;
const FILES_PER_RUN = 100;
const MAX_COMPARED_BYTES = 512 * 1024;

export default defineHook({
  postToolUse({ tool, session, config }) {
    const { formatters, detect, ignorePaths } = settingsOf(FIELDS, config);
    const root = session.workspace;
    if (tool.kind !== "edit" || root === undefined) return;

    const byCommand = new Map<string, string[]>();
    for (const path of new Set(
      tool.changes.filter(({ kind }) => kind !== "delete").map((each) => each.movedTo ?? each.path),
    )) {
      const relative = path.slice(root.length);
      // The sandbox lets no hook pass a protected path on.
      if (!isInside(root, path) || isProtectedPath(relative)) continue;
      if (NEVER.test(relative) || globThatFits(ignorePaths, path, root)) continue;
      const glob = globThatFits(Object.keys(formatters), path, root);
      const command = glob ? formatters[glob] : detect ? formatterOf(path, root) : undefined;
      if (command && files.exists(path)) byCommand.set(command, [...(byCommand.get(command) ?? []), `.${relative}`]);
    }

    const notes: string[] = [];
    for (const [command, all] of byCommand) {
      while (all.length > 0) notes.push(...format(command, all.splice(0, FILES_PER_RUN)));
    }
    if (notes.length > 0) return context(notes.join("\n"));
  },
});

/** The model must hear of a change, or its next edit will look for text that is gone. */
function format(command: string, paths: string[]): string[] {
  const before = paths.map(versionOf);
  const result = run(command, paths);
  const changed = paths.filter((path, index) => versionOf(path) !== before[index]).map((path) => path.slice(2));
  const [program] = command.split(" ");
  return [
    ...(changed.length > 0 ? [`${program} reformatted ${changed.join(", ")}. Read again before you edit.`] : []),
    ...(result.exitCode === 0 ? [] : [`${program} failed, perhaps on a syntax error:\n${outputOf(result, 2000)}`]),
  ];
}

function versionOf(path: string): string | undefined {
  const info = files.info(path);
  return info && info.size > MAX_COMPARED_BYTES ? `${info.size} ${info.modified}` : files.read(path);
}
