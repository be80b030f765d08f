// Each guest runs twice: with the bindings that loading makes, and with bindings that keep jco's tasks.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@bytecodealliance/jco";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asFunctionBody } from "../../../src/sandbox/load/bindings-source.js";
import { CompiledCache } from "../../../src/sandbox/load/cache.js";
import { compile, transpile } from "../../../src/sandbox/load/compile.js";
import { dissect } from "../../../src/sandbox/load/skeleton.js";
import { sha256 } from "../../../src/system/digest.js";
import { seeded } from "../../support/fuzz.js";
import { buildGuest } from "../../support/guests.js";
import { BODIES, saveModule, typedComponent, wasm } from "../../support/wat-guests.js";
import { watchWorkers } from "../../support/workers.js";
import { makeWorld, payload, repoFile, SHARED_CACHE, shellEvent } from "../../support/world.js";
import { command, type Part } from "./composed.js";

const cache = new CompiledCache(join(SHARED_CACHE, "barbless"));
const sources = new Map<string, string>();

/** Puts a copy of a component in the cache, with bindings that keep tasks or as loading makes them. */
async function cached(component: Uint8Array, keepsTasks: boolean) {
  const { artifact, bindings } = await compile(component, cache);
  // An empty custom section gives the copy a name of its own.
  const copy = Buffer.concat([component, Buffer.from([0, 2, 1, keepsTasks ? 49 : 48])]);
  if (keepsTasks) {
    const key = sha256(`${artifact.bindings} with tasks`);
    if (!sources.has(key)) {
      const files = await transpile(dissect(component).skeleton);
      sources.set(key, asFunctionBody(Buffer.from(files["guest.js"]).toString(), true));
    }
    cache.write("bindings", key, { ...bindings, source: sources.get(key) });
    artifact.bindings = key;
  }
  cache.write("artifacts", sha256(copy), artifact);
  return saveModule(copy);
}

/** The result dispatches an event to both, expects the same of them down to the fuel, and gives the outcome. */
async function twins(component: Uint8Array, options = {}, events = ["PreToolUse"]) {
  const engines = [];
  const world = makeWorld({ GRANTED: "süß" });
  world.inProject("a.txt", "alpha");
  for (const keepsTasks of [false, true]) {
    const hooks = [wasm(await cached(component, keepsTasks), { name: "twin", timeout: 60, ...options })];
    const config = { hooks: Object.fromEntries(events.map((name) => [name, [{ hooks }]])) };
    const env = { ...world.env, XDG_STATE_HOME: join(world.root, `state-${keepsTasks}`) };
    // A compilation would mean that the bindings in the cache were passed over.
    const onProgress = (line) => expect.soft(line).not.toContain("compiling");
    engines.push(await world.engine({ config, env, onProgress }));
  }
  return async (event) => {
    const [without, withTasks] = await Promise.all(
      engines.map(async (engine) => {
        const outcome = await engine.dispatch({ ...event, cwd: world.project });
        return { ...outcome, runs: outcome.runs.map((run) => ({ ...run, ms: 0 })) };
      }),
    );
    expect(without).toEqual(withTasks);
    return without;
  };
}

const HOOK = `
import { allow, ask, context, deny, env, exec, files, git, halt, rewrite, state, transcript } from "barbless/guest";
import monotonic from "wasi:clocks/monotonic-clock";

const tried = (work) => { try { return work(); } catch (error) { return error.message; } };
const STEPS = {
  state: (text) => [state.get("last"), state.set("last", text), state.keys()],
  file: () => files.read("a.txt"),
  missing: () => files.read("gone.txt"),
  secret: () => files.read(".env"),
  list: () => files.list("."),
  env: () => env("GRANTED"),
  git: () => git.branch(),
  exec: () => exec("true", []),
  transcript: () => transcript.tail(),
  resolution: () => String(monotonic.resolution()),
  log: (text) => console.log(text),
};
const ENDINGS = {
  deny, ask, context, halt,
  allow: () => allow(),
  rewrite: (text) => rewrite({ command: text }),
  pass() {},
  throw(text) { throw new Error(text); },
  loop() { for (;;) monotonic.resolution(); },
  hog() { for (const all = []; ; ) all.push(new ArrayBuffer(1 << 23)); },
};
function handle(event) {
  const { steps, ending, text } = event.payload.plan;
  const { session, tool, prompt } = event;
  const seen = steps.map((step) => tried(() => STEPS[step](text)));
  return ENDINGS[ending](JSON.stringify([seen, session, tool, tool?.input, event.result, prompt]));
}
export default { preToolUse: handle, postToolUse: handle, userPromptSubmit: handle, stop: handle };`;

