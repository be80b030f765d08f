import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSource } from "../../src/toolchain/read-source.js";
import { buildGuest } from "../support/guests.js";
import { hooksOn, makeWorld, SHARED_CACHE, shellEvent } from "../support/world.js";

process.env.TZ = "Asia/Kolkata";

async function judge(source: string, command: string) {
  const config = hooksOn("PreToolUse", [{ type: "wasm", module: await buildGuest(source), timeout: 60 }]);
  return (await makeWorld().engine({ config })).dispatch(shellEvent(command));
}

const STEPS = `const root = globalThis;
  const steps = {
    alias: () => new root.TextEncoder().encode("é").length,
    listed: () => ["structuredClone"].map((name) => globalThis[name]([7])).join(),
    date: () => new globalThis[["Da", "te"].join("")](0)[["get", "Minutes"].join("")](),
    locale: () => (1234)[["toLocale", "String"].join("")](),
    computed: () => new globalThis[["U", "RL"].join("")]("a:b"),
    evaluated: () => Function("return Buffer.from('a')")(),
    lacked: () => new globalThis[["Web", "Socket"].join("")]("a:b"),
  };
  const take = (step) => { try { return String(steps[step]()); } catch { return "swallowed"; } };`;

describe.for([
  [
    "a typed hook",
    `${STEPS} export default { preToolUse: ({ tool }) => ({ decision: "deny", reason: take(tool.command) }) };`,
  ],
  [
    "a script",
    `${STEPS} console.error(take(JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input.command)); process.exit(2);`,
  ],
])("%s that reaches a global indirectly", ([, source]) => {
  test.for([
    ["alias", "2"],
    ["listed", "7"],
    ["date", "30"],
    ["locale", "1,234"],
  ])("gets it: %s", async ([step, reason]) => {
    expect(await judge(source, step)).toMatchObject({ reason, messages: [] });
  });

  test.for([
    ["computed", "It needs URL by a name that it computes"],
    ["evaluated", "It needs Buffer by a name that it computes"],
    ["lacked", "It needs WebSocket"],
  ])("is reported, though it swallows the error: %s", async ([step, words]) => {
    expect(await judge(source, step)).toMatchObject({
      reason: "swallowed",
      messages: [expect.stringContaining(words)],
    });
  });
});

test("a hook carries no polyfill for a local name or a text that only looks like a use", async () => {
  const sizeOf = async (body: string) =>
    (await readSource(makeWorld().inProject("a.ts", `export default { stop(event) { ${body} } };`))).size;
  const plain = await sizeOf("");
  const lookalikes = `const URL = event.url, self = event; self.fetch(URL);
    return "globalThis.Buffer, d.getHours(), n.toLocaleString(), RegExp.$1" + Date.now() + new Date().toISOString();`;
  expect((await sizeOf(lookalikes)) - plain).toBeLessThan(300);
  expect((await sizeOf("return String(new Date());")) - plain).toBeGreaterThan(1000);
});

test.for([
  ["written out", "export default { stop() {}, other() {}, preToolUse() {} };", ["Stop", "PreToolUse"]],
  [
    "computed",
    `const on = (...kinds) => Object.fromEntries(kinds.map((kind) => [kind, () => {}]));
    export default { stop: undefined, ...on("sessionStart", "postToolUse") };`,
    ["SessionStart", "PostToolUse"],
  ],
  [
    "beside a text that names others",
    'const text = ["<<handles", "stop", ">>"].join(" "); export default { preCompact: () => ({ message: text }) };',
    ["PreCompact"],
  ],
])("a hook's events are those of its handlers, when they are %s", async ([, source, events]) => {
  const { build } = await readSource(makeWorld().inProject("a.ts", source), {
    cacheFolder: join(SHARED_CACHE, "barbless"),
  });
  expect((await build()).events).toEqual(events);
});
