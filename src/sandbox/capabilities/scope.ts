import type { WasmHandler } from "../../config/hook.js";
import type { Call } from "../../runners/runner.js";
import type { AdmittedHook } from "../../trust/admit.js";

/** Who asks for a capability, and in which call. */
export interface CapabilityScope {
  hook: AdmittedHook<WasmHandler>;
  call: Call;
  /** The guest speaks the classic contract. */
  classic?: boolean;
  /** The folders on the host that have its `home/` and `tmp/`, and its `state/`. */
  privateFolder: string;
  stateFolder: string;
  /** Aborted at the hook's deadline, and when its call ends for any other reason. */
  signal: AbortSignal;
  /** Tells the user something with the result of the call, whatever the guest does. */
  warn(warning: string): void;
}
