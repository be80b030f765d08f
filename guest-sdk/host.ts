// The host outside Wasm, as in a unit test. A build puts runtime/host.ts in this file's place.
import { HostError } from "./host-error.js";
import type { Host } from "./host-types.js";

let standIn: Partial<Host> = {};

/** Has `host` answer the SDK's calls from now on. Returns the one that did until now. */
export function standInForHost(host: Partial<Host>): Partial<Host> {
  const previous = standIn;
  standIn = host;
  return previous;
}

export const stateGet: Host["stateGet"] = delegate("stateGet");
export const stateSet: Host["stateSet"] = delegate("stateSet");
export const stateSwap: Host["stateSwap"] = delegate("stateSwap");
export const stateKeys: Host["stateKeys"] = delegate("stateKeys");
export const transcriptTail: Host["transcriptTail"] = delegate("transcriptTail");
export const gitRoot: Host["gitRoot"] = delegate("gitRoot");
export const gitBranch: Host["gitBranch"] = delegate("gitBranch");
export const gitBranchIn: Host["gitBranchIn"] = delegate("gitBranchIn");
export const gitStatus: Host["gitStatus"] = delegate("gitStatus");
export const gitStaged: Host["gitStaged"] = delegate("gitStaged");
export const exec: Host["exec"] = delegate("exec");
export const variable: Host["variable"] = delegate("variable");
export const readFile: Host["readFile"] = delegate("readFile");
export const fileInfo: Host["fileInfo"] = delegate("fileInfo");
export const listFolder: Host["listFolder"] = delegate("listFolder");
export const writeFile: Host["writeFile"] = delegate("writeFile");
export const removeFile: Host["removeFile"] = delegate("removeFile");

function delegate<Name extends keyof Host>(name: Name): Host[Name] {
  return ((...args: unknown[]) => {
    const answer = standIn[name];
    if (!answer) throw new HostError("refused", `The hook runs outside Wasm, and nothing stands in for ${name}.`);
    return Reflect.apply(answer, standIn, args);
  }) as Host[Name];
}
