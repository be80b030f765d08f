import { tmpdir } from "node:os";
import { componentEmbed, componentNew } from "@bytecodealliance/jco";
import { beforeAll, expect, test } from "vitest";
import { asFunctionBody, HELPER_PREFIX, TASK_HELPERS } from "../../../src/sandbox/load/bindings-source.js";
import { CompiledCache } from "../../../src/sandbox/load/cache.js";
import { transpile } from "../../../src/sandbox/load/compile.js";
import { hostComponent } from "../../../src/sandbox/load/host-signatures.js";
import { WITHOUT_TASKS } from "../../../src/sandbox/worker/no-tasks.js";
import { command } from "../worker/composed.js";

const MEMORY_HELPERS = ["dataView", "utf8Size"];
const HELPERS = [...MEMORY_HELPERS, ...TASK_HELPERS];

const bindingsOf = async (component: Uint8Array) => Buffer.from((await transpile(component))["guest.js"]).toString();

/** The helpers for which the bindings would use the sandbox's. */
function supplied(body: string) {
  const names = HELPERS.map((helper) => HELPER_PREFIX + helper);
  const seen = Function(
    ...names,
    body.replace(/instantiate;}$/, () => `[${names}];}`),
  )(...HELPERS);
  return seen.filter((helper) => typeof helper === "string");
}

let composed: string;
beforeAll(async () => {
  composed = await bindingsOf(await command({}, {}));
});

test("each of jco's helpers gives way to the sandbox's", () => {
  expect(HELPERS.filter((helper) => !composed.includes(HELPER_PREFIX + helper))).toEqual([]);
  expect(supplied(asFunctionBody(composed))).toEqual(HELPERS);
});

test("jco's tasks stay where they are asked for, and where one inner component lends a handle to another", async () => {
  const always = [...MEMORY_HELPERS, "clearCurrentTaskMeta"];
  expect(supplied(asFunctionBody(composed, true))).toEqual(always);
  expect(supplied(asFunctionBody(await bindingsOf(await command({}, { borrow: "" }))))).toEqual(always);
});

test("a component that needs few helpers has its bindings too", async () => {
  const witSource = "package t:t; world w { export b: func(); }";
  const module = await bindingsOf(await componentNew(await componentEmbed({ witSource, dummy: true }), []));
  for (const helper of MEMORY_HELPERS) expect(module).not.toContain(HELPER_PREFIX + helper);
  expect(supplied(asFunctionBody(module))).toEqual(HELPERS);
});

test("the bindings of all that a guest may import need no more of a task than the sandbox's has", async () => {
  const module = await bindingsOf(await hostComponent(new CompiledCache(tmpdir())));
  const calls = module.slice(module.indexOf("export function instantiate("));
  const { task } = WITHOUT_TASKS.createNewCurrentImplicitThread();
  const methods = new Set([...calls.matchAll(/\btask\.(\w+)\(/g)].map(([, name]) => name));
  // This one is called only for a task that has a parent.
  expect([...methods].filter((name) => !task[name])).toEqual(["setParentSubtask"]);

  // jco gives the guest what the task is resolved with, and the sandbox what is returned.
  const endings = [...calls.matchAll(/task\.resolve\(\[(.*)\]\);\s*task\.exit\(\);\s*return (.*);/g)];
  expect(endings.length).toBeGreaterThan(30);
  for (const [, resolved, returned] of endings) expect(returned).toBe(resolved);
});

test.for([
  ["export function instantiate", "export async function instantiate", "instantiate"],
  ["export const _util", "export const _tools", "_util"],
  ["$dataView", "$viewOf", "dataView"],
  [`const ${HELPER_PREFIX}dataView`, `let ${HELPER_PREFIX}dataView`, "dataView"],
  ["$utf8Size", "$sizeOf", "utf8Size"],
  [`function ${HELPER_PREFIX}contextGet`, `async function ${HELPER_PREFIX}contextGet`, "contextGet"],
])("a jco that turns %s into %s is noticed", ([before, after, named]) => {
  expect(() => asFunctionBody(composed.split(before).join(after))).toThrow(
    new RegExp(`jco's output has no .*${named}`),
  );
});
