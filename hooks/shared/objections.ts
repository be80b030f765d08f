import type { Verdict } from "barbless/guest";

export type Response = "deny" | "ask" | "pass";

/** Keeps the first of the strongest objections. */
export class Objections {
  verdict?: Verdict;

  add(response: Response, reason: string): void {
    if (response === "pass" || this.verdict?.decision === "deny" || this.verdict?.decision === response) return;
    this.verdict = { decision: response, reason };
  }
}

/** Text from an event, on one line and short enough for a reason. */
export function brief(text: string, length: number = 100): string {
  const start = text.slice(0, length).replace(/[\0- \x7f]+/g, " ");
  return text.length > length ? `${start}…` : start;
}
