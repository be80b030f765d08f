import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { startRegistry } from "../commands/publishing/support/servers.js";
import { repoFile } from "../support/world.js";
import { blocksOf, runPage } from "./run-page.js";

const read = (name: string) => readFileSync(repoFile(`docs/${name}`), "utf8");
const runnable = readdirSync(repoFile("docs")).filter(
  (name) => name.endsWith(".md") && blocksOf(read(name)).some(({ role }) => role === "run"),
);

test("each kind of user has a page whose commands are run", () => {
  expect(runnable).toEqual(
    expect.arrayContaining(["tutorial.md", "trust.md", "embedding.md", "publishing.md", "teams.md"]),
  );
});

test.for(runnable)("the commands in %s work", { timeout: 300_000 }, async (name, context) => {
  const page = read(name);
  await runPage(page, page.includes("$REGISTRY") ? { REGISTRY: (await startRegistry(context)).host } : {});
});

describe("a page fails", () => {
  const block = (role: string, body: string) => `\`\`\`sh ${role}\n${body}\n\`\`\`\n`;

  test("when a command does", async () => {
    await expect(runPage(block("run", "barbless nonsense | cat") + block("run", "true"))).rejects.toThrow(
      "exit code 1",
    );
  });

  test("when a block prints something else", async () => {
    const page = block("file=a/b", "one two") + block("run", "cat a/b") + block("output", "one …o");
    await runPage(page);
    await expect(runPage(page + block("run", "true") + block("output", "one"))).rejects.toThrow('did not print "one"');
  });
});
