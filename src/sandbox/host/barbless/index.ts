import type { CurrentCall, HostImports } from "../../guest-call.js";
import type { Arguments } from "../../requests.js";
import { askAndWarn } from "./ask-and-warn.js";
import { findAll } from "./find-all.js";
import { scriptInterface } from "./script.js";

/** The interfaces of wit/host.wit. Grants are checked on the main thread, which does the work. */
export function barblessImports(current: CurrentCall): HostImports {
  const ask = askAndWarn(current);
  return {
    "barbless:hook/types": {},
    "barbless:hook/call": {
      session: () => current().session(),
      payload: () => current().ask("payload"),
      toolInput: () => current().ask("toolInput"),
      toolResult: () => current().ask("toolResult"),
      config(): string {
        const call = current();
        call.chargeBytes(call.spec.config.length);
        return call.spec.config;
      },
      findAll: (text: string, needles: string[], ignoreCase: boolean) => findAll(current(), text, needles, ignoreCase),
      log: (line: string) => current().stderr.write(Buffer.from(`${line}\n`)),
    },
    "barbless:hook/state": {
      get: (key: string) => ask("stateGet", key),
      set: (key: string, value?: string) => ask("stateSet", key, value),
      swap: (key: string, expected?: string, value?: string) => ask("stateSwap", key, expected, value),
      keys: () => ask("stateKeys"),
    },
    "barbless:hook/transcript": {
      tail: (maxBytes: number) => ask("transcriptTail", maxBytes),
    },
    "barbless:hook/git": {
      root: () => ask("gitRoot"),
      branch: () => ask("gitBranch"),
      branchIn: (folder: string) => ask("gitBranchIn", folder),
      status: () => ask("gitStatus"),
      staged: () => ask("gitStaged"),
    },
    "barbless:hook/process": {
      exec: (invocation: Arguments<"exec">[0]) => ask("exec", invocation),
    },
    "barbless:hook/script": scriptInterface(current),
  };
}
