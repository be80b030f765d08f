import { spawn } from "node:child_process";
import { once } from "node:events";
import { fstatSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { attempt, causeOf, InputError } from "../../system/errors.js";
import type { Environment } from "../../system/user-folders.js";

type Ending = number | NodeJS.Signals;

const PASSED_ON: NodeJS.Signals[] = ["SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM"];
/** A terminal sends these to the agent as well, and a second one would cut its clean-up short. */
const OF_KEYS: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];

/** Whether a person can be asked. */
export function isAtTerminal(): boolean {
  return isatty(0) && isatty(2);
}

/** Runs a program as if it had been started in this process's place. */
export async function runAgent(program: string, args: readonly string[], env: Environment): Promise<Ending> {
  const hasKeys = [0, 1, 2].some((fd) => isatty(fd));
  const listener = (signal: NodeJS.Signals): unknown => (hasKeys && OF_KEYS.includes(signal)) || child.kill(signal);
  for (const signal of [...PASSED_ON, ...OF_KEYS]) process.on(signal, listener);
  let child: ReturnType<typeof spawn>;
  try {
    child = spawn(program, args, { env, stdio: streamsFor(args) });
    const [code, signal] = await once(child, "exit");
    return code ?? signal;
  } catch (error) {
    throw new InputError(
      `${program} can't be started (${causeOf(error)}). Install it outside the project, on your PATH.`,
    );
  } finally {
    for (const signal of [...PASSED_ON, ...OF_KEYS]) process.off(signal, listener);
  }
}

/** A shell stops a loop only if its child died of the signal. The code is for one that Node outlives. */
export function endAs(ending: Ending): void {
  process.exitCode = typeof ending === "number" ? ending : 128 + constants.signals[ending];
  if (["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"].includes(String(ending))) process.kill(process.pid, ending);
}

/** Node closes the descriptors that it was given, such as the one behind `<(command)`. */
function streamsFor(args: readonly string[]): (number | "ignore")[] {
  const named = args.map((arg) => Number(/\/(?:dev|proc\/self)\/fd\/(\d{1,3})$/.exec(arg)?.[1]));
  const open = [0, 1, 2, ...named.filter((fd) => attempt(() => fstatSync(fd)))];
  return Array.from({ length: Math.max(...open) + 1 }, (_, fd) => (open.includes(fd) ? fd : "ignore"));
}
