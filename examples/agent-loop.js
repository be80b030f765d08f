// An agent of one's own, with one tool, that asks Barbless before each command and before it stops.
// It runs what the model says, so try it in a folder that you can spare:
//   ANTHROPIC_API_KEY=... node agent-loop.js "Count the lines of code."
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import Anthropic from "@anthropic-ai/sdk";
import { createEngine } from "barbless";

const MAX_TURNS = 20;
const input_schema = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
const tools = [{ name: "Bash", description: "Runs a shell command.", input_schema }];

const model = new Anthropic();
const engine = await createEngine({ cwd: process.cwd() });
const session = { id: randomUUID() };

async function judge(event) {
  const outcome = await engine.dispatch({ ...event, session });
  for (const message of outcome.messages) console.error(message);
  return outcome;
}

async function runCommand(asked) {
  const before = await judge({ kind: "preToolUse", tool: { kind: "shell", command: asked } });
  // Nobody is here to be asked, so an ask is a refusal too.
  if (before.decision === "deny" || before.decision === "ask") return `Refused: ${before.reason}`;

  const command = before.updatedInput?.command ?? asked;
  const { stdout, stderr, status } = spawnSync(command, { shell: true, encoding: "utf8" });
  const result = { text: stdout + stderr, exitCode: status ?? 1 };
  const after = await judge({ kind: "postToolUse", tool: { kind: "shell", command }, result });
  return [result.text, ...before.context, ...after.context, after.reason ?? ""].join("\n");
}

const messages = [{ role: "user", content: process.argv[2] }];
let alreadyContinued = false;

for (let turn = 0; turn < MAX_TURNS; turn++) {
  const request = { model: "claude-sonnet-4-5", max_tokens: 4096, tools, messages };
  const { content } = await model.messages.stream(request).finalMessage();
  messages.push({ role: "assistant", content });

  const results = [];
  for (const block of content) {
    if (block.type === "text") console.log(block.text);
    if (block.type === "tool_use") {
      results.push({ type: "tool_result", tool_use_id: block.id, content: await runCommand(block.input.command) });
    }
  }
  if (results.length > 0) {
    messages.push({ role: "user", content: results });
    continue;
  }

  const stop = await judge({ kind: "stop", alreadyContinued });
  if (stop.decision !== "deny") break;
  alreadyContinued = true;
  messages.push({ role: "user", content: stop.reason ?? "Keep working." });
}

await engine.close();
