import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface SeenRequest {
  method?: string;
  url?: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/**
 * A server on 127.0.0.1 that records its requests, and ends with the test. What `answer` returns is the body: a string
 * as it is, anything else as JSON. For `undefined` it must end the response itself, or leave the client waiting.
 */
export async function loopbackServer(answer: (request: SeenRequest, response: ServerResponse) => unknown = () => "") {
  const requests: SeenRequest[] = [];
  let connections = 0;
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const request = { method: incoming.method, url: incoming.url, headers: incoming.headers, body: body.toString() };
    requests.push(request);
    const reply = await answer(request, response);
    if (typeof reply === "string") response.end(reply);
    else if (reply !== undefined) response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests, connections: () => connections };
}
