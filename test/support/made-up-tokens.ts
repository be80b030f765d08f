// Tokens are drawn when a test runs, so that no file of the project holds what looks like a secret.
import { createHash } from "node:crypto";

const ALPHABETS = {
  alnum: "[A-Za-z0-9]",
  lower: "[a-z0-9]",
  upper: "[A-Z0-9]",
  letters: "[A-Za-z]",
  hex: "[0-9a-f]",
  digits: "[0-9]",
  base32: "[A-Z2-7]",
  base64: "[A-Za-z0-9+/]",
  url: "[A-Za-z0-9_-]",
};
const PRINTABLE = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));

export function drawing(seed: string) {
  let pool: number[] = [];
  let round = 0;
  const below = (limit: number) => {
    if (pool.length === 0) pool = [...createHash("sha512").update(`${seed} ${round++}`).digest()];
    return (((pool.pop() as number) << 8) + (pool.pop() as number)) % limit;
  };
  const pick = <T>(items: readonly T[]) => items[below(items.length)] as T;
  const classes = new Map<string, string[]>();
  const from = (set: string, count: number) => {
    if (!classes.has(set)) {
      const pattern = new RegExp(set);
      classes.set(
        set,
        PRINTABLE.filter((each) => pattern.test(each)),
      );
    }
    return Array.from({ length: count }, () => pick(classes.get(set) as string[])).join("");
  };
  const countOf = (repeat = "") => {
    if (repeat === "?") return below(2);
    const [least = 1, most = least] = repeat.match(/\d+/g)?.map(Number) ?? [];
    return least + below(Math.min(most - least, 20) + 1);
  };

  /** A text that fits a regular expression of classes, counts and groups that are not nested. */
  const fitting = (source: string): string =>
    source.replace(
      /\(\?![^)]*\)|(?:\(\?:([^)]*)\)|(\[[^\]]*\])|\\?(.))(\?|\{[\d,]+\})?/g,
      (_, group, set, plain, repeat) => {
        if (set) return from(set, countOf(repeat));
        const once = () => (group ? fitting(pick(group.split("|"))) : (plain ?? ""));
        return Array.from({ length: countOf(repeat) }, once).join("");
      },
    );

  /** Fills in `<hex32>`, `<uuid>` and their like. */
  const filled = (template: string): string =>
    template
      .replaceAll("<uuid>", "<hex8>-<hex4>-4<hex3>-a<hex3>-<hex12>")
      .replace(/<(alnum|lower|upper|letters|hex|digits|base32|base64|url):?(\d+)>/g, (_, name, count) =>
        from(ALPHABETS[name], Number(count)),
      );
  return { pick, fitting, filled };
}
