import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeWorld } from "../../support/world.js";
import { CANARY, expectStopped, makeProbe } from "./probe.js";

const tail = ({ transcript }, maxBytes) => transcript.tail(maxBytes);

test("gives the last whole lines that fit", async () => {
  const world = makeWorld();
  const session = { transcript_path: world.inHome("session.jsonl", "one\ntwö\nthree\n") };
  const probe = await makeProbe({ transcript: true }, { world });
  const { value } = await probe(
    ({ transcript }) => [0, 5, 6, 10, 11, 14, 15, 2 ** 32 - 1].map(transcript.tail),
    0,
    session,
  );
  const [two, all] = ["twö\nthree\n", "one\ntwö\nthree\n"];
  expect(value).toEqual(["", "", "three\n", "three\n", two, two, all, all]);
  expect((await probe(tail, 9, { transcript_path: join(world.home, "not-yet.jsonl") })).value).toBe("");
});

test("is refused without the grant", async () => {
  const world = makeWorld();
  const probe = await makeProbe({ read: ["**"] }, { world });
  const result = await probe(tail, 99, { transcript_path: world.inHome("session.jsonl", CANARY) });
  expectStopped(result, "refused", '{"transcript":true}');
  expect(JSON.stringify(result)).not.toContain(CANARY);
});

test("has a cap, and reads no pipe", async () => {
  const world = makeWorld();
  const probe = await makeProbe({ transcript: true }, { world });
  const large = { transcript_path: world.inHome("session.jsonl", "line\n".repeat(1_000_000)) };
  expectStopped(await probe(tail, 5_000_000, large), "limit", "4 MiB");
  expect((await probe(tail, 7, large)).value).toBe("line\n");

  execFileSync("mkfifo", [join(world.home, "pipe")]);
  const { error } = await probe(tail, 9, { transcript_path: join(world.home, "pipe") });
  expect(error).toMatchObject({ kind: "failed", message: expect.stringContaining("not a regular file") });
});