test("a TypeScript hook answers any event alike", async () => {
  const kinds = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"];
  const options = { grants: { read: ["**"], env: ["GRANTED"] }, limits: { fuel: 20_000_000, memoryMb: 32 } };
  const dispatch = await twins(readFileSync(await buildGuest(HOOK)), options, kinds);

  const names = readdirSync(repoFile("test/fixtures/payloads/claude-code"))
    .map((file) => file.replace(".json", ""))
    .filter((name) => kinds.includes(name.split("-")[0]));
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("", "\ud800", "\0", "é".repeat(20_000)));
  const event = fc.oneof(
    fc.constantFrom(...names).map((name) => payload(`claude-code/${name}`)),
    text.map((line) => shellEvent(line)),
    text.map((prompt) => payload("claude-code/UserPromptSubmit", { prompt })),
  );
  const steps = "state file missing secret list env git exec transcript resolution log".split(" ");
  const endings = "deny deny ask context halt allow rewrite pass throw loop hog".split(" ");
  const plan = fc.record({ steps: fc.array(fc.constantFrom(...steps)), ending: fc.constantFrom(...endings), text });

  const statuses = new Set();
  const property = fc.asyncProperty(event, plan, text, async (given, plan, model) => {
    statuses.add((await dispatch({ ...given, plan, model })).runs[0].status);
  });
  await fc.assert(property, seeded(60));
  expect([...statuses].sort()).toEqual(["failed", "limit", "ok"]);

  const all = await dispatch({
    ...shellEvent("ls"),
    plan: { steps: ["state", "state", "file", "env"], ending: "deny", text: "x" },
  });
  expect(all.reason).toContain('["x",null,["last"]],"alpha","süß"');
});

test.for([
  ["denies", BODIES.deny, "ok"],
  ["returns an error", "(call $fail)", "failed"],
  ["traps", BODIES.trap, "failed"],
  ["returns a wild pointer", "(return (i32.const -64))", "failed"],
])("a typed guest without imports that %s ends alike", async ([, body, status]) => {
  const dispatch = await twins(await typedComponent(body));
  for (const line of ["ls", "größe"]) expect((await dispatch(shellEvent(line))).runs).toMatchObject([{ status }]);
});

const LOG_CONFIG = "(call $config (i32.const 0)) (call $log-result)";
const DENY = "(call $exit (i32.const 2))";
const NEW_HANDLE = "(local.set $handle (call $timer (i64.const 0)))";
const DROP = "(call $drop (local.get $handle))";
const PEER_ECHO = `(call $config (i32.const 0))
  (call $peer-echo (i32.load (i32.const 0)) (i32.load (i32.const 4)) (i32.const 0)) (call $log-result) ${DENY}`;
const denyIf = (condition: string) => `(if ${condition} (then ${LOG_CONFIG} ${DENY}))`;
const IS_READY = denyIf("(call $ready (local.get $handle))");
const CONFIG = { text: "größe ✓" };

const denies = { status: "ok", decision: "deny", reason: expect.stringContaining(CONFIG.text) };
const crashes = (cause: string) => ({ status: "failed", detail: expect.stringContaining(cause) });
const staysIn = crashes("cannot leave component instance");

