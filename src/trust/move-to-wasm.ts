import type { CommandHandler, Hook, WasmHandler } from "../config/hook.js";
import type { AdmitOptions } from "./admit.js";
import { type NotNodeScript, nodeScriptOf } from "./node-script.js";

/** The Wasm handler that stands for a command hook's Node script. */
export function moveToWasm(
  hook: Hook<CommandHandler>,
  { project, folders, stamps }: AdmitOptions,
): { handler: WasmHandler; movedFrom: CommandHandler } | NotNodeScript {
  const script = nodeScriptOf(hook, { project, home: folders.home, stamps });
  if ("whyNot" in script) return script;
  const { path, args, env } = script;
  const handler: WasmHandler = { type: "wasm", module: path, args, env, grants: hook.handler.grants, limits: {} };
  return { handler, movedFrom: hook.handler };
}
