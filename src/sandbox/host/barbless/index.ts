import type { CurrentCall, HostImports } from "../../guest-call.js";
import type { Arguments } from "../../requests.js";
import { askingAloud } from "./ask-aloud.js";
import { scriptInterface } from "./script.js";

/** The interfaces of wit/host.wit. Grants are checked on the main thread, which does the work. */
export function barblessImports(current: CurrentCall): HostImports {
  const askAloud = askingAloud(current);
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
      get: (key: string) => askAloud("stateGet", key),
      set: (key: string, value?: string) => askAloud("stateSet", key, value),
      swap: (key: string, expected?: string, value?: string) => askAloud("stateSwap", key, expected, value),
      keys: () => askAloud("stateKeys"),
    },
    "barbless:hook/transcript": {
      tail: (maxBytes: number) => askAloud("transcriptTail", maxBytes),
    },
    "barbless:hook/git": {
      root: () => askAloud("gitRoot"),
      branch: () => askAloud("gitBranch"),
      status: () => askAloud("gitStatus"),
      staged: () => askAloud("gitStaged"),
    },
    "barbless:hook/process": {
      exec: (invocation: Arguments<"exec">[0]) => askAloud("exec", invocation),
    },
    "barbless:hook/script": scriptInterface(current),
  };
}
