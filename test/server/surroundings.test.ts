// A hook gets what a one-shot dispatch by its own caller would give it, whoever started the server.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { needProgram } from "../support/programs.js";
import { hooksOn, repoFile, run, shellEvent } from "../support/world.js";
import { commandHook, guardedWorld, isDenial, NO_PROC, PATIENTLY, serverWorld } from "./server-world.js";

const EVENT = shellEvent("ls");
const after = (line: string) => ["/bin/bash", "-c", `${line}; exec "$@"`, "-"];
const PLAIN = after("umask 022");
const eventsOf = ({ events, others }) => [events, ...others.map((other) => other.events)];

test.for([
  ["umask", () => after("umask 000"), "umask"],
  ["priority", () => ["nice", "-n", "15"], "nice"],
  ["limit on file size", () => after("ulimit -f 900000"), "ulimit -f"],
  ["limit on open files", () => after("ulimit -n 900"), "ulimit -n"],
  ["out-of-memory score", () => after("echo 999 > /proc/self/oom_score_adj"), "cat /proc/self/oom_score_adj"],
  ["ban on new privileges", () => ["setpriv", "--no-new-privs"], "grep NoNewPrivs /proc/self/status"],
  ["network", () => ["unshare", "-rn"], "readlink /proc/self/ns/net | grep -cF $NET"],
  ["files", (home) => ["bwrap", "--dev-bind", "/", "/", "--tmpfs", `${home}/hidden`], "ls ~/hidden"],
  [
    "files and processes",
    (home) => [
      "bwrap",
      "--dev-bind",
      "/",
      "/",
      "--unshare-pid",
      "--proc",
      "/proc",
      "--tmpfs",
      `${home}/hidden`,
      "--die-with-parent",
    ],
    "ls ~/hidden",
  ],
  [
    "files, with no /proc",
    (home) => ["bwrap", "--dev-bind", "/", "/", ...NO_PROC, "--tmpfs", `${home}/hidden`],
    "ls ~/hidden",
  ],
])("a hook has its own caller's %s, whoever came first", async ([, wrapper, probe], context) => {
  const world = serverWorld({ NET: String(statSync("/proc/self/ns/net").ino) });
  const [program, ...args] = wrapper(world.home);
  const odd = [...PLAIN, program.startsWith("/") ? program : needProgram(context, program), ...args];
  world.inHome("hidden/secret", "");
  world.userHooks(hooksOn("PreToolUse", [commandHook(`echo "<$(${probe})>" >&2; exit 2`)]));
  const seen = ({ stdout, stderr }) => (stdout + stderr).match(/<.*?>/)[0];
  const oneShot = async ([first, ...rest]) =>
    seen(
      await run(first, [...rest, process.execPath, repoFile("dist/cli.cjs"), "dispatch"], {
        stdin: EVENT,
        cwd: world.project,
        env: world.env,
      }),
    );
  const expected = new Map([
    [odd, await oneShot(odd)],
    [PLAIN, await oneShot(PLAIN)],
  ]);
  expect(expected.get(odd)).not.toBe(expected.get(PLAIN));
  for (const caller of [odd, PLAIN, odd, PLAIN]) {
    expect(seen(await world.clientUnder(caller, EVENT))).toBe(expected.get(caller));
  }
});

test("a server inside a sandbox is not told the event or the variables of a caller outside", async (context) => {
  const world = await guardedWorld();
  const sandbox = [needProgram(context, "bwrap"), "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc"];
  const staying = ["/bin/bash", "-c", '"$@"; touch up; until [ -e done ]; do sleep 0.1; done', "-"];
  const inside = world.clientUnder([...sandbox, "--die-with-parent", ...staying], EVENT);
  await expect.poll(() => existsSync(`${world.project}/up`), PATIENTLY).toBe(true);
  const pipes = realpathSync(`${world.serverFolder}/current`);
  const lines = readdirSync(pipes);
  const reply = await world.client(EVENT);
  const linesAfter = readdirSync(pipes);
  world.inProject("done", "");
  await inside;
  expect([isDenial(reply), linesAfter]).toEqual([true, lines]);
});

