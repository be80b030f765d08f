import { expect, test, vi } from "vitest";
import { admit } from "../../src/trust/admit.js";

const loaded = vi.hoisted((): string[] => []);
vi.mock("zod/mini", (original) => loaded.push("zod") && original());

test("the user's own hooks load no library, and a project's load them on need", async () => {
  const hook = (owner: string) => ({ name: "a", origin: { owner }, handler: { type: "command", command: "true" } });
  const options = { settings: { runUntrustedWasm: true }, folders: { home: "/" } };
  await admit([hook("user")], options);
  expect(loaded).toEqual([]);
  await admit([hook("project")], options);
  expect(loaded).toEqual(["zod"]);
});
