import { existsSync, linkSync } from "node:fs";
import { join } from "node:path";
import { type Git, linesOf } from "./run-git.js";

/** A pack with all that `tips` lead to and the layers before it lack. */
export interface Layer {
  tips: string[];
  pack: string;
}

/** What an earlier view of the same store has packed already. */
export interface Packed {
  view: string;
  layers: Layer[];
}

/** Not the stash, nor the refs under which tools keep snapshots of the working tree. */
const COMMITTED = /^refs\/(?:heads|tags|remotes|notes|replace)\//;
const MAX_LAYERS = 16;
/** The first layer ends this far behind HEAD, so that an amend or a rebase seldom outdates it. */
const SETTLED_COMMITS = 20;

/** The objects that branches, tags and the `heads` of worktrees name. */
export async function committedTips(heads: string[], git: Git): Promise<string[]> {
  const refs = linesOf(await git(["for-each-ref", "--format=%(objectname) %(refname)"])).map((line) => line.split(" "));
  const named = refs.filter(([, name = ""]) => COMMITTED.test(name)).map(([id]) => id as string);
  return [...new Set([...named, ...(await present(heads, git))])].sort();
}

/** Packs into `view` all that `tips` lead to, and nothing else. It copies only what `earlier` lacks. */
export async function packHistory(tips: string[], view: string, git: Git, earlier?: Packed): Promise<Layer[]> {
  const layers = earlier ? await adopt(earlier, tips, view, git) : [];
  const stages = layers.length > 0 ? [tips] : [await present([`HEAD~${SETTLED_COMMITS}`], git), tips];
  for (const stage of stages) {
    const had = layers.at(-1)?.tips ?? [];
    if (stage.join() === had.join()) continue;
    layers.push({ tips: stage, pack: await pack(view, git, [...stage, ...had.map(not)], "--revs") });
  }
  return layers;
}

/** Packs objects into `view`, and gives the pack's name. A partial clone lacks some, and so will the view. */
export async function pack(view: string, git: Git, input: string[], ...options: string[]): Promise<string> {
  const fast = ["--quiet", "--window=0", "--delta-base-offset", "--missing=allow-any"];
  return (await git(["pack-objects", ...fast, ...options, join(view, "objects/pack/pack")], input)).trim();
}

/** The ids of those of the named objects that git has. */
export async function present(names: string[], git: Git): Promise<string[]> {
  if (names.length === 0) return [];
  const answers = linesOf(await git(["cat-file", "--batch-check=%(objectname)", "--buffer"], names));
  return answers.filter((answer) => !answer.includes(" "));
}

export function not(id: string): string {
  return `^${id}`;
}

/** Takes over the layers that are still committed. One whose commit was amended away may hold a secret. */
async function adopt({ view: from, layers }: Packed, tips: string[], view: string, git: Git): Promise<Layer[]> {
  const kept = layers.slice(0, layers.length < MAX_LAYERS ? undefined : 1);
  const current = new Set(tips);
  const isCommitted = async ({ tips: old }: Layer): Promise<boolean> =>
    old.every((id) => current.has(id)) ||
    (await git(["rev-list", "--max-count=1", "--stdin"], [...old, ...tips.map(not)]).catch(() => "gone")) === "";
  while (kept.length > 0 && !(await isCommitted(kept.at(-1) as Layer))) kept.pop();

  for (const [index, layer] of kept.entries()) {
    try {
      for (const file of ["pack", "idx"].map((ending) => `objects/pack/pack-${layer.pack}.${ending}`)) {
        // Two layers with nothing new in them are the same empty pack.
        if (!existsSync(join(view, file))) linkSync(join(from, file), join(view, file));
      }
    } catch {
      return kept.slice(0, index);
    }
  }
  return kept;
}
