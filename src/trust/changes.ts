import type { JsonObject } from "../system/json.js";
import { fieldsOf } from "./definition.js";
import { ABSENT } from "./file-state.js";
import type { Approval } from "./store.js";

/** Pairs each hook with the approval that it most likely grew from. What is left of `earlier` has been removed. */
export function pairWithEarlier(
  definitions: readonly string[],
  earlier: readonly Approval[],
): { paired: (Approval | undefined)[]; removed: Approval[] } {
  const same = new Map(earlier.map((approval) => [approval.definition, approval]));
  const paired = definitions.map((definition) => same.get(definition));
  for (const definition of definitions) same.delete(definition);

  const left = new Map([...same.values()].map((approval) => [approval, fieldsOf(approval.definition)]));
  const runs = ({ command, module, url, prompt }: JsonObject): unknown => command ?? module ?? url ?? prompt;
  const likenesses: ((a: JsonObject, b: JsonObject) => boolean)[] = [
    (a, b) => a.event === b.event && runs(a) === runs(b),
    (a, b) => a.event === b.event && a.name === b.name,
    (a, b) => runs(a) === runs(b),
    (a, b) => a.event === b.event && a.type === b.type && a.matcher === b.matcher && a.folder === b.folder,
  ];
  for (const isLike of likenesses) {
    for (const [index, definition] of definitions.entries()) {
      if (paired[index] || left.size === 0) continue;
      const fields = fieldsOf(definition);
      const [approval] = [...left].find(([, other]) => isLike(fields, other)) ?? [];
      paired[index] = approval;
      if (approval) left.delete(approval);
    }
  }
  return { paired, removed: [...left.keys()] };
}

/** What differs, in sentences. They hold the repository's text. */
export function changesBetween(before: Approval, now: Approval): string[] {
  const [old, current] = [flatFields(before), flatFields(now)];
  const changes = [...new Set([...old.keys(), ...current.keys()])]
    .filter((name) => old.get(name) !== current.get(name))
    .map((name) => `${name} was ${old.get(name) ?? "not set"}, and is now ${current.get(name) ?? "not set"}`);

  const oldFiles = new Map(before.files);
  for (const [path, state] of now.files) {
    const was = oldFiles.get(path) ?? ABSENT;
    if (was !== state)
      changes.push(`${path} ${was === ABSENT ? "is new" : state === ABSENT ? "is gone" : "was edited"}`);
  }
  const newFiles = new Map(now.files);
  for (const [path, state] of before.files) {
    if (state !== ABSENT && !newFiles.has(path)) changes.push(`${path} is no longer used`);
  }
  if (changes.length === 0 && before.digest !== now.digest) changes.push("its module is another");
  return changes;
}

function flatFields({ definition }: Approval): Map<string, string> {
  const entries = Object.entries(fieldsOf(definition)).flatMap(([name, value]): [string, unknown][] =>
    name === "grants" || name === "limits"
      ? Object.entries(value ?? {}).map(([inner, each]) => [`${name}.${inner}`, each])
      : [[name, value]],
  );
  return new Map(entries.map(([name, value]) => [name, JSON.stringify(value)]));
}
