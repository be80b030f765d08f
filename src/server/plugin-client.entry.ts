// The client for an agent that loads Barbless as a plugin. It runs in that agent's process, under Node or Bun.
import { execFile, execFileSync } from "node:child_process";
import { closeSync, constants, openSync, readdirSync, readSync, realpathSync, statSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Send } from "../agents/in-process/exchange.js";
import type { Client } from "../agents/setup-rules.js";
import type { Reply } from "../event/verdict.js";
import { attempt, codeOf } from "../system/errors.js";
import { decodeReply, encodeFields, GREETING, STUCK_SECONDS } from "./exchange.js";
import { CURRENT, PARENT_PREFIX, serverFolder } from "./folder.js";
import { HAS_PROC, TELL_LIMITS } from "./surroundings.js";

const READY_MS = 2_000;
const { O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

/** Events go straight to the resident server. If none answers, the spawned client starts one, or judges alone. */
export function connect(client: Client): Send {
  const [program, ...args] = client.command;
  const named = ["agent", "sources"].flatMap((name) =>
    args.includes(`--${name}`) ? `${name}=${args[args.indexOf(`--${name}`) + 1]}` : [],
  );
  const limits = HAS_PROC ? [] : [`limits=${execFileSync("/bin/bash", ["-pc", TELL_LIMITS], { env: {} })}`];
  const caller = [`package=${dirname(dirname(program))}`, `pid=${process.pid}`, ...named, ...limits];

  return async (event, cwd) => {
    const deadline = performance.now() + client.timeoutSeconds * 1000;
    const variables = Object.entries(process.env).map(([name, value]) => `env=${name}=${value}`);
    const request = encodeFields(
      [...caller, `cwd=${cwd}`, ...variables, `event=${event}`].map((each) => Buffer.from(each)),
    );
    return (await askServer(request, deadline).catch(() => undefined)) ?? spawnClient(client, event, cwd, deadline);
  };
}

async function askServer(request: Buffer, deadline: number): Promise<Reply | undefined> {
  const line = claimLine();
  if (line === undefined) return undefined;
  const incoming = openSync(`${line}.reply`, O_RDONLY | O_NONBLOCK);
  let outgoing: number | undefined;
  try {
    outgoing = openSync(`${line}.request`, O_WRONLY | O_NONBLOCK);
    writeSync(outgoing, `${GREETING}\n`);
    return await talk(incoming, outgoing, request, deadline);
  } finally {
    closeSync(incoming);
    if (outgoing !== undefined) closeSync(outgoing);
  }
}

/** Bun's sockets stay silent on a named pipe, and a read that blocks would hold one of the agent's threads. So it polls. */
async function talk(incoming: number, outgoing: number, request: Buffer, deadline: number): Promise<Reply | undefined> {
  const chunk = Buffer.allocUnsafe(64 * 1024);
  let said = Buffer.alloc(0);
  let sent = 0;
  let lastProgress = performance.now();
  for (;;) {
    const isReady = said.length > 0;
    const written =
      isReady && sent < request.length
        ? unlessBusy(() => writeSync(outgoing, request, sent, request.length - sent))
        : 0;
    sent += written ?? 0;
    const size = unlessBusy(() => readSync(incoming, chunk, 0, chunk.length, null));
    // Before the server has opened its end, the pipe reads as ended too.
    if (size === 0 && isReady) return undefined;
    if (size) {
      said = Buffer.concat([said, chunk.subarray(0, size)]);
      const reply = decodeReply(said);
      if (reply) return reply;
    }
    const now = performance.now();
    if (size || written) lastProgress = now;
    const silence = now - lastProgress;
    if (now > deadline || silence > (said.length > 0 ? STUCK_SECONDS * 1000 : READY_MS)) return undefined;
    await (silence < 2 ? setImmediate() : setTimeout(Math.min(silence / 10, 20)));
  }
}

function unlessBusy(transfer: () => number): number | undefined {
  try {
    return transfer();
  } catch (error) {
    if (codeOf(error) === "EAGAIN") return undefined;
    throw error;
  }
}

/** As the bash client does. A server in another sandbox is not even told the event. */
function claimLine(): string | undefined {
  const folder = serverFolder(process.env);
  const pipes =
    attempt(() => realpathSync(join(folder, PARENT_PREFIX + process.pid))) ?? realpathSync(join(folder, CURRENT));
  const isSame = (own: string, other: string): boolean => {
    const [one, two] = [statSync(join(pipes, own)), statSync(other)];
    return one.dev === two.dev && one.ino === two.ino;
  };
  const isInSight = (): boolean =>
    isSame("held", join(pipes, "pulse")) &&
    ["mnt", "pid"].every((name) => isSame(`process/ns/${name}`, `/proc/self/ns/${name}`));
  if (statSync(pipes).uid !== process.getuid?.() || (HAS_PROC && !isInSight())) return undefined;
  return readdirSync(pipes)
    .flatMap((name) => (name.endsWith(".request") ? join(pipes, name.slice(0, -".request".length)) : []))
    .find((line) =>
      attempt(() => {
        closeSync(openSync(`${line}.claim`, "wx"));
        return statSync(`${line}.reply`).isFIFO();
      }),
    );
}

function spawnClient(
  { command, timeoutSeconds }: Client,
  event: string,
  cwd: string,
  deadline: number,
): Promise<Reply> {
  const [program, ...args] = command;
  const timeout = Math.ceil(deadline - performance.now());
  const late = new Error(`no answer came in ${timeoutSeconds} s.`);
  if (timeout <= 0) return Promise.reject(late);
  return new Promise((resolve, reject) => {
    const options = { cwd: attempt(() => realpathSync(cwd)) ?? "/", timeout, maxBuffer: Number.POSITIVE_INFINITY };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error && typeof error.code !== "number") reject(error.killed ? late : error);
      else resolve({ exitCode: Number(error?.code ?? 0), stdout, stderr });
    });
    child.stdin?.on("error", () => {}).end(event);
  });
}
