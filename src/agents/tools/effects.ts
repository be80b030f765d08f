// All that a call does which its one action doesn't say.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { FileChange, Session, ToolAction, ToolCall } from "../../event/event.js";
import { MAX_READINGS } from "../../event/limits.js";
import { attempt, InputError } from "../../system/errors.js";
import { namesThroughLinks } from "../../system/links.js";
import { PROFILES } from "../profiles.js";
import type { Protocol } from "../protocol.js";
import { stringsIn } from "../values.js";
import { addressesIn, commandIn, isCommonTool } from "./action.js";
import {
  type Argument,
  type ArgumentUse,
  argumentsIn,
  firstKeys,
  guessUses,
  isFilterName,
  isPathName,
} from "./arguments.js";
import { pathsPicked } from "./filters.js";
import { withHome } from "./paths.js";
import { spellingOf } from "./read-tool.js";

/** An action, and the folder that it happens in if that is not the call's own. */
export type Effect = ToolAction & { cwd?: string };

export const TOO_MANY: string = `The call names more files or commands than the ${MAX_READINGS} that are judged one by one, or too much text for them. Make it in parts.`;

/** The same effect may come twice, and one may be the call's own action. It throws an `InputError` past a limit. */
export function* effectsOf(tool: ToolCall, session: Session): Generator<Effect> {
  const { name, id, input, ...action } = tool;
  yield* throughLinks(action, session.cwd);
  if (tool.kind === "fetch") for (const url of addressesIn(input)) yield { kind: "fetch", url };

  const used = usedArguments(tool, session);
  const folderFor = (...uses: ArgumentUse[]): string => {
    const named = used.find(({ use, key }) => uses.includes(use) && isPathName(key))?.texts[0];
    return resolve(session.cwd, withHome(named ?? "", session));
  };
  for (const { key, texts, beside } of used.filter(({ use }) => use === "command")) {
    for (const command of key.endsWith("s") ? texts : [commandIn(beside, key)]) {
      const effect: Effect = { kind: "shell", command, cwd: folderFor("folder") };
      yield* [effect, ...throughLinks(effect, session.cwd)];
    }
  }
  for (const argument of used.filter(({ use }) => !["command", "folder", "harmless"].includes(use))) {
    if (argument.use === "filter") {
      const folder = tool.kind === "search" ? (tool.path ?? session.cwd) : folderFor("read", "list");
      for (const path of pathsPicked(argument.texts, folder)) yield onFile(tool, argument, path);
      continue;
    }
    for (const text of argument.texts) {
      for (const path of pathsNamed(text, argument.use, tool, session)) yield onFile(tool, argument, path);
    }
  }
}

type UsedArgument = Argument & { use: ArgumentUse };

function usedArguments(tool: ToolCall, { agent }: Session): UsedArgument[] {
  const { protocol } = PROFILES[agent];
  const listed = Object.hasOwn(protocol.toolArguments, tool.name) ? protocol.toolArguments[tool.name] : undefined;
  const usesOf = (argument: Argument): ArgumentUse[] => {
    if (listed && Object.hasOwn(listed, argument.key)) return [listed[argument.key] as ArgumentUse];
    // An MCP server's paths are often those of another machine, so it takes a sign to hold one for a change.
    if (tool.kind === "mcp") return guessUses(tool.tool, argument, ["read"]);
    if (tool.kind === "other")
      return isKnownTool(protocol, tool.name) ? [] : guessUses(tool.name, argument, ["read", "write"]);
    if (tool.kind === "search" && isFilterName(argument.key)) return ["filter"];
    // One tool has other keys in another toolset, and ignores those that it doesn't know. So each path counts.
    return isPathName(argument.key) ? (PATH_USES[tool.kind] ?? []) : [];
  };
  const used: UsedArgument[] = [];
  for (const argument of argumentsIn(tool.input)) {
    for (const use of usesOf(argument)) used.push({ ...argument, use });
    if (used.length > 10 * MAX_READINGS) throw new InputError(TOO_MANY);
  }
  return used;
}

export function isKnownTool(protocol: Protocol, name: string): boolean {
  const isListed = Object.hasOwn(protocol.toolArguments, name) || protocol.harmlessTools.includes(name);
  return isListed || spellingOf(protocol, name) !== undefined || isCommonTool(name);
}

/** Each file that a path may be, under each of its names. */
function pathsNamed(text: string, use: ArgumentUse, tool: ToolCall, session: Session): string[] {
  const isOneAction = tool.kind !== "other" && tool.kind !== "mcp";
  const written = isOneAction ? text : localPath(text, use);
  if (!written) return [];
  const paths = PROFILES[session.agent].protocol.pathsMeant(written, session, tool.name, tool.input);
  // Any other tool has its own way with a path, and many know `~`.
  if (!isOneAction) paths.push(resolve(session.cwd, withHome(written, session)));
  const own = firstPathOf(tool);
  return [...new Set(paths)].flatMap((path) => (path === own ? [] : [resolve(path), ...namesThroughLinks(path)]));
}

export function firstPathOf(action: ToolAction): string | undefined {
  return action.kind === "edit" ? action.changes[0]?.path : "path" in action ? action.path : undefined;
}

const PATH_USES: Partial<Record<ToolAction["kind"], ArgumentUse[]>> = {
  read: ["read"],
  search: ["read"],
  listFiles: ["list"],
  edit: ["write"],
};

/** An address is no path, but for a file's. */
function localPath(text: string, use: ArgumentUse): string | undefined {
  if (text.startsWith("file://")) return attempt(() => fileURLToPath(text));
  return use === "address" || /^(?:[a-z][a-z\d+.-]{0,30}:\/\/|data:)/i.test(text) ? undefined : text;
}

/** The call's own action on another file, if it is of that sort. */
function onFile(tool: ToolCall, { use, beside }: UsedArgument, path: string): Effect {
  if (use === "list") return { kind: "listFiles", pattern: tool.kind === "listFiles" ? tool.pattern : "*", path };
  if (use !== "write")
    return tool.kind === "search" ? { kind: "search", pattern: tool.pattern, path } : { kind: "read", path };
  if (tool.kind === "edit") return { kind: "edit", changes: tool.changes.map((change) => ({ ...change, path })) };
  const newText = stringsIn(firstKeys(beside).map((key) => isPathName(key) || beside[key])).join("\n");
  return { kind: "edit", changes: [{ kind: "create", path, newText }] };
}

/** The same under the other names that links give to its files, or to the folder of its command. */
function throughLinks(effect: Effect, cwd: string): Effect[] {
  if (effect.kind === "shell") return namesThroughLinks(effect.cwd ?? cwd).map((each) => ({ ...effect, cwd: each }));
  if (effect.kind === "edit") {
    const changes = effect.changes.flatMap((change): FileChange[] => [
      ...namesThroughLinks(change.path).map((path) => ({ ...change, path })),
      ...namesThroughLinks(change.movedTo ?? "").map((movedTo) => ({ ...change, movedTo })),
    ]);
    return changes.length > 0 ? [{ kind: "edit", changes }] : [];
  }
  return "path" in effect ? namesThroughLinks(effect.path ?? "").map((path) => ({ ...effect, path })) : [];
}
