import { matchSubjects, readingsOf, receive } from "../../agents/index.js";
import type { Hook } from "../../config/hook.js";
import { createSelector } from "../../config/select.js";
import { Sessions } from "../../engine/sessions/index.js";
import type { Agent } from "../../event/agent.js";
import { type Received, toolOf } from "../../event/event.js";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { readBytes } from "../../system/read-file.js";
import { readUpTo } from "../../system/read-stream.js";
import type { Inventory, Item } from "./inventory.js";

/** What one hook would do about one event. */
export interface Explanation {
  name: string;
  file?: string;
  place: string;
  matches: boolean;
  runs: boolean;
  why: string;
}

/** Asks the dispatcher's own selector about an event. It runs no hook, and changes no session. */
export function explainEvent(
  payload: unknown,
  { items, admitted, place }: Inventory,
  agent?: Agent,
): { event: string; hooks: Explanation[] } {
  const received = receive(payload, { agent, cwd: place.cwd, env: place.env });
  if (received.name === "") throw new InputError(received.incomplete ?? "The event has no name. Give an agent's JSON.");
  const anchors = { home: place.folders.home, project: place.project };
  const selects = (hook: Hook, each: Received = received): boolean => createSelector([hook], anchors)(each).length > 0;
  const { plain, further = [] } = readingsOf(received) ?? {};
  const readings = [plain ?? [], further].flat();
  const selected = createSelector(admitted, anchors)(received);
  const due = new Sessions(place.folders).enter(received, selected, admitted);

  const judge = ({ hook: declared, admitted: hook, whyNot }: Item): [boolean, string?] => {
    const subject = hook ?? declared;
    if (subject.event !== received.name) return [false, `It is a hook for ${subject.event}.`];
    if (!selects({ ...subject, condition: undefined })) return [false, describeMismatch(subject, received)];
    if (!selects(subject)) return [false, `The call doesn't fit its "if": ${subject.condition}.`];
    if (whyNot) return [true, whyNot];
    const chosen = selected.find(({ origin }) => origin === subject.origin);
    if (!chosen) return [true, "An earlier hook is the same, and runs in its place."];
    if (due.includes(chosen)) return [true, chosen.skipped];
    const { scope, once } = subject;
    const spent = 'it has run in this session, and has "once"';
    if (!scope) return [true, `It is used up: ${spent}.`];
    const inactive = `the ${scope.kind === "skill" ? "skill" : "sub-agent"} ${scope.name} is not running`;
    return [true, `It is not active: ${inactive}${once ? `, or ${spent}` : ""}.`];
  };

  const hooks = items.map((item) => {
    const { name, origin } = item.hook;
    const [matches, whyNot] = judge(item);
    const reading = matches ? undefined : readings.find((each) => selects(item.admitted ?? item.hook, each));
    if (reading) {
      const why = item.whyNot ?? item.admitted?.skipped;
      const part = `It may object to what the call does as a ${reading.name} of ${toolOf(reading.event)?.name}.`;
      return { name, file: origin.file, place: origin.place, matches: true, runs: !why, why: why ?? part };
    }
    const why = whyNot ?? describeMatch(item.hook, received);
    return { name, file: origin.file, place: origin.place, matches, runs: whyNot === undefined, why };
  });
  const tool = toolOf(received.event);
  return { event: `${received.name}${tool ? ` of ${tool.name}` : ""}, from ${received.event.session.agent}`, hooks };
}

export async function readEvent(file: string): Promise<Buffer> {
  const bytes = file === "-" ? await readUpTo(process.stdin, MAX_EVENT_BYTES) : readBytes(file, MAX_EVENT_BYTES);
  if (!bytes) throw new InputError(`${file} does not exist. Give a file that holds an event's JSON.`);
  return bytes;
}

export function formatExplanation({ event, hooks }: ReturnType<typeof explainEvent>): string {
  const rank = ({ runs, matches }: Explanation): number => Number(runs) + Number(matches);
  const lines = hooks
    .toSorted((a, b) => rank(b) - rank(a))
    .map((hook) => {
      const verdict = (["no match", "skipped", "runs"][rank(hook)] as string).padEnd(8);
      return `  ${verdict}  ${hook.name} (${plainLine(`${hook.file} ${hook.place}`)})\n            ${plainLine(hook.why, 600)}`;
    });
  return [`The event: ${plainLine(event, 200)}`, ...lines].join("\n");
}

function describeMismatch({ matcher, dialect }: Hook, received: Received): string {
  const subjects = (matchSubjects(dialect, received) ?? []).map((subject) => `"${subject}"`);
  return `Its matcher "${matcher}" doesn't match ${subjects.join(" or ")}.`;
}

function describeMatch({ matcher, condition, dialect }: Hook, received: Received): string {
  if (received.partial) return `It may match, and can only object: ${received.incomplete}`;
  if (received.incomplete) return `It may match, and counts as failed: ${received.incomplete}`;
  let why = `Its matcher "${matcher}" matches`;
  if (!matcher || matcher === "*") why = `It takes every ${received.name}`;
  else if (!matchSubjects(dialect, received)) why = "This event has nothing to match, so its matcher is ignored";
  return `${why}${condition ? `, and the call fits ${condition}` : ""}.`;
}
