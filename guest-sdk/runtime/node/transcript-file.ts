// The transcript lies outside all that a grant of files can reach. Its own grant serves it here, at the event's path.
import call from "barbless:hook/call@1.1.0";
import { HostError } from "../../host-error.js";
import { perCall } from "../call.js";
import { fileHooks, type Stat } from "../filesystem.js";
import { transcriptTail } from "../host.js";
import { encodeUtf8 } from "../utf8.js";
import { fail } from "./fs-errors.js";

const event = perCall("Files", () => {
  const { transcript_path, transcriptPath } = JSON.parse(call.payload());
  return { path: transcript_path ?? transcriptPath, content: undefined as Uint8Array | undefined };
});

function content(): Uint8Array {
  try {
    event().content ??= encodeUtf8(transcriptTail(Number.POSITIVE_INFINITY));
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    fail({ refused: "access", limit: "file-too-large", failed: "io" }[error.kind]);
  }
  const bytes = event().content as Uint8Array;
  return bytes.length > 0 ? bytes : fail("no-entry");
}

const stat = (): Stat => ({ type: "regular-file", linkCount: 1n, size: BigInt(content().length) }) as Stat;

/** As much of a `descriptor` of wasi:filesystem as reading takes. */
const file = {
  stat,
  read: (length: bigint, offset: bigint) => [content().subarray(Number(offset), Number(offset + length)), false],
  readViaStream(offset: bigint) {
    const chunks = [content().slice(Number(offset))];
    return {
      blockingRead() {
        if (chunks.length === 0) throw { payload: { tag: "closed" } };
        return chunks.pop();
      },
      [Symbol.dispose]() {},
    };
  },
  [Symbol.dispose]() {},
};

fileHooks.served = (path) => (/\.jsonl?$/.test(path) && path === event().path && content() ? file : undefined);
