import type { WasmHandler } from "../config/hook.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";

/** Who asks for a capability, and in which call. */
export interface CapabilityScope {
  hook: AdmittedHook<WasmHandler>;
  call: Call;
  /** The guest speaks the classic contract. */
  classic?: boolean;
  /** The hook's own folder on the host. */
  privateFolder: string;
  /** Aborted at the hook's deadline, and when its call ends for any other reason. */
  signal: AbortSignal;
  /** Tells the user something with the result of the call, whatever the guest does. */
  warn(warning: string): void;
}
