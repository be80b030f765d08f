// An embedder's program. Its argument is the path of the Claude Agent SDK, which is not among the dependencies.
import { claudeAgentHooks, createEngine } from "barbless";

const { query } = await import(process.argv[2]);
const engine = await createEngine({ cwd: process.cwd() });
const options = {
  model: "claude-sonnet-4-5",
  permissionMode: "default",
  allowedTools: ["Bash", "Write"],
  settingSources: [],
  hooks: claudeAgentHooks(engine),
};
for await (const message of query({ prompt: "Do the task.", options })) console.log(message.type);
// The engine is not closed: an idle one must not keep the program alive.
