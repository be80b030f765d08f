import type { Reply } from "../event/verdict.js";
import { messageOf } from "../system/errors.js";
import { plainLine } from "../system/plain-text.js";
import { encodeReply, type Fields, GREETING, HEARTBEAT_MS, RequestReader } from "./exchange.js";
import type { Connection } from "./lines.js";

/** For a caller to send its request, and to take its reply. A stopped one must not keep the server from leaving. */
const TRANSFER_MS = 30_000;

/** The signal is aborted when the caller has left. What it throws is the reason for declining. */
export type Handler = (fields: Fields, signal: AbortSignal) => Promise<Reply>;

/** The server's side of one call. */
export async function answerCall(connection: Connection, handle: Handler): Promise<void> {
  const { outgoing } = connection;
  // First, so that the caller writes meanwhile.
  const request = readRequest(connection);
  const left = new AbortController();
  const abort = (): void => left.abort();
  outgoing.once("close", abort);
  // Writing is also how the server learns that nobody reads any more.
  const heartbeat = setInterval(() => outgoing.write("wait\n"), HEARTBEAT_MS);

  let answer: string;
  try {
    answer = encodeReply(await handle(await request, left.signal));
  } catch (error) {
    answer = `declined ${plainLine(messageOf(error))}\n`;
  }
  clearInterval(heartbeat);
  outgoing.off("close", abort);
  const limit = setTimeout(() => outgoing.destroy(), TRANSFER_MS);
  await new Promise((resolve) => outgoing.write(answer, resolve));
  clearTimeout(limit);
}

async function readRequest({ opening, incoming, outgoing }: Connection): Promise<Fields> {
  if (opening.toString("latin1") !== `${GREETING}\n`) throw new Error(`This server speaks only "${GREETING}".`);
  outgoing.write("ready\n");

  return new Promise((resolve, reject) => {
    const reader = new RequestReader();
    const limit = setTimeout(() => outgoing.destroy(), TRANSFER_MS);
    const onData = (chunk: Buffer): void => {
      try {
        const fields = reader.push(chunk);
        if (!fields) return;
        resolve(fields);
      } catch (error) {
        reject(error);
      }
      clearTimeout(limit);
      incoming.off("data", onData);
    };
    incoming.on("data", onData);
    outgoing.once("close", () => reject("The caller has left."));
  });
}
