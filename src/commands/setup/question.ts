import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { JudgedPart } from "../../agents/project-sources.js";
import type { Place } from "../../config/place.js";
import { findJail } from "../../sandbox/jail/bubblewrap.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { plainText } from "../../system/plain-text.js";
import { describeReview } from "../../trust/describe-review.js";
import type { JudgedHook } from "../../trust/parts/state.js";
import { reviewProject, type TrustReview } from "../../trust/review.js";
import { shown } from "../../trust/wording.js";
import { writeApprovals } from "../../trust/write-store.js";
import { declining } from "./declining.js";

interface Question {
  hooks: readonly JudgedHook[];
  parts: readonly JudgedPart[];
  summary: readonly string[];
  /** The agent's. */
  title: string;
  /** What any answer but trust costs with this agent. */
  cost?: string;
}

type Choice = "confine" | "trust" | "skip" | "details" | "quit";

const KEYS: Record<string, Choice> = {
  ...{ "\r": "confine", "\n": "confine", c: "confine", t: "trust", s: "skip", d: "details" },
  ...{ q: "quit", "\x1b": "quit", "\x03": "quit", "\x04": "quit" },
};
/** What was typed before the question showed was meant for the agent. */
const DEAF_MS = 150;

/** Asks what to do with a project's unapproved things, and records the answer. */
export async function ask(
  place: Place & { project: string },
  { hooks, parts, summary, title, cost }: Question,
): Promise<void> {
  const { project, folders, env } = place;
  const hasJail = !("unavailable" in (await findJail(env, project, folders)));
  // The default key must grant nothing unseen. A grant such as `net` or `allow` reaches out of any confinement.
  const confinable = hasJail ? hooks.filter(isConfinable) : [];
  const review = (jailed: boolean, some: readonly JudgedHook[]): Promise<TrustReview> =>
    reviewProject(place, { jailed, parts, only: new Set(some.map(({ definition }) => definition)) });
  // Both come first, so that what is approved is what was there when the user was asked.
  const reviews = { confine: await review(true, confinable), trust: await review(false, hooks) };
  const text = [
    `Barbless: ${shown(project)} has things that you have not approved.`,
    ...summary.map((line) => `  ${line}`),
    "",
    `  Enter  Confine it: hooks run in ${hasJail ? "the jail or in Wasm" : "Wasm if they can"}, and the rest is held back`,
    ...(reviews.confine.offered ?? []).map((offer) => `         For the jailed hooks, that ${offer}`),
    "  t      Trust it: all of it runs as you, with no sandbox",
    "  s      Skip it: nothing of it runs outside Wasm",
    "  d      See the details",
    ...(cost ? ["", plainText(cost)] : []),
  ].join("\n");

  let choice = await choose(text);
  while (choice === "details") choice = await choose(`${describeReview(reviews.trust)}\n\n${text}`);
  if (choice === "quit") throw new InputError(`${title} was not started, and nothing was approved.`);

  const chosen = choice === "skip" ? undefined : reviews[choice];
  const unreadable = (all: readonly { status: string }[] = []): boolean =>
    all.some(({ status }) => status === "unreadable");
  const approved = choice === "trust" ? hooks : choice === "confine" ? confinable : [];
  const left = hooks.filter((hook) => unreadable(chosen?.hooks) || !approved.includes(hook));
  const seen = [...left.map(({ definition }) => sha256(definition)), ...parts.map(({ digest }) => digest)];
  await writeApprovals(project, folders, (old) => ({ ...old, declined: [...new Set([...old.declined, ...seen])] }));
  if (chosen) await declining(chosen).approve();
  if (choice === "trust" && (unreadable(chosen?.hooks) || unreadable(chosen?.parts))) {
    console.error("Some of it can't be approved. `barbless trust` says why.");
  }
  console.error("`barbless trust` changes this answer, and `barbless trust --revoke` forgets it.");
}

function isConfinable({ hook: { handler } }: JudgedHook): boolean {
  if (handler.type !== "command" && handler.type !== "wasm") return false;
  return Object.values(handler.grants).every((grant) => grant === false || grant.length === 0);
}

async function choose(text: string): Promise<Choice> {
  const { stdin, stderr } = process;
  stdin.setRawMode(true).resume();
  try {
    await sleep(DEAF_MS);
    stderr.write(`${text}\n> `);
    // A paste comes as one piece, and is no key.
    for await (const [piece] of on(stdin, "data", { close: ["end"] })) {
      const key = String(piece).toLowerCase();
      if (!Object.hasOwn(KEYS, key)) continue;
      stderr.write(`${KEYS[key]}\n`);
      return KEYS[key] as Choice;
    }
    return "quit";
  } finally {
    stdin.setRawMode(false).pause();
  }
}
