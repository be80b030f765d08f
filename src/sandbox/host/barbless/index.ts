import type { Invocation } from "../../../capabilities/exec/index.js";
import { plainLine } from "../../../system/plain-text.js";
import type { CurrentCall, HostImports } from "../../guest-call.js";
import { askAloud } from "./ask-aloud.js";

const MAX_FEATURE_LENGTH = 300;

/** The interfaces of wit/host.wit. Grants are checked on the main thread, which does the work. */
export function barblessImports(current: CurrentCall): HostImports {
  return {
    "barbless:hook/types": {},
    "barbless:hook/call": {
      session: () => current().ask("session"),
      payload: () => current().ask("payload"),
      toolInput: () => current().ask("toolInput"),
      toolResult: () => current().ask("toolResult"),
      config(): string {
        const call = current();
        call.chargeBytes(call.spec.config.length);
        return call.spec.config;
      },
      log: (line: string) => current().stderr.write(Buffer.from(`${line}\n`)),
    },
    "barbless:hook/state": {
      get: (key: string) => askAloud(current(), "stateGet", key),
      set: (key: string, value?: string) => askAloud(current(), "stateSet", key, value),
      swap: (key: string, expected?: string, value?: string) => askAloud(current(), "stateSwap", key, expected, value),
      keys: () => askAloud(current(), "stateKeys"),
    },
    "barbless:hook/transcript": {
      tail: (maxBytes: number) => askAloud(current(), "transcriptTail", maxBytes),
    },
    "barbless:hook/git": {
      root: () => askAloud(current(), "gitRoot"),
      branch: () => askAloud(current(), "gitBranch"),
      status: () => askAloud(current(), "gitStatus"),
      staged: () => askAloud(current(), "gitStaged"),
    },
    "barbless:hook/process": {
      exec: (invocation: Invocation) => askAloud(current(), "exec", invocation),
    },
    "barbless:hook/script": {
      setExitCode: (code: number) => current().setExitCode(code),
      reportMissing(feature: string): void {
        const name = plainLine(feature.slice(0, MAX_FEATURE_LENGTH));
        current().warn(`It needs ${name}, which it lacks as Wasm. Do without that, or run it as a command hook.`);
      },
    },
  };
}
