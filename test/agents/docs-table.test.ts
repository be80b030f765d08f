import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answer, receive } from "../../src/agents/index.js";
import { PROFILES } from "../../src/agents/profiles.js";
import { toolNameIn } from "../../src/agents/tools/translate.js";
import { parseObject } from "../../src/system/json.js";
import { repoFile } from "../support/world.js";

const HEAD = ["Agent", "Name", "Installed in", "Shell", "Edits", "An MCP tool", "`ask` before a tool"];
const code = (...texts: string[]) => [...new Set(texts)].map((text) => `\`${text}\``).join(", ");

function rowOf([agent, { protocol, config, setup }]) {
  const before = (tool: object) => receive({ kind: "preToolUse", tool }, { agent, cwd: "/" });
  const nameOf = (tool: object) => toolNameIn(agent, before(tool).event.tool, agent);
  const editing = (kind: string) => nameOf({ kind: "edit", changes: [{ kind, path: "a", oldText: "", newText: "" }] });
  const shell = { kind: "shell", command: "ls" };
  const reply = answer(before(shell), { decision: "ask", context: [], messages: [], runs: [] });
  const { verdict } = protocol.readReply(reply, parseObject(reply.stdout), before(shell));
  return [
    protocol.title,
    code(agent),
    code(`~/${config.homeFolder}/${setup.installation.file}`),
    code(nameOf(shell)),
    code(editing("update"), editing("create")),
    code(nameOf({ kind: "mcp", server: "db", tool: "query" })),
    verdict.decision === "ask" ? "Asks" : "Denies",
  ];
}

// `npx vitest run docs-table -u` writes it anew.
test("the table of agents in the docs is what the profiles say", async () => {
  const rows = [HEAD, ...Object.entries(PROFILES).map(rowOf)];
  const widths = HEAD.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows
    .toSpliced(
      1,
      0,
      widths.map((width) => "-".repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |\n`);
  const page = readFileSync(repoFile("docs/agents.md"), "utf8");
  const firstTable = /^(\|.*\n)+/m;
  await expect(page.replace(firstTable, () => table.join(""))).toMatchFileSnapshot("../../docs/agents.md");
});
