import { expect, test } from "vitest";
import { send } from "../../../src/system/net/client.js";
import { loopbackServer } from "../../support/loopback-server.js";

const get = (url: string, options = {}) =>
  send({
    url: new URL(url),
    method: "GET",
    headers: [],
    policy: { allowedPrivateHosts: [], loopback: "anyName" },
    maxResponseBytes: 100,
    signal: new AbortController().signal,
    ...options,
  });

test("reaches a name at the address that passed the rule", async () => {
  const server = await loopbackServer((_, response) => response.setHeader("x-many", ["a", "b"]) && "hello");
  const { status, headers, body } = await get(`http://localhost:${server.port}`);
  expect([status, Buffer.from(body).toString()]).toEqual([200, "hello"]);
  expect(headers.filter(([name]) => name === "x-many").map(([, value]) => value)).toEqual(["a", "b"]);
});

test("takes an answer of exactly the cap, and none longer", async () => {
  const server = await loopbackServer(({ url }) => "x".repeat(Number(url.slice(1))));
  expect((await get(`${server.url}/100`)).body).toHaveLength(100);
  await expect(get(`${server.url}/101`)).rejects.toMatchObject({ code: "size" });
});

test.each([
  ["closes at once", (response) => response.destroy(), "ECONNRESET"],
  ["stops in mid-body", (r) => r.writeHead(200, { "content-length": 9 }).write("x", () => r.destroy()), "ECONNRESET"],
  ["speaks no HTTP", (response) => response.socket.end("hello\r\n\r\n"), "HPE_INVALID_CONSTANT"],
  ["switches protocols", (r) => r.writeHead(101, { connection: "upgrade", upgrade: "x" }).end(), "HPE_UPGRADE"],
])("fails when the server %s", async (_, misbehave, code) => {
  const server = await loopbackServer((_, response) => void misbehave(response));
  await expect(get(server.url)).rejects.toMatchObject({ code });
});

test("gives up on a silent stage", async () => {
  const server = await loopbackServer(({ url }, response) => void (url === "/body" && response.write("x")));
  await expect(get(server.url, { timeouts: { firstByte: 50 } })).rejects.toMatchObject({ code: "ETIMEDOUT" });
  const stalled = get(`${server.url}/body`, { timeouts: { betweenBytes: 50 } });
  await expect(stalled).rejects.toMatchObject({ code: "ETIMEDOUT" });
});

test("doesn't hold the time to connect against a slow answer", async () => {
  const server = await loopbackServer(() => new Promise((resolve) => setTimeout(resolve, 1200, "late")));
  expect((await get(server.url, { timeouts: { connect: 1000 } })).status).toBe(200);
});

test("speaks TLS for https, and keeps a URL's secrets out of its errors", async () => {
  const server = await loopbackServer();
  const error = await get(`https://me:hunter2@${server.host}/token123`).catch((thrown) => thrown);
  expect(error.message).toBe(`The request to https://${server.host} failed (EPROTO).`);
  expect(server.requests).toEqual([]);
});
