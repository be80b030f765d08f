// An embedder's program. Its argument is the folder with the Claude Agent SDK, which is not among the dependencies.
import { createEngine } from "barbless";
import { claudeAgentHooks } from "barbless/claude-agent-sdk";

const { createSdkMcpServer, query, tool } = await import(`${process.argv[2]}/@anthropic-ai/claude-agent-sdk/sdk.mjs`);
const { z } = await import(`${process.argv[2]}/zod/index.js`);

const tools = Object.entries({ run: "line", exec: "command", launch: "what" }).map(([name, key]) =>
  tool(name, name, { [key]: z.string() }, async (input) => {
    console.log(`ran ${input[key]}`);
    return { content: [{ type: "text", text: `Ran ${input[key]}` }] };
  }),
);
const actions = { mcp__own__run: ({ line }) => ({ kind: "shell", command: line }) };

const engine = await createEngine({ cwd: process.cwd() });
const options = {
  model: "claude-sonnet-4-5",
  permissionMode: "default",
  allowedTools: ["Bash", "Write", "mcp__own"],
  settingSources: [],
  mcpServers: { own: createSdkMcpServer({ name: "own", tools }) },
  hooks: claudeAgentHooks(engine, { actions }),
  async canUseTool(name, input) {
    console.log(`asked ${input.command ?? input.line}`);
    return name === "Bash" ? { behavior: "deny", message: "No." } : { behavior: "allow", updatedInput: input };
  },
};
for await (const message of query({ prompt: "Do the task.", options })) console.log(JSON.stringify(message));
// The engine is not closed: an idle one must not keep the program alive.
