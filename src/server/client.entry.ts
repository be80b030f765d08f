// The client's slow way: bin/barbless-client hands its request over when it got no reply, or the event is huge.
import { parseArgs } from "node:util";
import type { Reply } from "../event/verdict.js";
import { InputError, messageOf } from "../system/errors.js";
import { recordLapses } from "../system/lapses.js";
import { plainLine } from "../system/plain-text.js";
import { restartWithWasmFlags } from "../system/process-limits.js";
import { callServer } from "./call.js";
import { type Fields, RequestReader } from "./exchange.js";
import { parseRequest, type Request } from "./request.js";
import { canSee, endResident, findResident } from "./resident.js";
import { findOwnServer, startServer } from "./start.js";

/** Added to the exit codes 1 and 2, which Node could also exit with by itself. The client takes it off again. */
const OWN_EXIT = 100;

/** The process that spawned the client, and the folder of a server that the client has given up on. */
const { parent = "", stuck } = parseArgs({ options: { parent: { type: "string" }, stuck: { type: "string" } } }).values;

let request: Request | undefined;
try {
  await restartWithWasmFlags();
  const fields = await readRequest();
  request = parseRequest(fields);
  const stuckServer = stuck && findResident(stuck);
  if (stuckServer) await endResident(stuckServer, "SIGKILL");
  const reply = await askServer(request, fields);
  if (reply) print(reply);
  else await dispatchAlone(request);
} catch (error) {
  const message = `Barbless ran no hooks: ${plainLine(messageOf(error))}`;
  console.error(message);
  recordLapses(request?.env ?? {}, [message]);
  process.exitCode ??= OWN_EXIT + 1;
}

async function readRequest(): Promise<Fields> {
  const reader = new RequestReader();
  let fields: Fields | undefined;
  for await (const chunk of process.stdin) fields ??= reader.push(chunk);
  if (!fields) throw new InputError("The request was cut short.");
  return fields;
}

async function askServer({ env }: Request, fields: Fields): Promise<Reply | undefined> {
  const resident = findOwnServer(env, parent);
  if (!resident || !canSee(resident)) return undefined;
  const reply = await callServer(resident, fields.toSpliced(-1, 0, Buffer.from(`pid=${process.pid}`)));
  if (reply === "stuck") await endResident(resident, "SIGKILL");
  return typeof reply === "string" ? undefined : reply;
}

async function dispatchAlone(request: Request): Promise<void> {
  const starting = startServer(request.env, parent);
  const { Engines } = await import("./engines.js");
  const engines = new Engines({ oneShot: true });
  print(await engines.respond(request));
  await Promise.all([engines.close(), starting]);
}

function print({ exitCode, stdout, stderr }: Reply): void {
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode && OWN_EXIT + exitCode;
}
