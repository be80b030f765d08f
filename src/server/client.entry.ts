// The client's slow way: bin/barbless-client hands its request over when it got no reply, or the event is huge.
import type { Reply } from "../event/verdict.js";
import { InputError, messageOf } from "../system/errors.js";
import { plainLine } from "../system/plain-text.js";
import { callServer } from "./call.js";
import { type Fields, RequestReader } from "./exchange.js";
import { serverFolder } from "./folder.js";
import { parseRequest, type Request } from "./request.js";

/** What the client turns into 2, which Node could also exit with by itself. */
const BLOCKING_EXIT_CODE = 102;

try {
  const fields = await readRequest();
  const request = parseRequest(fields);
  const reply = process.argv.includes("--stuck") ? undefined : await askServer(request, fields);
  if (reply) print(reply);
  else await dispatchAlone(request);
} catch (error) {
  console.error(`Barbless ran no hooks: ${plainLine(messageOf(error))}`);
  process.exitCode ??= 1;
}

async function readRequest(): Promise<Fields> {
  const reader = new RequestReader();
  let fields: Fields | undefined;
  for await (const chunk of process.stdin) fields ??= reader.push(chunk);
  if (!fields) throw new InputError("The request was cut short.");
  return fields;
}

async function askServer({ env }: Request, fields: Fields): Promise<Reply | undefined> {
  try {
    const reply = await callServer(serverFolder(env), fields);
    return typeof reply === "string" ? undefined : reply;
  } catch {
    return undefined;
  }
}

async function dispatchAlone(request: Request): Promise<void> {
  const [{ startServer }, { Engines }] = await Promise.all([import("./start.js"), import("./engines.js")]);
  const starting = startServer(request.env);
  const engines = new Engines({ oneShot: true });
  print(await engines.respond(request));
  await Promise.all([engines.close(), starting]);
}

function print({ exitCode, stdout, stderr }: Reply): void {
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode === 2 ? BLOCKING_EXIT_CODE : exitCode;
}
