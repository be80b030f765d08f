import { realpath } from "node:fs/promises";
import { constants } from "node:os";
import { delimiter, resolve } from "node:path";
import type { Completion, Invocation } from "../../../../guest-sdk/wit.generated.js";
import { exactGrant, matchGrant } from "../../../event/exec-grant.js";
import { readGitQuestion } from "../../../event/git-question.js";
import { refusal } from "../../../event/grants.js";
import { MAX_EXEC_ARGS, MAX_EXEC_LINE_LENGTH, MAX_EXEC_STREAM_BYTES, MAX_HOOK_DEPTH } from "../../../event/limits.js";
import type { ProgramResult } from "../../../system/child-process.js";
import { DEPTH_VARIABLE, depthOf } from "../../../system/hook-depth.js";
import { plainLine } from "../../../system/plain-text.js";
import { SecretFinder } from "../../../system/secret-finder.js";
import { MIB } from "../../../system/units.js";
import { HostError } from "../../host-error.js";
import { confine, runLaunch } from "../../jail/launch.js";
import { pickVariables } from "../environment.js";
import { searchPath } from "../programs.js";
import type { CapabilityScope } from "../scope.js";
import { locateProgram } from "./locate.js";
import { overreach, type Place } from "./operands.js";

const MAX_SHOWN_LENGTH = 160;
const GIT = /^(\/usr\/bin\/)?git$/;

/** What programs need to find their own files and to spell text. */
const BASIC_VARIABLES = ["HOME", "USER", "LOGNAME", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "TZ"];

/** Runs a granted program, with no shell, until it ends or the call does. A question to git needs no such grant. */
export async function exec(scope: CapabilityScope, invocation: Invocation): Promise<Completion> {
  const { program, args, stdin } = invocation;
  const { policy, guest, signal } = scope;
  checkSize(invocation);
  const readings = policy.grants.exec
    .map((grant) => matchGrant(grant, program, args))
    .filter((found) => found !== undefined);
  if (readings.length === 0) {
    const question = GIT.test(program) && readGitQuestion(args);
    if (!question) throw new HostError("refused", notGranted(invocation));
    const { answerQuestion } = await import("../git/answer.js");
    return completionOf(await answerQuestion(question, invocation.cwd ?? ".", scope), program);
  }
  const place = await placeFor(scope, invocation.cwd);
  const overreaches = await Promise.all(readings.map((operands) => firstOverreach(operands, place, signal)));
  if (!overreaches.includes(undefined)) {
    throw new HostError("refused", `${notGranted(invocation)} A * never stands for ${overreaches[0]}.`);
  }

  const depth = depthOf(scope.env);
  if (depth >= MAX_HOOK_DEPTH) {
    throw new HostError(
      "limit",
      `It is ${MAX_HOOK_DEPTH} hooks deep, so it may run no program. Look for a hook that starts an agent.`,
    );
  }

  const path = locateProgram(program, place, scope.env, policy.tiedToProject);
  if (!path) throw new HostError("failed", `The program ${program} was not found. Install it, or add it to the PATH.`);
  const env = {
    ...Object.fromEntries(pickVariables([...BASIC_VARIABLES, ...policy.grants.env], scope.env)),
    PATH: searchPath(scope.env).join(delimiter),
    [DEPTH_VARIABLE]: String(depth + 1),
  };
  const launch = await confine({ program: path, args, env, cwd: place.cwd }, scope);
  if ("unavailable" in launch)
    throw new HostError("refused", `It may run programs only in a jail. ${launch.unavailable}`);
  const limits = { timeoutMs: guest.spec.timeoutMs, signal, maxOutputBytes: MAX_EXEC_STREAM_BYTES, endGroup: true };
  const ended = await runLaunch(launch, { ...limits, stdin, encoding: "latin1" }, scope.event, scope.wait);
  if ("unavailable" in ended)
    throw new HostError("refused", `It may run programs only in a jail. ${ended.unavailable}`);
  if (ended.overLimit) throw new HostError("limit", `${program} was stopped, as ${ended.overLimit}.`);
  for (const warning of ended.warnings) scope.warn(warning);
  return completionOf(ended, program);
}

function checkSize({ program, args, stdin, cwd = "" }: Invocation): void {
  if (args.length > MAX_EXEC_ARGS || [program, cwd, ...args].join("").length > MAX_EXEC_LINE_LENGTH) {
    const limit = `${MAX_EXEC_ARGS.toLocaleString("en")} arguments or ${MAX_EXEC_LINE_LENGTH / 1024} KiB`;
    throw new HostError("limit", `It gave a program over ${limit}. Run it on fewer at a time.`);
  }
  if (stdin && stdin.length > MAX_EXEC_STREAM_BYTES) {
    throw new HostError("limit", `It gave a program over ${MAX_EXEC_STREAM_BYTES / MIB} MiB of input. Give it a file.`);
  }
}

function notGranted({ program, args }: Invocation): string {
  const grant = exactGrant(program, args);
  const shown = plainLine(grant, MAX_SHOWN_LENGTH);
  return refusal(`run ${shown}`, { exec: [grant.length > MAX_SHOWN_LENGTH ? shown : grant] });
}

async function placeFor(
  { project: workspace, folders, signal }: CapabilityScope,
  folder: string = ".",
): Promise<Place> {
  if (!workspace) throw new HostError("refused", "It may run programs only in a project. Start the agent in one.");
  const cwd = await realpath(resolve(workspace, folder)).catch(() => undefined);
  const secrets = new SecretFinder(workspace, { onStep: () => signal.throwIfAborted() });
  const place = cwd && { workspace, cwd, folders, secrets };
  if (place && !(await overreach(".", place))) return place;
  const shown = plainLine(folder, MAX_SHOWN_LENGTH);
  throw new HostError(
    "refused",
    `It may not run a program in ${shown}, only in a folder of the workspace that is neither secret nor protected.`,
  );
}

async function firstOverreach(operands: string[], place: Place, signal: AbortSignal): Promise<string | undefined> {
  for (const operand of operands) {
    signal.throwIfAborted();
    const found = await overreach(operand, place);
    if (found) return found;
  }
  return undefined;
}

function completionOf(result: ProgramResult, program: string): Completion {
  if (result.cut) {
    throw new HostError("limit", `${program} printed over ${MAX_EXEC_STREAM_BYTES / MIB} MiB. Have it print less.`);
  }
  // A small Buffer is a part of a shared pool, all of which would be copied to the worker.
  const bytes = (text: string): Uint8Array => new Uint8Array(Buffer.from(text, "latin1"));
  const output = { stdout: bytes(result.stdout), stderr: bytes(result.stderr) };
  if (result.ending === "exited") return { exitCode: result.exitCode, ...output };
  if (result.ending === "killed")
    return { exitCode: 128 + constants.signals[result.signal as NodeJS.Signals], ...output };
  const why = result.ending === "unstarted" ? result.why : "the hook's call has ended";
  throw new HostError("failed", `${program} could not be run: ${why}.`);
}
