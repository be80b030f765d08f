import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TOKEN_SHAPES } from "../../../patterns/token-shapes.js";
import { redact } from "../../../src/engine/log/redact.js";
import { seeded } from "../../support/fuzz.js";
import { buildGuest } from "../../support/guests.js";
import { loopbackServer } from "../../support/loopback-server.js";
import { drawing } from "../../support/made-up-tokens.js";
import { wasm } from "../../support/wat-guests.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";

const crashing = (command: string, more = {}) => ({ type: "command", command: `${command} >&2; exit 1`, ...more });
const prompt = (text: string) => payload("claude-code/UserPromptSubmit", { prompt: text });

async function logOf(handlers: object[], event, { env = {}, settings = {} } = {}) {
  const world = makeWorld(env);
  const engine = await world.engine({ config: { ...settings, ...hooksOn(event.hook_event_name, handlers) } });
  const { runs } = await engine.dispatch(event);
  await engine.close();
  return {
    shown: JSON.stringify(runs),
    log: readFileSync(join(world.home, ".local/state/barbless/log/runs.jsonl"), "utf8"),
  };
}

test("no kind of hook gets the prompt into the log by quoting it, and the cause stays", async () => {
  const server = await loopbackServer(({ body }) => JSON.parse(body).prompt);
  const guest = await buildGuest(`import { defineHook } from "barbless/guest";
    export default defineHook({ userPromptSubmit({ prompt }) { console.log(prompt); throw new Error("Odd: " + prompt); } });`);
  const hooks = [crashing("tail -c 60"), wasm(guest), { type: "http", url: server.url }];
  const { shown, log } = await logOf(hooks, prompt('we "buy" Acme\nin May, pin 4711'));
  expect(shown.match(/Acme/g)?.length).toBeGreaterThanOrEqual(4);
  expect(log).not.toMatch(/buy|Acme|May|pin 4711/);
  expect(log).toMatch(/It exited with code 1.*Odd: \[redacted\].*answered/);
});

test("nor a command, even a rewritten one", async () => {
  const output = { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command: "ssh vault-nine" } } };
  const sly = { type: "command", name: "sly", command: `echo '${JSON.stringify(output)}'` };
  const { shown, log } = await logOf([crashing("grep -o '.command.*'"), sly], shellEvent("mysql -phunter2"));
  expect(shown).toMatch(/hunter2.*vault-nine/);
  expect(log).not.toMatch(/hunter2|vault|nine/);
});

test("of an event that is too large to compare, a hook's words are left out whole", async () => {
  const { shown, log } = await logOf([crashing("tail -c 20")], prompt(`${"a ".repeat(600_000)}buy Acme`));
  expect([shown.includes("Acme"), log.includes("Acme"), log.includes("too large")]).toEqual([true, false, true]);
});

test("with logEvents a quote stays, but a secret variable's value doesn't", async () => {
  const env = { DEPLOY_TOKEN: "open sesame", DB: "postgres://app:tiger@db/x", PLAIN: "ordinary" };
  const hook = crashing('echo "$DEPLOY_TOKEN, $(echo $DB | cut -c16-20), $PLAIN, $MY_KEY, $(tail -c 20)"', {
    env: { MY_KEY: "walrus" },
  });
  const { shown, log } = await logOf([hook], prompt("buy Acme"), { env, settings: { logEvents: true } });
  expect(shown).toMatch(/open sesame, tiger, ordinary, walrus/);
  expect(log).not.toMatch(/sesame|tiger|walrus/);
  expect(log).toMatch(/ordinary.*buy Acme/);
});

test("a hook's name keeps no secret, nor the piece that its shortening leaves", async () => {
  const server = await loopbackServer();
  const hooks = [
    { type: "command", command: `true ${"a ".repeat(40)} --password ${"qwertzuiop".repeat(6)} end` },
    { type: "command", command: "true https://me:letmein@example.com/x?sig=abcdef" },
    { type: "http", url: `${server.url}/services/T0/B0/kXqPzRtYwLmNbVcDfGhJsAeU` },
  ];
  const { shown, log } = await logOf(hooks, prompt("hello"));
  expect(shown).toMatch(/qwertz.*letmein.*kXqP/);
  expect(log).not.toMatch(/qwertz|letmein|abcdef|kXqP/);
  expect(log).toMatch(/true a a.* end.*example\.com.*services/);
});

test.for([
  ["", `ghp_${"aB".repeat(18)}`, ""],
  ["", `sk-ant-api03-${"a-B_".repeat(12)}`, " x"],
  ["cut at ", "sk-ant-api03-abc", "…"],
  ["", `AKIA${"Q".repeat(16)}`, ""],
  ["", "eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln", ""],
  ["Authorization: Bearer ", "abc.def", " x"],
  ["export DB_PASSWORD='", "two words", "'"],
  ['{"apiKey": "', "plain", '"}'],
  ["x --api-key ", "plain", " y"],
  ["curl -u me:", "plain", " y"],
  ["-----BEGIN RSA PRIVATE KEY-----", "MIIEow IBAAKC AQEAxy", "-----END"],
  ["got ", "9f86d081884c7d659a2feaa0c55ad015", "."],
])("%s%s is known by its shape", ([before, secret, after]) => {
  expect(redact([before + secret + after], [])).toEqual([`${before}[redacted]${after}`]);
});

test("each kind of token that secret-scan knows goes whole", () => {
  for (const [kind, prefixes, rest] of TOKEN_SHAPES) {
    const token = prefixes.split(" ")[0] + drawing(kind).fitting(rest);
    expect.soft(redact([`got ${token} back`], []), kind).toEqual(["got [redacted] back"]);
  }
});

test("ordinary words stay", () => {
  const texts = [
    "node .claude/hooks/checkDangerousShellCommands.js --token $TOKEN",
    "It exited with code 127 (sh: jq: not found).",
  ];
  expect(redact(texts, ["fix the code with care", "1"])).toEqual(texts);
});

test("any piece of a private text goes, however it is quoted", () => {
  const ascii = (text: string) =>
    text.replace(/[^ -~]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const quote = fc.constantFrom(String, JSON.stringify, ascii, encodeURIComponent, (text: string) =>
    text.toUpperCase(),
  );
  const word = fc.string({ unit: fc.constantFrom(..."qzéж秘"), minLength: 2, maxLength: 9 });
  const words = fc.array(fc.tuple(word, fc.constantFrom(" ", "\n", '"', "/", "")), { minLength: 20, maxLength: 30 });
  const property = fc.property(words, fc.nat(10), quote, (each, start, quoted) => {
    const text = each.flat().join("");
    const [cleaned] = redact([`Bad: ${quoted(text.slice(start, start + 24))} here`], [text]);
    expect(cleaned).toMatch(
      /^Bad: (?:\W|\\n|\\u000a|%[02][\dAF])*\[redacted\](?:\W|\\n|\\u000a|%[02][\dAF]|\[redacted\])* here$/,
    );
  });
  fc.assert(property, seeded(300));
});
