import { expect, test } from "vitest";
import { loopbackServer } from "../../support/loopback-server.js";
import { expectStopped, makeProbe } from "./probe.js";

const request = ({ fetch }, [url, init]) =>
  fetch(url, init).then((response) =>
    response.text().then((text) => ({ status: response.status, answer: response.headers.get("x-answer"), text })),
  );

test("reaches a granted host, call after call", async () => {
  const server = await loopbackServer(({ body }, response) => response.setHeader("x-answer", "42") && `got ${body}`);
  const probe = await makeProbe({ net: ["127.0.0.1"] });
  const init = { method: "PUT", body: "é", headers: { "X-Question": "why", Host: "other.test" } };
  expect((await probe(request, [`${server.url}/a?b=c`, init])).value).toEqual({
    status: 200,
    answer: "42",
    text: "got é",
  });
  expect((await probe(request, [server.url, {}])).value.text).toBe("got ");
  expect(server.requests).toMatchObject([
    { method: "PUT", url: "/a?b=c", headers: { "x-question": "why", host: server.host, "content-length": "2" } },
    { method: "GET", url: "/" },
  ]);
});

test("reaches no other host or port, by any spelling", async () => {
  const [granted, canary] = [await loopbackServer(), await loopbackServer()];
  const probe = await makeProbe({ net: [granted.host] });
  expectStopped(await probe(request, [canary.url, {}]), "refused", `{"net":["${canary.host}"]}`);
  for (const url of [`http://localhost:${granted.port}`, `http://${granted.host}@${canary.host}`]) {
    expect((await probe(request, [url, {}])).error).toBeDefined();
  }
  expectStopped(await (await makeProbe())(request, [granted.url, {}]), "refused", "It may not reach");
  expect([granted.connections(), canary.connections()]).toEqual([0, 0]);
});

test("follows no redirect", async () => {
  const canary = await loopbackServer();
  const server = await loopbackServer((_, response) => response.writeHead(302, { location: canary.url }) && "");
  const probe = await makeProbe({ net: [server.host] });
  expect((await probe(request, [server.url, { redirect: "manual" }])).value.status).toBe(302);
  await probe(request, [server.url, {}]);
  expect(canary.connections()).toBe(0);
});

test("has caps on what is sent and what comes back", async () => {
  const server = await loopbackServer(() => "x".repeat(4 * 1024 * 1024 + 1));
  const probe = await makeProbe({ net: [server.host] });
  const post = ({ fetch }, url) => fetch(url, { method: "POST", body: new Uint8Array(4 * 1024 * 1024 + 1) });
  expect((await probe(post, server.url)).messages.join()).toContain("a body of over 4 MiB");
  const { messages } = await probe(request, [server.url, { headers: { "x-long": "x".repeat(40_000) } }]);
  expect(messages.join()).toContain("32 KiB of headers");
  expect(server.connections()).toBe(0);
  expectStopped(await probe(request, [server.url, {}]), "limit", "over the limit of 4 MiB");
});

test("hangs up at the deadline", async () => {
  let hungUp: () => void;
  const closed = new Promise((resolve) => (hungUp = resolve));
  const server = await loopbackServer((_, response) => void response.on("close", hungUp));
  const probe = await makeProbe({ net: [server.host] }, { handler: { timeout: 3 } });
  expect((await probe(request, [server.url, {}])).runs).toMatchObject([{ status: "timeout" }]);
  await closed;
});

test("a failed request is the guest's to handle", async () => {
  const server = await loopbackServer((_, response) => void response.destroy());
  const probe = await makeProbe({ net: [server.host] });
  expect(await probe(request, [server.url, {}])).toMatchObject({
    error: { code: "connection-terminated" },
    messages: [],
  });
});
