/** The tables keep their lists as texts, with a space between items. */
export function wordsOf(...lists: (string | undefined)[]): string[] {
  return lists.flatMap((list) => (list ? list.split(" ") : []));
}

/** A table by each of the names that its rows start with. */
export function byName<Value>(rows: readonly (readonly [names: string, value: Value])[]): Map<string, Value> {
  return new Map(rows.flatMap(([names, value]) => wordsOf(names).map((name) => [name, value] as const)));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** `a.{b,c}` is `a.b` and `a.c`. Only the first braces count. */
export function choicesIn(glob: string): string[] {
  const [, before = glob, choices = "", after = ""] = /^([^{]*)\{([^}]*)\}(.*)/.exec(glob) ?? [];
  return choices.split(",").map((choice) => `${before}${choice}${after}`);
}
