import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { COMMON } from "../../agents/profiles.js";
import { HOOK, type JudgedPart, PERMISSION, SWITCH } from "../../agents/project-sources.js";
import type { CommandHandler, Hook } from "../../config/hook.js";
import { NO_GRANTS } from "../../event/grants.js";
import { InputError, messageOf } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { ABSENT, fileState, UNREADABLE } from "../file-state.js";
import { scriptFilesOf } from "../scripts/script-files.js";
import type { PartApproval } from "../store.js";
import { shown } from "../wording.js";
import { placeOf } from "./keys.js";
import type { PartReview } from "./part-review.js";
import { shownValue } from "./wording.js";

interface Options {
  project: string;
  home: string;
  jailed: boolean;
  /** Whether these are all the parts of their files. */
  isWhole: boolean;
}

interface Lists {
  parts: PartApproval[];
  declined: string[];
}

const LIMITS: Record<string, string> = {
  [HOOK]: "Barbless doesn't run this one. It runs only where an agent loads the project by itself.",
  [SWITCH]: "It is never passed on. It holds only where an agent loads the project by itself.",
};

export function reviewParts(
  parts: readonly JudgedPart[],
  options: Options,
): { reviews: PartReview[]; recordIn(old: Lists): Lists } {
  const { project, jailed, isWhole } = options;
  const approvals: PartApproval[] = [];
  const reviews = parts.map((part): PartReview => {
    const { noun, file, keys, digest, status } = part;
    const place = placeOf(keys);
    const about = { what: noun, where: shown([file, place].filter(Boolean).join(", ")), value: shownValue(part) };
    try {
      const files = scriptsOf(part, options);
      if (!jailed) approvals.push({ file, place, digest, files });
      const present = files.filter(([, state]) => state !== ABSENT && state !== "folder").map(([path]) => shown(path));
      const change = status === "trusted" ? "unchanged" : status === "changed" ? "changed" : "new";
      return { ...about, files: present, status: change, why: LIMITS[noun] };
    } catch (error) {
      return { ...about, files: [], status: "unreadable", why: shown(messageOf(error)) };
    }
  });

  const [digests, files] = [new Set(parts.map(({ digest }) => digest)), new Set(parts.map(({ file }) => file))];
  const trusted = new Set(approvals.map(({ digest }) => digest));
  // What was approved in another folder of the project, or for another agent, stays.
  const stays = ({ digest, file }: PartApproval): boolean =>
    !digests.has(digest) && !(isWhole && (files.has(file) || !existsSync(join(project, file))));
  return {
    reviews,
    recordIn: (old) => ({
      parts: [...old.parts.filter(stays), ...approvals],
      declined: [...new Set([...old.declined, ...digests])].filter((digest) => !trusted.has(digest)),
    }),
  };
}

/** Any text in a part may be a command, or a path that a program loads. */
function scriptsOf({ noun, keys, value, folder, fault }: JudgedPart, { project, home }: Options): [string, string][] {
  if (fault) throw new InputError(fault);
  const commands = noun === PERMISSION || (keys.length === 0 && !Array.isArray(value)) ? [] : commandsIn(value);
  const paths = commands.flatMap((handler) => {
    const hook = { dialect: COMMON, handler, origin: { folder, level: folder } } as Hook<CommandHandler>;
    return scriptFilesOf(hook, project, home);
  });
  return [...new Set(paths.map((path) => relative(project, path)))].map((path) => {
    const state = fileState(project, path);
    if (state === UNREADABLE) throw new InputError(`${path} is no readable, regular file, or is too large.`);
    return [path, state];
  });
}

function commandsIn(value: unknown): CommandHandler[] {
  const handler = (command: string, args?: string[]): CommandHandler => ({
    type: "command",
    command,
    args,
    grants: NO_GRANTS,
  });
  if (typeof value === "string") return [handler(value)];
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  if (!isObject(value)) return [];
  const { command, args, ...rest } = value;
  const isDirect = typeof command === "string" && Array.isArray(args);
  return isDirect
    ? [handler(command, args.map(String)), ...commandsIn(rest)]
    : Object.values(value).flatMap(commandsIn);
}
