import { execFile } from "node:child_process";
import { InputError } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import type { Environment } from "../../system/user-folders.js";
import { DOWNLOAD_TIMEOUT_MS } from "./http.js";

/** Runs one of the user's own programs, such as npm, with no shell. */
export function runTool(
  program: string,
  args: string[],
  { cwd, env, stdin = "" }: { cwd: string; env: Environment; stdin?: string },
): Promise<{ ok: boolean; stdout: string; stderr: string }> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, timeout: DOWNLOAD_TIMEOUT_MS, maxBuffer: 16 * MIB, killSignal: "SIGKILL" as const };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error?.code === "ENOENT") reject(new InputError(`${program} is not installed, or not on the PATH.`));
      else if (error?.killed)
        reject(new InputError(`${program} took more than ${options.timeout / 1000} s. Try again.`));
      else resolve({ ok: !error, stdout, stderr });
    });
    child.stdin?.on("error", () => {}).end(stdin);
  });
}
