import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { visit } from "jsonc-parser";
import * as z from "zod/mini";
import { addGroup, settingAt } from "../../../agents/setup/settings-text.js";
import { omit } from "../../../agents/values.js";
import { OUR_FIELDS } from "../../../config/entries/handler.js";
import type { Agent } from "../../../event/agent.js";
import { MAX_CONFIG_BYTES } from "../../../event/limits.js";
import { InputError } from "../../../system/errors.js";
import { asObject, isObject } from "../../../system/json.js";
import { readExactText, withRoot } from "../../../system/json-edits.js";
import { readText } from "../../../system/read-file.js";
import { saveFile } from "../../../system/save-file.js";
import type { UserFolders } from "../../../system/user-folders.js";
import { parseChecked } from "../../parse-json.js";
import { type Move, requireEditable } from "./plan.js";

const edit = z.object({ file: z.string(), before: z.string(), after: z.string() });
const record = z.object({ version: z.literal(1), moves: z.array(z.object({ theirs: edit, ours: edit })) });

function recordFile(agent: Agent, { data }: UserFolders): string {
  return join(data, "adopted", `${agent}.json`);
}

export function recordedMoves(agent: Agent, folders: UserFolders): Move[] {
  const file = recordFile(agent, folders);
  const text = readText(file, 64 * MAX_CONFIG_BYTES);
  return text === undefined ? [] : parseChecked(record, text, file).moves;
}

/** An agent's settings may hold keys, so only the user can read the record. */
export function recordMoves(agent: Agent, folders: UserFolders, moves: readonly Move[]): void {
  if (moves.length === 0) rmSync(recordFile(agent, folders), { force: true });
  else saveFile(recordFile(agent, folders), JSON.stringify({ version: 1, moves }), { private: true });
}

export interface Undoing extends Move {
  /** The texts whose comments would be lost, and the new files that keep them. */
  kept: { file: string; text: string }[];
}

/** Files that nobody has touched since get their very bytes back. Otherwise the hooks go back as they are now. */
export function planUndo(moves: readonly Move[]): Undoing[] {
  const byFile = new Map(moves.map((move) => [move.ours.file, move.theirs.file]));
  return [...byFile].flatMap(([ourFile, theirFile]) => {
    const now = { theirs: readExactText(theirFile, MAX_CONFIG_BYTES), ours: readExactText(ourFile, MAX_CONFIG_BYTES) };
    let { theirs, ours } = now;
    const own = moves.filter((each) => each.ours.file === ourFile);
    for (const move of own.toReversed()) {
      // The agent's file is still as it was if the move was cut short.
      if (ours !== move.ours.after || ![move.theirs.after, move.theirs.before].includes(theirs)) break;
      [theirs, ours] = [move.theirs.before, move.ours.before];
    }
    requireEditable(ourFile, ours);
    requireOnlyGroups(ourFile, ours);
    for (const [event, groups] of Object.entries(asObject(settingAt(ours, "hooks")))) {
      requireEditable(theirFile, theirs);
      for (const group of [groups].flat().map(asObject)) {
        const hooks = [group.hooks].flat().map(asObject).map(asTheAgents);
        theirs = addGroup(withRoot(theirs, "{}"), event, { ...group, hooks });
      }
    }
    if (now.ours === "") return [];
    // A group goes from one file to the other as data, so the comments in it stay behind both times.
    const losing = [{ before: now.ours, after: "" }, ...own.map((move) => move.theirs)].filter(({ before, after }) => {
      const left = new Set([after, theirs].flatMap(commentsOf));
      return commentsOf(before).some((comment) => !left.has(comment));
    });
    const freeName = freeNamesBeside(ourFile);
    return {
      kept: losing.map(({ before }) => ({ file: freeName(), text: before })),
      theirs: { file: theirFile, before: now.theirs, after: theirs },
      ours: { file: ourFile, before: now.ours, after: "" },
    };
  });
}

function commentsOf(text: string): string[] {
  const comments: string[] = [];
  visit(text, { onComment: (offset, length) => void comments.push(text.slice(offset, offset + length)) });
  return comments;
}

/** They don't end in `.json`, so no hook is read from them. */
function freeNamesBeside(file: string): () => string {
  let number = 0;
  return () => {
    do number++;
    while (existsSync(`${file}.${number}.bak`));
    return `${file}.${number}.bak`;
  };
}

/** The file is removed afterwards, so whatever else the user has put in it would be lost. */
function requireOnlyGroups(file: string, text: string): void {
  const { hooks, ...rest } = omit(asObject(settingAt(text)), ["$schema", "version"]);
  const isGroup = (group: unknown): boolean => [asObject(group).hooks].flat().every(isObject);
  const odd = Object.entries(asObject(hooks)).filter(([, groups]) => ![groups].flat().every(isGroup));
  const [place] = [...Object.keys(rest), ...odd.map(([event]) => `hooks.${event}`)];
  if (place === undefined) return;
  throw new InputError(
    `${file}: "${place}" can't be given back, so its hooks stay with Barbless. Put each handler in a group of an event under "hooks", move all else out, and run this again.`,
  );
}

function asTheAgents(handler: Record<string, unknown>): Record<string, unknown> {
  return { ...omit(handler, OUR_FIELDS), ...(handler.asWasm === true && { grants: undefined }) };
}
