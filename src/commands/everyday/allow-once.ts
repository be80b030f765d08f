import { choicesFolder } from "../../config/choices/choices.js";
import type { Place } from "../../config/place.js";
import { Exceptions } from "../../engine/objections/exceptions.js";
import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { confirm } from "../confirm.js";
import { shortId } from "../inspection/log-report.js";
import { describeBlocked, lastBlocked, stopped } from "./blocked-call.js";

export const EXCEPTION_MINUTES: number = 10;

export interface AllowFlags {
  yes?: boolean;
  always?: boolean;
  revoke?: boolean;
}

export async function allowOnce(
  id: string | undefined,
  { yes, always, revoke }: AllowFlags,
  place: Place,
): Promise<string> {
  const exceptions = new Exceptions(choicesFolder(place));
  if (revoke) {
    const due = exceptions.all().filter(({ call, project }) => (id ? call.startsWith(id) : project === place.project));
    if (id && due.length === 0)
      throw new InputError(`No exception has the ID ${plainLine(id, 70)}. \`barbless choices\` lists them.`);
    const lines = due
      .filter(({ call }) => exceptions.revoke(call))
      .map(({ excerpt }) => `Revoked: ${plainLine(excerpt)}`);
    return lines.join("\n") || "This project has no exceptions.";
  }

  const blocked = await lastBlocked(place, id, ({ call }) => call !== undefined);
  const call = blocked.call as string;
  console.log(`${describeBlocked(blocked)}\n`);
  const firm = blocked.runs.find((run) => stopped(run) && !run.key && run.decision === "deny");
  const hooks = blocked.runs.flatMap(({ key, waived }) => (key && waived !== "observe" ? key : []));
  if (firm || hooks.length === 0) {
    throw new InputError(
      `No exception lifts the objection of ${plainLine((firm ?? blocked.runs.find(stopped))?.hook ?? "")}.`,
    );
  }
  if (!yes && !(await confirm(`Let this exact call pass ${always ? "from now on" : "once"}?`))) {
    throw new InputError("Nothing was allowed. Answer y, or give --yes, to allow it.");
  }
  exceptions.grant({
    ...{ version: 1, call, project: place.project, hooks, excerpt: blocked.excerpt ?? blocked.event },
    expires: always ? undefined : Date.now() + EXCEPTION_MINUTES * 60_000,
  });
  return always
    ? `This exact call now passes in this project. To undo that: barbless allow-once --revoke ${shortId(call)}`
    : `This exact call will pass once, in this project, within ${EXCEPTION_MINUTES} minutes. Tell the agent to try it again.`;
}
