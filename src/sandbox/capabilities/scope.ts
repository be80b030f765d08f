import type { ToolResult } from "../../event/event.js";
import type { HookCall } from "../hook-call.js";
import type { WaitAllowance } from "../jail/turns.js";
import type { Guest } from "../protocol.js";

/** Who asks for a capability, and in which call. */
export interface CapabilityScope extends HookCall {
  guest: Guest;
  allowedPrivateHosts: string[];
  /** All the programs that the guest runs in this call share it. */
  wait: WaitAllowance;
  /** The private paths at which the guest has found nothing in this call. */
  absent: Set<string>;
  /** The event as the caller spells it, and as the hook's own agent would. */
  payload(): string;
  stdin(): string;
  toolResult(): ToolResult | undefined;
  /** What its own agent would set for a classic guest. */
  classicEnv(): Record<string, string>;
  /** Aborted at the hook's deadline, and when its call ends for any other reason. */
  signal: AbortSignal;
  /** Tells the user something with the result of the call, whatever the guest does. */
  warn(warning: string): void;
}
