import { expect, test, vi } from "vitest";
import { send } from "../../../src/system/net/client.js";
import { loopbackServer } from "../../support/loopback-server.js";

// Every name leads to the test's own server, so a rule that failed would reach nothing else.
const lookups = vi.hoisted(() => []);
vi.mock("node:dns", () => ({
  lookup(hostname, _options, done) {
    lookups.push(hostname);
    setImmediate(done, null, [{ address: "127.0.0.1", family: 4 }]);
  },
}));

test("the rule is put to the one DNS answer that the socket then uses", async () => {
  const server = await loopbackServer();
  const get = (allowedPrivateHosts) =>
    send({
      url: new URL(`http://api.test:${server.port}`),
      method: "GET",
      headers: [],
      policy: { allowedPrivateHosts, loopback: "ownNames" },
      maxResponseBytes: 100,
      signal: new AbortController().signal,
    });

  expect((await get(["api.test"])).status).toBe(200);
  expect(lookups).toEqual(["api.test"]);

  await expect(get([])).rejects.toThrow('add "api.test" to "allowedPrivateHosts"');
  expect(server.connections()).toBe(1);
});
