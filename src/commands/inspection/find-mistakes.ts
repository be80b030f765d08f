import { isBarblessItself } from "../../config/entries/itself.js";
import { matcherFault } from "../../config/matching/matcher.js";
import { isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { counted } from "../../trust/parts/wording.js";
import { commandMistakes } from "./command-mistakes.js";
import { fileMistakes } from "./file-mistakes.js";
import type { Finding, Remark } from "./finding.js";
import { handlerMistakes } from "./handler-mistakes.js";
import type { Inventory, Item } from "./inventory.js";
import { matcherMistakes } from "./matcher-mistakes.js";
import { groupPlaceOf, lineOf, writtenAt } from "./places.js";

/** What kept parts of the configs from loading, and what loads but is likely wrong; by file, then by line. */
export function findMistakes(inventory: Inventory): Finding[] {
  const { files, items, problems, mends } = inventory;
  const all: Finding[] = [
    ...[...problems, ...mends].map((problem): Finding => ({ level: "mistake", ...problem })),
    ...files.flatMap((file) => [...fileMistakes(file)].map((finding) => ({ ...finding, file: file.file }))),
    ...items.flatMap((item) => [...remarksOn(item, inventory)].map((remark) => placed(remark, item))),
  ];
  // A group's matcher is judged once for each of its handlers.
  const distinct = new Map(
    all.map((finding) => [JSON.stringify([finding.file, finding.place, finding.line, finding.message]), finding]),
  );
  const names = [...new Set([...files, ...all].map(({ file }) => file))];
  return [...distinct.values()]
    .map((finding) => withLine(finding, inventory))
    .sort((a, b) => names.indexOf(a.file) - names.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0));
}

export function formatFindings(findings: readonly Finding[], hooks: number): string {
  const lines = findings.map(({ file = "the config", line, place, level, message }) => {
    const where = [line === undefined ? file : `${file}:${line}`, place].filter(Boolean).join(" ");
    return `${plainLine(where)}\n  ${level}: ${plainLine(message)}\n`;
  });
  const mistakes = findings.filter(({ level }) => level === "mistake").length;
  const checked = hooks > 0 ? counted(hooks, "hook") : "No hooks";
  return [...lines, `${checked} checked: ${mistakes > 0 ? counted(mistakes, "mistake") : "no mistakes"}.`].join("\n");
}

function* remarksOn({ hook, admitted, file }: Item, { place }: Inventory): Generator<Remark> {
  const { handler } = hook;
  const written = writtenAt(file, hook.origin.place);
  // An entry that could not be read is among the problems already.
  if (!isObject(written) || (handler.type === "unsupported" && !admitted)) return;
  if (!matcherFault(hook.matcher, hook.dialect, hook.event)) {
    yield* matcherMistakes(hook, admitted !== undefined && !admitted.policy.rationed);
  }
  if (isBarblessItself(handler)) return;
  yield* handlerMistakes(hook, written, file);
  if (handler.type === "command") yield* commandMistakes({ ...hook, handler }, place);
}

function placed({ field, ...remark }: Remark, { hook: { origin } }: Item): Finding {
  const owner = field === "matcher" ? groupPlaceOf(origin.place) : origin.place;
  return { ...remark, file: origin.file, place: field ? `${owner}.${field}` : owner };
}

function withLine(finding: Finding, { files }: Inventory): Finding {
  const { place, ...rest } = finding;
  if (place === undefined) return finding;
  if (/^line \d+$/.test(place)) return { ...rest, line: Number(place.slice("line ".length)) };
  const file = files.find((each) => each.file === finding.file);
  return { ...finding, line: file && lineOf(file, place) };
}
