// One guard in three toolchains. All must give the same answers.
import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { rustGuest, starlingMonkeyGuest } from "../support/other-languages.js";
import { makeWorld, payload, repoFile, shellEvent } from "../support/world.js";

const GUESTS = {
  TypeScript: () => buildGuest(repoFile("test/fixtures/languages/typescript/guard.ts")),
  Rust: rustGuest,
  StarlingMonkey: starlingMonkeyGuest,
};

const written = (content: string) =>
  payload("claude-code/PostToolUse-Write", { tool_input: { file_path: "/work/ä.js", content } });

const CASES = [
  [shellEvent("rm -rf 日本語"), { decision: "deny", reason: "Not this: rm -rf 日本語" }],
  [shellEvent("rm -rf /", "grok"), { decision: "deny", reason: "Not this: rm -rf /" }],
  [shellEvent("git push origin"), { decision: "ask", reason: "Push?" }],
  [shellEvent("ls"), { decision: "pass" }],
  [payload("codex/PreToolUse-Bash"), { decision: "pass" }],
  [written("debugger;"), { decision: "deny", reason: "A debugger is in /work/ä.js" }],
  [written(`${"// padding\n".repeat(20_000)}debugger;`), { decision: "deny" }],
  [written("let a;"), { decision: "pass" }],
  [
    payload("claude-code/UserPromptSubmit", { prompt: "my password is" }),
    { decision: "deny", reason: "No passwords." },
  ],
  [payload("claude-code/SessionStart"), { decision: "pass", context: ["Started by startup"] }],
  [payload("claude-code/Stop"), { decision: "pass", context: [] }],
];

test.for(Object.keys(GUESTS))("the guard in %s passes every case", { timeout: 900_000 }, async (language, context) => {
  const groups = [{ hooks: [{ type: "wasm", module: await GUESTS[language](context), timeout: 60 }] }];
  const events = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"];
  const engine = await makeWorld().engine({
    config: { hooks: Object.fromEntries(events.map((name) => [name, groups])) },
  });
  for (const [event, expected] of CASES) {
    expect(await engine.dispatch(event)).toMatchObject({ ...expected, messages: [], runs: [{ status: "ok" }] });
  }
});