test("a server that was started under ulimit -v breaks nobody else's Wasm guard", async () => {
  const world = await guardedWorld();
  await world.clientUnder(after("ulimit -v 4000000"), EVENT);
  expect(await world.status()).toMatchObject({ answering: true });
  for (const _ of [1, 2]) expect(isDenial(await world.client(EVENT))).toBe(true);
});

test.for(["TZ", "NODE_EXTRA_CA_CERTS"])(
  "callers that differ in %s, which Node reads once, have a server each",
  async (name) => {
    const world = serverWorld();
    const value = name === "TZ" ? "Asia/Tokyo" : world.inHome("ca.pem", "");
    await world.warm();
    await world.warm({ env: { [name]: value } });
    await world.client(EVENT, { env: { [name]: value } });
    expect(eventsOf(await world.status())).toEqual([1, 0]);
    expect(readFileSync(`/proc/${world.serverPid()}/environ`, "utf8")).toContain(`${name}=${value}`);
  },
);

test("two agents in different surroundings each reach their own server without Node, and stop ends both", async () => {
  const world = await guardedWorld();
  // One shell stands for each agent. Once the other has started, its client is given a Node that gives no verdict.
  const agent = (mask: string, other: string) => [
    "/bin/bash",
    "-c",
    `umask ${mask}; event=$(cat); "$@" <<<"$event" >/dev/null; touch ${mask}
     until [ -e ${other} ]; do sleep 0.1; done; "$@" --node /bin/false <<<"$event"; exit $?`,
    "-",
  ];
  const replies = await Promise.all(
    [agent("022", "077"), agent("077", "022")].map((each) => world.clientUnder(each, EVENT)),
  );
  expect(replies.map(isDenial)).toEqual([true, true]);
  expect((await world.barbless(["status"])).stdout.match(/is running/g)).toHaveLength(2);
  expect((await world.barbless(["stop"])).stdout.match(/Stopped/g)).toHaveLength(2);
});

test("the ninth server makes the one that was unused for longest leave", async () => {
  const world = serverWorld();
  const pids = [];
  for (let zone = 0; zone < 9; zone++) {
    await world.client(EVENT, { env: { TZ: `Etc/GMT+${zone}` } });
    pids.push(world.serverPid());
  }
  const { pid, others } = await world.status();
  expect(new Set([pid, ...others.map((other) => other.pid)])).toEqual(new Set(pids.slice(1)));
  const servers = () => readdirSync(world.serverFolder).filter((name) => name.startsWith("pipes-"));
  await expect.poll(servers, PATIENTLY).toHaveLength(8);
});

test("a client in another language needs only the documented fields, and is held to the same rule", async () => {
  const world = serverWorld();
  world.userHooks(hooksOn("PreToolUse", [commandHook('echo "$WHO" >&2; exit 2')]));
  await world.clientUnder(PLAIN, EVENT);
  const call = async ([program, ...args], ...fields: string[]) => {
    const client = [process.execPath, repoFile("test/server/documented-client.js")];
    const own = [`env=HOME=${world.home}`, ...fields, `event=${JSON.stringify(EVENT)}`];
    return (await run(program, [...args, ...client, ...own], { env: world.env })).stdout;
  };
  const cwd = `cwd=${world.project}`;
  expect(await call(PLAIN, cwd, "env=WHO=a=b", "later=field")).toMatch(/^reply .*a=b/ms);
  expect(await call(PLAIN, "cwd=relative")).toMatch(/^declined .*cwd/m);
  expect(await call(after("umask 077"), cwd)).toMatch(/^declined .*umask/m);
  expect(await call(after("umask 077"), cwd, `pid=${world.serverPid()}`)).toMatch(/^declined .*umask/m);
});
