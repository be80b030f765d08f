import { readdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { Reply } from "../event/verdict.js";
import { decodeReply, encodeFields, type Fields, GREETING, PATIENCE_MS } from "./exchange.js";
import { CURRENT } from "./folder.js";
import { readPipe, writePipe } from "./pipe.js";

/** Why a call got no reply. */
export type NoReply = "absent" | "stuck" | "declined";

/** The client's side of one call, as bin/barbless-client does it. */
export async function callServer(folder: string, fields: Fields): Promise<Reply | NoReply> {
  let outgoing: Socket | undefined;
  let incoming: Socket | undefined;
  try {
    const line = claimLine(realpathSync(join(folder, CURRENT)));
    if (!line) return "absent";
    outgoing = writePipe(`${line}.request`);
    incoming = readPipe(`${line}.reply`);
    return await talk(outgoing, incoming, fields);
  } catch {
    return "absent";
  } finally {
    outgoing?.destroy();
    incoming?.destroy();
  }
}

function claimLine(pipes: string): string | undefined {
  if (statSync(pipes).uid !== process.getuid?.()) return undefined;
  for (const name of readdirSync(pipes).filter((each) => each.endsWith(".request"))) {
    const line = join(pipes, name.slice(0, -".request".length));
    try {
      writeFileSync(`${line}.claim`, "", { flag: "wx" });
      if (statSync(`${line}.reply`).isFIFO()) return line;
    } catch {
      // Another caller was first.
    }
  }
  return undefined;
}

function talk(outgoing: Socket, incoming: Socket, fields: Fields): Promise<Reply | NoReply> {
  return new Promise((resolve) => {
    let said = Buffer.alloc(0);
    // A timer may fire before waiting input is read, when it is this process that was kept from running.
    const silence = setTimeout(() => {
      const before = said;
      setImmediate(() => said === before && resolve("stuck"));
    }, PATIENCE_MS);
    incoming.once("close", () => clearTimeout(silence));
    incoming.on("data", (chunk) => {
      silence.refresh();
      if (said.length === 0 && chunk.toString().startsWith("ready\n")) outgoing.write(encodeFields(fields));
      said = Buffer.concat([said, chunk]);
      const reply = decodeReply(said);
      if (reply) resolve(reply);
      else if (/^(ready\n|wait\n)*declined /.test(said.toString("latin1"))) resolve("declined");
    });
    outgoing.write(`${GREETING}\n`);
  });
}