/** The parts of a command, and how it must end. */
const COMMANDS: Record<string, [Part[], object]> = {
  "gets a string": [[{ run: LOG_CONFIG + DENY }], denies],
  "gets UTF-16": [[{ encoding: "utf16", run: LOG_CONFIG + DENY }], denies],
  "gets an i64": [[{ run: denyIf("(i64.gt_u (call $resolution) (i64.const 0))") }], denies],
  "gets an i32": [[{ run: denyIf("(i32.eqz (i32.rem_s (call $offset (f64.const 0)) (i32.const 15)))") }], denies],
  "uses a handle": [[{ run: NEW_HANDLE + IS_READY + DROP }], denies],
  "leaves a handle open": [[{ run: NEW_HANDLE + IS_READY }], denies],
  "drops a handle twice": [[{ run: NEW_HANDLE + DROP + DROP }], crashes("unknown handle")],
  "makes up a handle": [[{ run: "(drop (call $ready (i32.const 7)))" }], { status: "failed" }],
  "hoards handles": [[{ run: `(loop ${NEW_HANDLE} (br 0))` }], crashes("handles")],
  "calls the host as it starts": [[{ start: LOG_CONFIG, run: DENY }], denies],
  "traps as it starts": [[{ start: `${LOG_CONFIG} (unreachable)` }], crashes("unreachable")],
  "calls the host from realloc": [[{ realloc: DENY, run: LOG_CONFIG }], staysIn],
  "drops a handle from realloc": [[{ realloc: "(call $drop (i32.const 1))", run: NEW_HANDLE + LOG_CONFIG }], staysIn],
  "traps in realloc": [[{ realloc: "(unreachable)", run: LOG_CONFIG }], crashes("unreachable")],
  "calls the host after it returns": [[{ postReturn: DENY }], staysIn],
  "loops after it returns": [[{ postReturn: BODIES.loop }], { status: "limit" }],
  "returns an error": [[{ run: "(return (i32.const 1))" }], { status: "failed" }],

  "passes a string inside": [[{ run: PEER_ECHO }, {}], denies],
  "passes a string inside, to UTF-16": [[{ run: PEER_ECHO }, { encoding: "utf16" }], denies],
  "calls a peer as it starts": [[{ start: PEER_ECHO }, {}], denies],
  "has a peer that calls the host": [[{ run: PEER_ECHO }, { echo: LOG_CONFIG }], denies],
  "has a peer that traps": [[{ run: PEER_ECHO }, { echo: "(unreachable)" }], crashes("unreachable")],
  "has a peer that traps as it starts": [[{ start: PEER_ECHO }, { echo: "(unreachable)" }], crashes("unreachable")],
  "has a peer that loops": [[{ run: PEER_ECHO }, { echo: BODIES.loop }], { status: "limit" }],
  "has a peer that calls the host from realloc": [[{ run: PEER_ECHO }, { realloc: DENY }], staysIn],
  "calls a peer from realloc": [[{ realloc: "(drop (call $peer-take (i32.const 1)))", run: LOG_CONFIG }, {}], staysIn],
  "gives a handle away and gets it back": [
    [{ run: `${NEW_HANDLE} (local.set $handle (call $peer-take (local.get $handle))) ${DROP}` }, { take: IS_READY }],
    denies,
  ],
  "uses a handle that it gave away": [
    [{ run: `${NEW_HANDLE} (drop (call $peer-take (local.get $handle))) ${DROP} ${DROP}` }, {}],
    crashes("unknown handle"),
  ],
  "lends a handle": [
    [{ run: `${NEW_HANDLE} (call $peer-borrow (local.get $handle)) ${DROP}` }, { borrow: IS_READY + DROP }],
    denies,
  ],
  "lends a handle as it starts": [
    [
      { start: `(local $handle i32) ${NEW_HANDLE} (call $peer-borrow (local.get $handle))` },
      { borrow: IS_READY + DROP },
    ],
    denies,
  ],
  "lends a handle to a peer that keeps it": [
    [{ run: `${NEW_HANDLE} (call $peer-borrow (local.get $handle)) ${DROP}` }, { borrow: "" }],
    crashes("borrow"),
  ],
};

describe("a command ends alike, call after call, and costs no worker if it", () => {
  async function expectEnding(component: Uint8Array, ending: object) {
    const workers = watchWorkers();
    const dispatch = await twins(component, { config: CONFIG, limits: { fuel: 5_000_000 } });
    for (let call = 0; call < 3; call++) expect((await dispatch(shellEvent("ls"))).runs[0]).toMatchObject(ending);
    expect(workers.ended()).toBe(0);
  }

  test.for(Object.entries(COMMANDS))("%s", async ([, [parts, ending]]) => {
    await expectEnding(await command(...parts), ending);
  });

  /** The outer component and an inner one call each other, until the outer has been entered this often. */
  const reentering = (times: number) =>
    parse(`(component
      (core module $Table (table (export "table") 1 funcref) (func (export "back") (call_indirect (i32.const 0))))
      (core instance $table (instantiate $Table))
      (func $back (canon lift (core func $table "back")))
      (component $Inner
        (import "back" (func $back))
        (core func $back (canon lower (func $back)))
        (core module $Main (import "" "back" (func $back)) (func (export "forth") (call $back)))
        (core instance $main (instantiate $Main (with "" (instance (export "back" (func $back))))))
        (func (export "forth") (canon lift (core func $main "forth"))))
      (instance $inner (instantiate $Inner (with "back" (func $back))))
      (core func $forth (canon lower (func $inner "forth")))
      (core module $Main
        (import "" "forth" (func $forth))
        (import "" "table" (table 1 funcref))
        (global $entries (mut i32) (i32.const 0))
        (elem (i32.const 0) $enter)
        (func $enter
          (global.set $entries (i32.add (global.get $entries) (i32.const 1)))
          (if (i32.ne (global.get $entries) (i32.const ${times})) (then (call $forth))))
        (func (export "run") (result i32) (call $enter) (i32.const 0)))
      (core instance $main (instantiate $Main
        (with "" (instance (export "forth" (func $forth)) (export "table" (table $table "table"))))))
      (func $run (result (result)) (canon lift (core func $main "run")))
      (instance $command (export "run" (func $run)))
      (export "wasi:cli/run@0.2.0" (instance $command)))`);

  test("is entered again from inside", async () => expectEnding(await reentering(3), { status: "ok" }));
  test("is entered again without end", async () => expectEnding(await reentering(0), { status: "limit" }));
});
