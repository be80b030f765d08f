// The one way out of a jail that fetches packages. A package can name any address as a dependency, and an index can
// redirect, so the rule is applied to each connection.

import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { connect, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { kindOf } from "../../../system/net/address-rule.js";
import { destinationOf, literalAddress, matchesHost } from "../../../system/net/host-pattern.js";

export interface Proxy {
  /** The hosts that it would not connect to. */
  refused: Set<string>;
  close(): void;
}

/** `privateHosts` are the patterns of those that may have a private or a loopback address. */
export async function startProxy(socketPath: string, privateHosts: readonly string[]): Promise<Proxy> {
  const refused = new Set<string>();
  const open = new Set<Duplex>();
  const track = <Stream extends Duplex>(stream: Stream): Stream => {
    open.add(stream);
    return stream.on("error", () => stream.destroy()).on("close", () => open.delete(stream));
  };

  async function dial(url: URL): Promise<Socket> {
    const destination = destinationOf(url);
    const isListed = privateHosts.some((pattern) => matchesHost(pattern, destination));
    const found = await lookup(literalAddress(url.hostname) ?? url.hostname, { all: true });
    const allowed = found.filter(
      ({ address }) => kindOf(address) === "public" || (isListed && kindOf(address) !== "metadata"),
    );
    if (allowed.length === 0) {
      refused.add(url.host);
      throw new Error("refused");
    }
    // The socket gets only the addresses that passed.
    const options = { host: "checked", port: destination.port, autoSelectFamily: true };
    const socket = track(connect({ ...options, lookup: (_name, _options, done) => done(null, allowed) }));
    await once(socket, "connect");
    return socket;
  }

  const server = createServer(async (incoming, outgoing) => {
    try {
      const url = new URL(incoming.url ?? "");
      const socket = await dial(url);
      const { method, headers } = incoming;
      const onward = request(url, { method, headers, createConnection: () => socket });
      incoming.pipe(onward.on("error", () => outgoing.destroy()));
      const [answer] = (await once(onward, "response")) as [IncomingMessage];
      answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
    } catch {
      outgoing.writeHead(403, "Forbidden").end();
    }
  });
  server.on("connection", track).on("connect", async ({ url }, client: Duplex, head: Buffer) => {
    try {
      const socket = await dial(new URL(`https://${url}`));
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.write(head);
      client.pipe(socket).pipe(client);
    } catch {
      client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    }
  });
  await once(server.listen(socketPath), "listening");
  return {
    refused,
    close() {
      server.close();
      for (const stream of open) stream.destroy();
    },
  };
}
