import type { OwnAction } from "../../agents/index.js";
import { commandIn, isCommonTool, readAction } from "../../agents/tools/action.js";
import { argumentsIn, guessUses, inWords } from "../../agents/tools/arguments.js";
import { readPatch } from "../../agents/tools/patch.js";
import { stringsIn } from "../../agents/values.js";
import type { JsonObject } from "../../event/event.js";
import { asString } from "../../system/json.js";

/** The one thing that a call does, if the names of its tool and its arguments leave no doubt. */
export function guessAction(name: string, input: JsonObject, cwd: string): OwnAction | undefined {
  const action =
    byArguments(inWords(name), input, cwd) ??
    (isCommonTool(name) ? readAction(name, input, { cwd, locate: (path) => path }) : undefined);
  return action?.kind === "other" ? undefined : action;
}

function byArguments(verbs: string, input: JsonObject, cwd: string): OwnAction | undefined {
  const used = [...argumentsIn(input)].flatMap((argument) =>
    guessUses(verbs, argument, ["read", "write"]).map((use) => ({ ...argument, use })),
  );
  const isPlain = used.every(
    ({ key, beside, use }) =>
      beside === input && (typeof input[key] === "string" || (use === "command" && !key.endsWith("s"))),
  );
  if (!isPlain) return undefined;
  const [first, second] = used.sort((a, b) => a.use.localeCompare(b.use));
  const text = first?.texts[0] ?? "";
  const rest = Object.entries(input).filter(([key, value]) => key !== first?.key && stringsIn(value).length > 0);
  const named = (pattern: RegExp): string | undefined =>
    asString(rest.find(([key]) => pattern.test(inWords(key)))?.[1]);
  const pattern = named(/^(?:pattern|query|regex)$/);

  switch (used.map(({ use }) => use).join()) {
    case "command":
    case "command,folder":
      return { kind: "shell", command: commandIn(input, first?.key ?? ""), cwd: second?.texts[0] };
    case "read":
      if (rest.length === 0) return { kind: "read", path: text };
      return pattern !== undefined && /search|grep/.test(verbs) ? { kind: "search", pattern, path: text } : undefined;
    case "list":
      return { kind: "listFiles", pattern: pattern ?? "*", path: text };
    case "address":
      return /^https?:\/\//i.test(text) ? { kind: "fetch", url: text } : undefined;
    case "write": {
      const [oldText, newText] = [named(/^old_/), named(/^(?:contents?|text|data|file_text|new_\w+)$/)];
      if (rest.length === 0 && /delete|remove/.test(verbs)) {
        return { kind: "edit", changes: [{ kind: "delete", path: text, newText: "" }] };
      }
      if (newText === undefined || rest.length !== (oldText === undefined ? 1 : 2)) return undefined;
      const change = oldText ? ({ kind: "update", oldText } as const) : ({ kind: "create" } as const);
      return { kind: "edit", changes: [{ ...change, path: text, newText }] };
    }
    case "": {
      const changes = /patch/.test(verbs) ? readPatch(stringsIn(input).join("\n"), cwd) : [];
      return changes.length > 0 ? { kind: "edit", changes } : undefined;
    }
    default:
      return undefined;
  }
}
