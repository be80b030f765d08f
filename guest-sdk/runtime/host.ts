// The host inside Wasm: what guest-sdk/host.ts is outside it. A function that a hook doesn't use brings no import.
import call from "barbless:hook/call@1.1.0";
import git from "barbless:hook/git@1.1.0";
import state from "barbless:hook/state@1.1.0";
import transcript from "barbless:hook/transcript@1.1.0";
import { HostError } from "../host-error.js";
import type { Host } from "../host-types.js";
import { needCall, perCall } from "./call.js";
import { variables } from "./environment.js";
import * as filesystem from "./filesystem.js";
import { runProgram } from "./run-program.js";
import { decodeUtf8, encodeUtf8 } from "./utf8.js";
import { asking, witOption, witString } from "./wit.js";

export const stateGet: Host["stateGet"] = (key) => ask("state", () => state.get(witString(key)) ?? undefined);
export const stateSet: Host["stateSet"] = (key, value) =>
  ask("state", () => void state.set(witString(key), witOption(value)));
export const stateSwap: Host["stateSwap"] = (key, expected, value) =>
  ask("state", () => state.swap(witString(key), witOption(expected), witOption(value)));
export const stateKeys: Host["stateKeys"] = () => ask("state", () => state.keys());

export const transcriptTail: Host["transcriptTail"] = (maxBytes) =>
  ask("transcript", () => transcript.tail(Math.max(0, Math.min(maxBytes, 2 ** 31 - 1)) | 0));

export const gitRoot: Host["gitRoot"] = () => ask("git", () => git.root() ?? undefined);
export const gitBranch: Host["gitBranch"] = () => ask("git", () => git.branch() ?? undefined);
export const gitBranchIn: Host["gitBranchIn"] = (folder) =>
  ask("git", () => git.branchIn(witString(folder)) ?? undefined);
export const gitStatus: Host["gitStatus"] = () => ask("git", () => git.status());
export const gitStaged: Host["gitStaged"] = () => ask("git", () => git.staged());

export const exec: Host["exec"] = ({ program, args, stdin, cwd }) => {
  const { exitCode, stdout, stderr } = runProgram(program, args, stdin === undefined ? stdin : encodeUtf8(stdin), cwd);
  return { exitCode, stdout: decodeUtf8(stdout), stderr: decodeUtf8(stderr) };
};

export const variable: Host["variable"] = (name) => (Object.hasOwn(variables(), name) ? variables()[name] : undefined);

export const readFile: Host["readFile"] = (path) => look(path, filesystem.readWhole);

export const fileInfo: Host["fileInfo"] = (path) =>
  look(path, (absolute) => {
    const { type, size, dataModificationTimestamp } = filesystem.stat(absolute);
    const kind = type === "regular-file" ? "file" : type === "directory" ? "folder" : "other";
    return { kind, size: Number(size), modified: filesystem.millisecondsOf(dataModificationTimestamp) };
  });

export const listFolder: Host["listFolder"] = (path) =>
  look(path, (absolute) => filesystem.entriesOf(absolute).map(({ name }) => name));

export const writeFile: Host["writeFile"] = (path, content, append) =>
  onFile("write", path, (absolute) => {
    const write = (): true => {
      filesystem.writeWhole(absolute, content, { write: true, create: true, append, truncate: !append });
      return true;
    };
    if (filesystem.unlessAbsent(write)) return;
    filesystem.makeFolders(filesystem.parentOf(absolute));
    write();
  });

export const removeFile: Host["removeFile"] = (path) =>
  onFile("write", path, (absolute) => {
    filesystem.unlessAbsent(() => filesystem.at(absolute, (root, way) => root.unlinkFileAt(way)));
  });

function ask<Result>(what: string, request: () => Result): Result {
  needCall(what);
  return asking(request);
}

const session = /* @__PURE__ */ perCall("Files", () => call.session());

function look<Result>(path: string, operate: (absolute: string) => Result): Result | undefined {
  return onFile("read", path, (absolute) => filesystem.unlessAbsent(() => operate(absolute)));
}

function onFile<Result>(grant: "read" | "write", path: string, operate: (absolute: string) => Result): Result {
  try {
    return operate(path.startsWith("/") ? path : `${session().workspace ?? session().cwd}/${path}`);
  } catch (error) {
    const code = filesystem.errorCodeOf(error);
    if (code === undefined) throw error;
    if (code === "access" || code === "not-permitted" || code === "read-only") {
      throw new HostError(
        "refused",
        `It may not ${grant} ${path}. That takes a "${grant}" grant that covers the file.`,
      );
    }
    const isLimit = code === "quota" || code === "file-too-large";
    throw new HostError(isLimit ? "limit" : "failed", `It could not ${grant} ${path} (${code}).`);
  }
}
