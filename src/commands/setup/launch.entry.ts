// One launch. Its arguments are `[--moved] COMMAND ARGS...`.
import { basename, isAbsolute } from "node:path";
import { InputError } from "../../system/errors.js";
import { isExecutable } from "../../system/file-kind.js";
import { plainText } from "../../system/plain-text.js";
import { execAgent } from "./exec.js";
import { agentStartedBy } from "./launcher-file.js";

async function launch(words: string[]): Promise<void> {
  const hasMoved = words[0] === "--moved";
  const [command = "", ...args] = words.slice(hasMoved ? 1 : 0);
  const agent = agentStartedBy(command);
  if (hasMoved && agent) {
    const { mendPaths } = await import("./install.js");
    for (const line of await mendPaths(agent, process.env)) console.error(plainText(`Barbless: ${line}`));
  }
  // An editor's extension that takes a wrapper gives it the path of its own copy of the agent first.
  const [first = ""] = args;
  const isWrapping = isAbsolute(first) && basename(first) === command && isExecutable(first);
  await (isWrapping ? execAgent(first, args.slice(1)) : execAgent(command, args));
}

launch(process.argv.slice(2)).catch((error: unknown) => {
  if (!(error instanceof InputError)) throw error;
  console.error(plainText(`barbless: ${error.message}`));
  process.exitCode = 1;
});
