import { Buffer } from "./buffer.js";

async function buffer(stream: AsyncIterable<unknown>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of stream) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

const text = async (stream: AsyncIterable<unknown>): Promise<string> =>
  `${await buffer(stream)}`.replace(/^\ufeff/, "");

export default { buffer, text, json: async (stream: AsyncIterable<unknown>) => JSON.parse(await text(stream)) };
