import { readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { findSecrets } from "../../../hooks/secret-scan/scan.js";
import { TOKEN_SHAPES } from "../../../patterns/token-shapes.js";
import { buildGuest } from "../../support/guests.js";
import { drawing } from "../../support/made-up-tokens.js";
import { wasm } from "../../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile } from "../../support/world.js";
import { HARMLESS, SECRETS } from "./samples.js";

const { filled, fitting, pick } = drawing("sandbox");
const TOKEN = filled("ghp_<alnum36>");

async function scanner(config?: object) {
  const module = await buildGuest(repoFile("hooks/secret-scan/hook.ts"));
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(module, { timeout: 60, config })]) });
  return async (newText: string, path = "a.txt", oldText?: string) => {
    const tool = { kind: "edit", changes: [{ kind: oldText ? "update" : "create", path, oldText, newText }] };
    const { decision, reason, runs } = await engine.dispatch({ kind: "preToolUse", tool });
    expect.soft(runs[0].detail).toBeUndefined();
    return { decision, reason, fuel: runs[0].fuel };
  };
}

test("QuickJS finds what Node does, in each kind and each sample", async () => {
  const scan = await scanner();
  const texts = [
    ...TOKEN_SHAPES.map(([, prefixes, rest]) => pick(prefixes.split(" ")) + fitting(rest)),
    ...[...SECRETS.map(([template]) => template), ...HARMLESS].map(filled),
  ];
  for (const text of texts) {
    const [secret] = findSecrets(text);
    const { decision, reason = "" } = await scan(text);
    expect.soft(decision, text).toBe(secret ? (secret.doubtful ? "ask" : "deny") : "pass");
    if (secret)
      expect.soft([reason.includes(secret.kind), reason.includes(secret.value.slice(-8))]).toEqual([true, false]);
  }
});

test("a guess asks, a sure find behind many guesses denies, and a setting changes either", async () => {
  const guesses = filled('apiKey = "<alnum32>"\n'.repeat(30));
  const scan = await scanner();
  expect(await scan(guesses)).toMatchObject({
    decision: "ask",
    reason: expect.stringMatching(/\(rule: named-secret\)$/),
  });
  expect(await scan(guesses + TOKEN)).toMatchObject({ decision: "deny", reason: expect.stringContaining("line 31") });
  const changed = await scanner({ rules: { "named-secret": "deny", "github-token": "pass" } });
  expect([(await changed(guesses)).decision, (await changed(`token = "${TOKEN}"`)).decision]).toEqual(["deny", "pass"]);
});

test("a key that replaces another is new, although both start alike", async () => {
  const scan = await scanner();
  const start = filled("-----BEGIN OPENSSH PRIVATE KEY-----\n<base64:70>\n");
  const [one, other] = [start + filled("<base64:70>"), start + filled("<base64:70>")];
  expect([(await scan(`# ours\n${one}`, "a", one)).decision, (await scan(other, "a", one)).decision]).toEqual([
    "pass",
    "deny",
  ]);
});

test("in a lock file names say nothing, and a token is still found, for little fuel", async () => {
  const scan = await scanner();
  const named = filled('"js-token": "<hex40>"');
  expect([(await scan(named, "a.json")).decision, (await scan(named, "deno.lock")).decision]).toEqual(["ask", "pass"]);
  const lock = readFileSync(repoFile("package-lock.json"), "utf8");
  const { decision, fuel } = await scan(`${lock}git+https://${TOKEN}@github.com/a/b`, "package-lock.json");
  expect(decision).toBe("deny");
  expect(fuel / lock.length).toBeLessThan(50);
});

// A guard that ran out of fuel would fail open. At this size the part of the fuel that grows is the larger.
const SIZE = 1_200_000;
const PADDINGS = {
  signs: () => ":=",
  logins: () => " -u a:aaaaaaaa://aaaaaaaa@",
  prefixes: () => "eyJ-sk-1a1",
  "short values": () => "key=",
  names: () => filled("<letters8>Key=test<alnum12> "),
  words: () => filled("<alnum16> "),
  "dotted words": () => filled("<hex16>:s.t1.0."),
  headers: () => "PRIVATE KEY----- 1a1a1a1a1a1a1a1a ",
  "one word": () => "a1",
  "short words": () => "a ",
  "long names": () => `${"abcdefghijklmnopq-".repeat(13)}1a `,
  "near names": () => "password :",
  "given values": () => filled(`"<letters30>${" ".repeat(39)}value: '<hex16>`),
  dashes: () => "1a1-",
  spaces: () => " ",
};

test("no padding gets a token past it", async () => {
  const scan = await scanner();
  for (const [kind, piece] of Object.entries(PADDINGS)) {
    let padding = "";
    while (padding.length < SIZE) padding += piece();
    const { decision } = await scan(`${padding}\n${TOKEN}`);
    expect.soft(decision, kind).toMatch(/deny|ask/);
  }
});

test("at most one in 500 of the installed packages' source files draws an objection", () => {
  const files = readdirSync(repoFile("node_modules"), { recursive: true })
    .filter((path) => /\.[cm]?[jt]s$/.test(path))
    .map((path) => repoFile(`node_modules/${path}`))
    .filter((file) => statSync(file).isFile());
  expect(files.length).toBeGreaterThan(500);
  const objected = files.filter((file) => findSecrets(readFileSync(file, "utf8")).length > 0);
  expect(objected.length, objected.join("\n")).toBeLessThanOrEqual(files.length / 2000);
});
