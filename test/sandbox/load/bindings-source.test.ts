import { componentEmbed, componentNew, transpile } from "@bytecodealliance/jco";
import { beforeAll, expect, test } from "vitest";
import { asFunctionBody, SUPPLIED_HELPERS } from "../../../src/sandbox/load/bindings-source.js";

async function bindingsFor(items: string) {
  const component = await componentNew(
    await componentEmbed({ witSource: `package t:t; world w { ${items} }`, dummy: true }),
    [],
  );
  const { files } = await transpile(component, { name: "guest", instantiation: "sync" });
  return Buffer.from(files["guest.js"]).toString();
}

let withStrings: string;
beforeAll(async () => {
  withStrings = await bindingsFor("import a: func() -> string; export b: func();");
});

test.for(Object.values(SUPPLIED_HELPERS))("jco's own %s gives way to the sandbox's", (name) => {
  const names = Object.values(SUPPLIED_HELPERS);
  const body = asFunctionBody(withStrings).replace(/instantiate;$/, () => name);
  expect(withStrings).toContain(name);
  expect(Function(...names, body)(...names)).toBe(name);
});

test("a component that needs neither helper has its bindings too", async () => {
  const module = await bindingsFor("export b: func();");
  for (const name of Object.values(SUPPLIED_HELPERS)) expect(module).not.toContain(name);
  expect(Function(asFunctionBody(module))().name).toBe("instantiate");
});

test.for([
  ["export function instantiate", "export async function instantiate", "instantiate"],
  ["export const _util", "export const _tools", "_util"],
  ["$dataView", "$viewOf", "dataView"],
  [`const ${SUPPLIED_HELPERS.dataView}`, `let ${SUPPLIED_HELPERS.dataView}`, "dataView"],
  ["$utf8Size", "$sizeOf", "utf8Size"],
])("a jco that turns %s into %s is noticed", ([before, after, named]) => {
  expect(() => asFunctionBody(withStrings.split(before).join(after))).toThrow(
    new RegExp(`jco's output has no .*${named}`),
  );
});
