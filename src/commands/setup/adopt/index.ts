import { rmSync } from "node:fs";
import { Argument, type Command } from "commander";
import { createPatch } from "diff";
import { titleOf } from "../../../agents/profiles.js";
import { isInstalled } from "../../../agents/setup/index.js";
import { AGENTS, type Agent } from "../../../event/agent.js";
import { MAX_CONFIG_BYTES } from "../../../event/limits.js";
import { InputError } from "../../../system/errors.js";
import { readExactText } from "../../../system/json-edits.js";
import { plainLine, plainText } from "../../../system/plain-text.js";
import { saveFile } from "../../../system/save-file.js";
import { userFolders } from "../../../system/user-folders.js";
import { confirm } from "../../confirm.js";
import { takeInventory } from "../../inspection/inventory.js";
import { requireUser } from "../../only-the-user.js";
import { type Edit, type Move, planAdoption } from "./plan.js";
import { planUndo, recordedMoves, recordMoves } from "./undo.js";

interface AdoptFlags {
  yes?: boolean;
  dryRun?: boolean;
  undo?: boolean;
  wasm: boolean;
}

export function register(program: Command): void {
  program
    .command("adopt")
    .description("move your own hooks from an agent's settings to Barbless, which then runs them for every agent")
    .addArgument(new Argument("<agent>").choices(AGENTS))
    .option("-y, --yes", "agree to the change that is shown")
    .option("--dry-run", "only show the change")
    .option("--no-wasm", "leave Node scripts as commands")
    .option("--undo", "give the hooks back to the agent")
    .action(async (agent: Agent, flags: AdoptFlags) => {
      if (!flags.dryRun) requireUser("adopt");
      console.log(plainText(await (flags.undo ? undo(agent, flags) : adopt(agent, flags))));
    });
}

async function adopt(agent: Agent, flags: AdoptFlags): Promise<string> {
  const title = titleOf(agent);
  if (!isInstalled(agent, process.env)) {
    throw new InputError(
      `${title} doesn't call Barbless, so the hooks would stop. Run \`barbless install ${agent}\` first.`,
    );
  }
  // From `/`, so that no project has a say in the user's settings.
  const inventory = await takeInventory({ cwd: "/", sources: [agent] });
  const { folders } = inventory.place;
  const earlier = recordedMoves(agent, folders);
  const { moves, notes } = await planAdoption(agent, inventory, flags.wasm);
  for (const note of notes) console.log(plainLine(note));
  if (moves.length === 0) return `${title} has no hooks of yours to move.`;
  if (!(await agreed(moves, flags, "Move them?"))) return "Nothing was changed.";

  // In this order, so that a hook is never in neither place.
  recordMoves(agent, folders, [...earlier, ...moves]);
  for (const { ours } of moves) saveFile(ours.file, ours.after, { private: true });
  for (const { theirs } of moves) saveFile(theirs.file, theirs.after);
  return `Barbless now runs these hooks. Restart any ${title} session that is open. To undo it: barbless adopt ${agent} --undo`;
}

async function undo(agent: Agent, flags: AdoptFlags): Promise<string> {
  const moves = planUndo(recordedMoves(agent, userFolders()));
  if (moves.length === 0) return `No hooks were adopted from ${titleOf(agent)}.`;
  return (await agreed(moves, flags, "Give them back?")) ? giveBack(agent).join("\n") : "Nothing was changed.";
}

/** Undoes an adoption, if there is one. Returns what to tell the user. */
export function giveBack(agent: Agent): string[] {
  const folders = userFolders();
  const moves = planUndo(recordedMoves(agent, folders));
  for (const { file, text } of moves.flatMap(({ kept }) => kept)) saveFile(file, text, { private: true });
  for (const { theirs } of moves) saveFile(theirs.file, theirs.after);
  for (const { ours } of moves) rmSync(ours.file);
  recordMoves(agent, folders, []);
  return moves.flatMap(({ theirs, kept }) => [
    `Gave the adopted hooks back to ${titleOf(agent)}: ${theirs.file}`,
    ...kept.map(({ file }) => `Your comments can't go with them, and are kept in ${file}`),
  ]);
}

async function agreed(moves: readonly Move[], { yes, dryRun }: AdoptFlags, question: string): Promise<boolean> {
  const edits: Edit[] = moves.flatMap(({ theirs, ours }) => [theirs, ours]);
  for (const { file, before, after } of edits)
    console.log(plainText(createPatch(file, before, after).replaceAll("\r\n", "\n")));
  if (dryRun) return false;
  if (!yes && !(await confirm(question)))
    throw new InputError("Nothing was changed. Answer y, or give --yes, to agree.");
  const changed = edits.find(({ file, before }) => readExactText(file, MAX_CONFIG_BYTES) !== before);
  if (changed) throw new InputError(`${changed.file} was changed meanwhile. Nothing was moved: run this again.`);
  return true;
}
