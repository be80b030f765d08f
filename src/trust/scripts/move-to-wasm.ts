import type { CommandHandler, Hook, WasmHandler } from "../../config/hook.js";
import type { AdmitOptions, AdmittedHook } from "../admit.js";
import { type NodeScriptOptions, nodeScriptOf, startOf } from "./node-script.js";
import type { NotNodeScript } from "./thin-shell.js";

type Moved = Required<Pick<AdmittedHook<WasmHandler>, "handler" | "movedFrom" | "script">>;

/** The Wasm handler that stands for a command hook's Node script. */
export function moveToWasm(
  hook: Hook<CommandHandler>,
  { project, folders, stamps }: AdmitOptions,
  mayParse?: NodeScriptOptions["mayParse"],
): Moved | NotNodeScript {
  const script = nodeScriptOf(hook, { project, home: folders.home, stamps, mayParse });
  if ("whyNot" in script) return script;
  const { path, args, env } = script;
  const handler: WasmHandler = { type: "wasm", module: path, args, env, grants: hook.handler.grants, limits: {} };
  return { handler, movedFrom: hook.handler, script: { ...script, start: startOf(script, hook) } };
}
