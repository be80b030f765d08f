import { expect, test } from "vitest";
import { callHook, testEvents } from "../../../guest-sdk/index.js";
import hook from "../../../hooks/secret-scan/hook.js";
import { findSecrets } from "../../../hooks/secret-scan/scan.js";
import { TOKEN_SHAPES } from "../../../patterns/token-shapes.js";
import { drawing } from "../../support/made-up-tokens.js";
import { HARMLESS, SECRETS } from "./samples.js";

const DRAWS = 40;
const judge = (text: string) => callHook(hook, testEvents.write("a.txt", text));

test("each kind is found whole and under its own name, with each prefix, wherever it stands", () => {
  const places = [
    ["", ""],
    ["a = '", "';\n"],
    ['{"token":"', '"}'],
    ["\tuse ", ", then"],
    ["A=", "\r\n"],
  ];
  expect(new Set(TOKEN_SHAPES.map(([kind]) => kind)).size).toBe(TOKEN_SHAPES.length);
  for (const [kind, prefixes, rest] of TOKEN_SHAPES) {
    const { fitting, pick } = drawing(kind);
    for (const prefix of prefixes.split(" ")) {
      const hits = Array.from({ length: DRAWS }, () => {
        const [value, [before, after]] = [prefix + fitting(rest), pick(places)];
        const found = findSecrets(before + value + after);
        return found.length === 1 && found[0].kind === kind && found[0].value === value;
      });
      // By chance, a drawn token reads as words, or has no long run.
      expect.soft(hits.filter(Boolean).length, `${kind}: ${prefix}`).toBeGreaterThanOrEqual(DRAWS - 2);
    }
  }
});

test.for(SECRETS)("%j is found", async ([template, id]) => {
  const { filled } = drawing(template);
  const verdicts = [];
  for (let draw = 0; draw < DRAWS; draw++) verdicts.push(await judge(filled(template)));
  const hits = verdicts.filter(({ reason }) => reason?.endsWith(`(rule: ${id})`));
  expect(hits.length).toBeGreaterThanOrEqual(DRAWS - 2);
});

test.for(HARMLESS)("%j is left alone", (template) => {
  const { filled } = drawing(template);
  expect(Array.from({ length: DRAWS }, () => findSecrets(filled(template))).flat()).toEqual([]);
});
