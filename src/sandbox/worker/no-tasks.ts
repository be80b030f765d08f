// jco makes a task, a thread and two promises for each call into or out of a guest, in case it should be suspended.
// None can be: loading refuses async functions and a guest's own resources, the host never calls a guest that is
// running or lends it a handle, and an instance that has thrown is dropped. So these helpers leave all that out.
// A component whose inner components lend each other handles keeps jco's own.
import type { TASK_HELPERS } from "../load/bindings-source.js";

interface ImportContext {
  mayLeave: { instanceFlags: Map<number, WebAssembly.Global> };
}

interface Lowered {
  componentIdx: number;
  importFn(...values: unknown[]): unknown;
}

const nothing = (): undefined => undefined;

/** All that the bindings call on a task. */
const TASK_METHODS = `id componentIdx enterSync mayBlock endFirstSlice resolve reject setErrored exit isExited
  isResolvedState getParentSubtask setCalleeIsAsync setFuncTypeIsAsync setReturnResultTypeIdx setReturnMemoryIdx
  setReturnMemory`;
const NO_THREAD = { task: Object.fromEntries(TASK_METHODS.split(/\s+/).map((name) => [name, nothing])) };

export const WITHOUT_TASKS: Record<(typeof TASK_HELPERS)[number], (...args: never[]) => unknown> = {
  createNewCurrentImplicitThread: () => NO_THREAD,
  getCurrentTask: nothing,
  getCurrentTaskMeta: nothing,
  setCurrentTaskMeta: nothing,
  clearCurrentTaskMeta: nothing,
  withCurrentTaskMeta: (_registers: unknown, { fn }: { fn(): unknown }) => fn(),
  trackHostOperation: (_context: unknown, operation: () => unknown) => operation(),
  lowerImportBackwardsCompat({ mayLeave }: ImportContext, { componentIdx, importFn }: Lowered, ...values: unknown[]) {
    // The flag is down while the host has the guest allocate, or clean up after its answer.
    if (mayLeave.instanceFlags.get(componentIdx)?.value !== 1) {
      throw new WebAssembly.RuntimeError("cannot leave component instance");
    }
    return importFn(...values);
  },
  symmetricSyncGuestCallEnter: () => 1,
  symmetricSyncGuestCallExit: nothing,
  // Only the adapters between inner components use these, to save and restore what no guest can set.
  contextGet: () => 0,
  contextSet: nothing,
  debugLog: nothing,
};
