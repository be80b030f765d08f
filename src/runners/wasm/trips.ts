import type { Lane } from "../../sandbox/pool/lane.js";
import type { Job } from "../../sandbox/pool/worker-thread.js";
import type { Call } from "../runner.js";
import { textLength, toWitEvent } from "./wit-event.js";

let boarding: { lane: Lane; call: Call; jobs: Job[] } | undefined;

export function sendAlone(lane: Lane, job: Job, call: Call): void {
  send(lane, [job], call);
}

/** The dispatcher starts an event's hooks in one go, so those that come before the next microtask share a trip. */
export function sendTogether(lane: Lane, job: Job, call: Call): void {
  if (boarding?.call === call && boarding.lane === lane) {
    boarding.jobs.push(job);
    return;
  }
  const trip = { lane, call, jobs: [job] };
  boarding = trip;
  void Promise.resolve().then(() => {
    if (boarding === trip) boarding = undefined;
    send(lane, trip.jobs, call);
  });
}

function send(lane: Lane, jobs: readonly Job[], { received, signal }: Call): void {
  const event = jobs.some(({ guest }) => guest.artifact.kind === "typed") ? toWitEvent(received.event) : undefined;
  lane.send({ jobs, event, eventBytes: textLength(event), signal });
}
