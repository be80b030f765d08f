import type { Agent } from "../../../event/agent.js";

/** One thing that `doctor` has looked at. */
export interface Finding {
  /** After a fault, the user is not protected. A warning costs no protection now. */
  level: "ok" | "warning" | "fault";
  check: "entries" | "switches" | "event" | "launcher" | "project" | "configs" | "jail";
  agent?: Agent;
  message: string;
  /** Present unless the level is `ok`. */
  cure?: string;
}

export const FIX = "Run `barbless doctor --fix`.";

export function ok(check: Finding["check"], message: string): Finding {
  return { level: "ok", check, message };
}

export function warning(check: Finding["check"], message: string, cure: string): Finding {
  return { level: "warning", check, message, cure };
}

export function fault(check: Finding["check"], message: string, cure: string): Finding {
  return { level: "fault", check, message, cure };
}

export function isFault({ level }: Finding): boolean {
  return level === "fault";
}
