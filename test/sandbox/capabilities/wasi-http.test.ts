import { expect, test } from "vitest";
import { loopbackServer } from "../../support/loopback-server.js";
import { makeProbe } from "./probe.js";

// These use wasi:http itself, as a guest in another language does.

test("a response is not ready until the request's body is finished", async () => {
  const server = await loopbackServer();
  const probe = await makeProbe({ net: [server.host] });
  const { value, error } = await probe(({ types, outgoing }, host) => {
    const request = new types.OutgoingRequest(new types.Fields());
    request.setMethod({ tag: "post" });
    request.setScheme({ tag: "HTTP" });
    request.setAuthority(host);
    const body = request.body();
    const stream = body.write();
    const future = outgoing.handle(request, undefined);
    const pollable = future.subscribe();
    stream.blockingWriteAndFlush(new Uint8Array([97]));
    const early = [pollable.ready(), future.get() ?? null];
    stream.blockingWriteAndFlush(new Uint8Array([98]));
    types.OutgoingBody.finish(body, undefined);
    const late = [pollable.ready(), future.get().val.val.status(), future.get().tag];
    return { early, late };
  }, server.host);
  expect([error, value]).toEqual([undefined, { early: [false, null], late: [true, 200, "err"] }]);
  expect(server.requests).toMatchObject([{ method: "POST", body: "ab" }]);
});

test("fields are found by any case, and a request's are frozen", async () => {
  const probe = await makeProbe();
  const { value } = await probe(({ types }) => {
    const fields = types.Fields.fromList([["X-A", new Uint8Array([49])]]);
    fields.append("x-a", new Uint8Array([50]));
    fields.set("x-b", [new Uint8Array([51])]);
    const copy = fields.clone();
    copy.delete("X-B");
    const frozen = new types.OutgoingRequest(fields).headers();
    const seen = [copy.get("X-a").map((bytes) => bytes[0]), copy.has("x-b"), frozen.has("x-b")];
    try {
      frozen.delete("x-b");
    } catch ({ payload }) {
      return [...seen, payload.tag];
    }
  });
  expect(value).toEqual([[49, 50], false, true, "immutable"]);
});

test("no part of a request can carry another host, header or request", async () => {
  const [server, canary] = [await loopbackServer(), await loopbackServer()];
  const probe = await makeProbe({ net: [server.host] });
  const { value } = await probe(
    ({ types, outgoing, TextEncoder }, [granted, other]) => {
      const bytes = (text) => new TextEncoder().encode(text);
      const request = new types.OutgoingRequest(types.Fields.fromList([["content-length", bytes("99")]]));
      request.setScheme({ tag: "HTTP" });
      request.setAuthority(granted);
      const attempts = [
        () => new types.Fields().append("Host", bytes(other)),
        () => new types.Fields().append("x", bytes("a\r\nb: c")),
        () => new types.Fields().append("x: y", bytes("a")),
        () => request.setAuthority(`${granted}@${other}`),
        () => request.setPathWithQuery(`@${other}/`),
        () => request.setPathWithQuery("/ HTTP/1.1\r\n\r\nGET /"),
        () => request.setMethod({ tag: "other", val: "GET / HTTP/1.1\r\n" }),
      ];
      const errors = attempts.map((attempt) => {
        try {
          attempt();
          return "allowed";
        } catch (error) {
          return error.payload?.tag ?? "error";
        }
      });
      request.setPathWithQuery(`//${other}/`);
      return [...errors, outgoing.handle(request, undefined).get().val.val.status()];
    },
    [server.host, canary.host],
  );
  expect(value).toEqual(["forbidden", "invalid-syntax", "invalid-syntax", "error", "error", "error", "error", 200]);
  expect(server.requests.map(({ url }) => url)).toEqual([`//${canary.host}/`]);
  expect(canary.connections()).toBe(0);
});
