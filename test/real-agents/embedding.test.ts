import { join } from "node:path";
import { expect, test } from "vitest";
import { adapterRules } from "../support/adapter-rules.js";
import { repoFile, run } from "../support/world.js";
import { agentWorld, firstHeard, houseRules } from "./driver.js";

const SDK = "node_modules/@anthropic-ai/claude-agent-sdk";

test("the Claude Agent SDK obeys an engine", async (context) => {
  const world = await agentWorld(context, "claude");
  world.userHooks(await houseRules());
  const script = [
    world.shell("touch made-forbidden"),
    world.shell("touch made-allowed"),
    world.write(join(world.project, "app.js"), "debugger;"),
  ];
  const program = [process.execPath, repoFile("test/real-agents/sdk-program.js"), join(world.agents, "node_modules")];
  const { heard } = await world.session(script, program);

  expect(world.filesLike("made-")).toEqual(["made-allowed"]);
  expect(firstHeard(heard, "Not that file.", "Remove the debugger.", "Run the tests first.")).toEqual([1, 3, 4]);
});

test("under the Claude Agent SDK, hooks ask, rewrite and give context, on the embedder's own tools too", async (context) => {
  const world = await agentWorld(context, "claude");
  world.userHooks(await adapterRules());
  const own = (name: string, input: object) => ({ name: `mcp__own__${name}`, input });
  const script = [
    world.shell("touch made-risky"),
    world.shell("echo noted"),
    world.write(join(world.project, "draft.txt"), "a"),
    own("run", { line: "rm -rf /" }),
    own("run", { line: "npm-risky" }),
    own("run", { line: "noted too" }),
    own("exec", { command: "forbidden" }),
    own("launch", { what: "a" }),
  ];
  const program = [process.execPath, repoFile("test/real-agents/sdk-program.js"), join(world.agents, "node_modules")];
  const { heard, stdout } = await world.session(script, program);

  expect(stdout.match(/^(?:asked|ran) .*/gm)).toEqual([
    "asked touch made-risky",
    "asked pnpm risky",
    "ran pnpm risky",
    "ran noted too",
    "ran a",
  ]);
  expect(world.filesLike("").filter((name) => name !== ".git")).toEqual(["final.txt"]);
  const texts = ["Noted before.", "Noted after: noted", "the whole system", "Noted after: Ran noted too", "Not that."];
  expect(firstHeard(heard, ...texts)).toEqual([2, 2, 4, 6, 7]);
  expect(stdout.match(/what the tool \w+ does/g)).toContain("what the tool mcp__own__launch does");
  expect(stdout).not.toMatch(/what the tool mcp__own__(?:run|exec)/);
});

test("the adapter's type fits the SDK's", async (context) => {
  const world = await agentWorld(context, "claude");
  const source = `
    import type { Options } from "${join(world.agents, SDK, "sdk.js")}";
    import type { ClaudeAgentHooks } from "${repoFile("src/adapters/claude-agent-sdk.js")}";
    export const fits = (hooks: ClaudeAgentHooks): Options => ({ hooks });
  `;
  const compilerOptions = { rootDir: "/", noEmit: true, typeRoots: [repoFile("node_modules/@types")] };
  const files = [world.inProject("fits.mts", source)];
  world.inProject("tsconfig.json", { extends: repoFile("tsconfig.json"), compilerOptions, files, include: [] });
  const checked = await run(repoFile("node_modules/.bin/tsc"), ["-p", world.project], { env: world.env });
  expect(checked).toMatchObject({ exitCode: 0, stdout: "" });
});

test("the example of an agent loop obeys an engine", async (context) => {
  const world = await agentWorld(context, "claude");
  world.userHooks(await houseRules());
  const script = [world.shell("touch made-forbidden"), world.shell("touch made-allowed; expr 6000 + 543")];
  const { heard } = await world.session(script, [process.execPath, repoFile("examples/agent-loop.js"), "Do the task."]);

  expect(world.filesLike("made-")).toEqual(["made-allowed"]);
  expect(firstHeard(heard, "Refused: Not that file.", "6543", "Run the tests first.")).toEqual([1, 2, 3]);
  expect(heard).toHaveLength(4);
});
