import { randomUUID } from "node:crypto";
import { existsSync, statSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { Reply } from "../event/verdict.js";
import { decodeReply, encodeFields, type Fields, GREETING, STUCK_SECONDS } from "./exchange.js";
import { OWN_LINES } from "./lines.js";
import { heldPipe, makePipes, readPipe, tell } from "./pipe.js";
import { isAlive, PULSE_FILE, type Resident, signal } from "./resident.js";

/** Why a call got no reply. */
export type NoReply = "absent" | "stuck" | "declined";

const STATUS_SECONDS = 3;

export function askStatus(resident: Resident): Promise<Reply | NoReply> {
  return callServer(resident, [Buffer.from("status=")], STATUS_SECONDS);
}

/** The client's side of one call, as bin/barbless-client does it on a line of its own. */
export async function callServer(
  resident: Resident,
  fields: Fields,
  stuckSeconds: number = STUCK_SECONDS,
): Promise<Reply | NoReply> {
  const name = join(OWN_LINES, randomUUID());
  const line = join(resident.pipes, name);
  let outgoing: Socket | undefined;
  let incoming: Socket | undefined;
  try {
    if (statSync(resident.pipes).uid !== process.getuid?.()) return "absent";
    writeFileSync(`${line}.claim`, "");
    await makePipes([`${line}.request`, `${line}.reply`]);
    outgoing = heldPipe(`${line}.request`);
    incoming = readPipe(`${line}.reply`);
    outgoing.write(`${GREETING}\n`);
    tell(join(resident.pipes, PULSE_FILE), `${name}\n`);
    return await talk(resident, line, outgoing, incoming, fields, stuckSeconds);
  } catch {
    return "absent";
  } finally {
    outgoing?.destroy();
    incoming?.destroy();
  }
}

function talk(
  resident: Resident,
  line: string,
  outgoing: Socket,
  incoming: Socket,
  fields: Fields,
  stuckSeconds: number,
): Promise<Reply | NoReply> {
  return new Promise((resolve) => {
    let said = Buffer.alloc(0);
    let silentSeconds = 0;
    // A timer may fire before waiting input is read, when it is this process that was kept from running.
    const silence = setInterval(() => setImmediate(checkOnServer), 1_000);
    function checkOnServer(): void {
      if (!isAlive(resident.pipes)) resolve("absent");
      else if (said.length === 0 && !existsSync(`${line}.reply`)) resolve("declined");
      else if (++silentSeconds >= stuckSeconds) resolve("stuck");
      else signal(resident, "SIGCONT");
    }
    incoming.once("close", () => clearInterval(silence));
    incoming.on("data", (chunk) => {
      silence.refresh();
      silentSeconds = 0;
      if (said.length === 0 && chunk.toString().startsWith("ready\n")) outgoing.write(encodeFields(fields));
      said = Buffer.concat([said, chunk]);
      const reply = decodeReply(said);
      if (reply) resolve(reply);
      else if (/^(ready\n|wait\n)*declined /.test(said.toString("latin1"))) resolve("declined");
    });
  });
}
