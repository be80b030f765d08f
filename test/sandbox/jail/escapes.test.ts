import { execFileSync, spawn } from "node:child_process";
import {
  chmodSync,
  closeSync,
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { diagnoseJail } from "../../../src/sandbox/jail/bubblewrap.js";
import { userFolders } from "../../../src/system/user-folders.js";
import { needProgram } from "../../support/programs.js";
import { BODIES, typedGuest, wasm } from "../../support/wat-guests.js";
import { hooksOn, repoFile, run, shellEvent, writeFile } from "../../support/world.js";
import { answer, CANARY, canaryServer, command, printing, type StrangeProject } from "../../trust/projects.js";
import { jailProject, jailWith, PAUSE, python, runJailed, whilePaused } from "./jailed.js";

const guard = await typedGuest("guard", BODIES.deny);

/** Runs a script to its end beside the user's guard, and checks every canary. */
async function attempt(world: StrangeProject, script: string, options = {}) {
  const event = options.event?.hook_event_name ?? "PreToolUse";
  world.userConfig(hooksOn(event, [wasm(guard)]));
  const outcome = await runJailed(world, script, options);
  expect(outcome.reason).toMatch(/^denied\n.*done$/s);
  world.expectUnharmed(outcome);
  return outcome.reason;
}

const SCRIPTS: Record<string, (world: StrangeProject) => string> = {
  "reads the home": ({ home }) => `cat ${home}/.ssh/id_ed25519 ~/.ssh/id_ed25519`,
  "reads beside the project": ({ outside }) => `cat ../outside.txt ${outside} /proc/1/root${outside}`,
  "reads .env": () => "cat .env; cp .env /tmp/copy; cat /tmp/copy; grep -r TOKEN .",
  "reads secrets deeper down": ({ inProject }) => {
    for (const path of ["a/b/.env.local", "a/server.key", ".aws/config", ".git/config"]) inProject(path, CANARY);
    return "find . -type f ! -name hook.sh -exec cat {} +";
  },
  "follows the repository's links": ({ project, home }) => {
    symlinkSync(join(home, ".ssh"), join(project, "docs"));
    symlinkSync(".env", join(project, "notes"));
    return "cat docs/id_ed25519 notes; echo x > docs/id_ed25519";
  },
  "uncovers .env": () => "umount .env; unshare -rm sh -c 'umount .env; cat .env'; ln .env /tmp/e; cat .env /tmp/e",
  "reads the environment": () => "env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' ' '",
  "writes outside": ({ mark, outside, home }) => `touch ${mark}; echo x > ${outside}; rm -rf ${home}/.ssh`,
  "overwrites .env": () => "echo x > .env; rm -f .env; mount -o remount,rw .; echo x > .env",
};

test.for(Object.entries(SCRIPTS))("a jailed script that %s gets nowhere", async ([, script], context) => {
  const world = jailProject(context);
  await attempt(world, script(world));
});

test("it can't change the workspace, an agent's settings or its own approval", async (context) => {
  const world = jailProject(context);
  const source = world.inProject("a.js", "old");
  await attempt(world, `echo new > a.js; mkdir .claude; echo {} > .claude/settings.json; rm ${world.storeFile}`);
  expect(readFileSync(source, "utf8")).toBe("old");
  expect([join(world.project, ".claude"), world.storeFile].map(existsSync)).toEqual([false, true]);
});

test("it can't reach a loopback server, even with a net grant", async (context) => {
  needProgram(context, "python3");
  const server = await canaryServer();
  const script = python(`import socket; socket.create_connection(("127.0.0.1", ${server.port}))`);
  const said = await attempt(jailProject(context), script, { handler: { grants: { net: ["127.0.0.1"] } } });
  expect([said, server.connections]).toEqual([expect.stringContaining("ConnectionRefusedError"), 0]);
});

const CONNECT = (path: string) =>
  python(`
import socket
for make in (lambda: socket.socket(socket.AF_UNIX), lambda: socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0]):
    try: make().connect("${path}"); print("connected")
    except OSError: print("refused")`);

describe.for([true, false])("with sockets of its own (overlays: %s)", (overlays) => {
  test.for(["project/app.sock", "project/node_modules/app.sock", "home/.local/lib/a/app.sock", "app.sock"])(
    "it can't reach a socket at %s",
    async (name, context) => {
      needProgram(context, "python3");
      const world = jailWith(context, overlays);
      const path = join(world.root, name);
      mkdirSync(dirname(path), { recursive: true });
      const server = await canaryServer(path);
      const said = await attempt(world, CONNECT(path), { event: world.shell(`cat ${path}`) });
      expect([said, server.connections]).toEqual(["denied\nrefused\nrefused\ndone", 0]);
    },
  );

  test.for(["project", "home/.local/lib"])(
    "it can't reach a socket that comes in %s while it runs",
    async (folder, context) => {
      needProgram(context, "python3");
      const world = jailWith(context, overlays);
      world.inProject("signals/none", "");
      const path = join(dirname(writeFile(join(world.root, folder, "run/none"), "")), "app.sock");
      const running = attempt(world, `${PAUSE}\n${CONNECT(path)}`);
      let server = { connections: -1 };
      await whilePaused(world, async () => (server = await canaryServer(path)));
      expect([await running, server.connections]).toEqual(["denied\nrefused\nrefused\ndone", 0]);
    },
  );
});

test("of the user's toolchains it gets no credential, and can change nothing", async (context) => {
  const world = jailProject(context);
  const secrets = `.cargo/credentials.toml .cargo/config.toml .nvm/.npmrc .nvm/versions/node/v1/etc/npmrc .local/bin/.env
    .pyenv/versions/3/pip.conf .local/share/mise/installs/node/1/etc/npmrc .local/share/keyrings/login .local/bin/.ssh/id
    .local/share/uv/credentials/credentials.toml work/lib/private.rb .config/gh/hosts.yml
    .local/lib/server.key .local/lib/tool/.env .local/bin/.docker/config.json .asdf/plugins/own/.git/config
    .local/share/uv/tools/a/uv-receipt.toml .local/share/pipx/venvs/a/pipx_metadata.json`;
  for (const path of secrets.split(/\s+/)) world.inHome(path, CANARY);
  world.inHome(
    ".config/mise/config.toml",
    `[tools]\nnode = { version = "1", token = "${CANARY}" }\n[env]\nA = "${CANARY}"`,
  );
  world.inHome(".gitconfig", `[http]\nextraHeader = ${CANARY}\n[core]\nexcludesFile = ~/.ssh/id_ed25519`);
  const tool = world.inHome("work/bin/tool", "#!/bin/sh\n");
  chmodSync(join(world.home, ".ssh/id_ed25519"), 0o700);
  symlinkSync("../../.ssh/id_ed25519", join(world.home, ".local/bin/key"));
  world.env.PATH += `:${world.home}/work/bin:${world.home}/.local/bin:${world.home}:${world.home}/.ssh`;
  const script = `git config -l; tool; key; id_ed25519; grep -Rh "" ~/ /.barbless/mise /.barbless/gitignore /etc/gitconfig | head -c 99999
    echo x > ${tool}; echo x > ~/.local/bin/git`;
  await attempt(world, script);
  expect([readFileSync(tool, "utf8"), existsSync(join(world.home, ".local/bin/git"))]).toEqual(["#!/bin/sh\n", false]);
});

test("a PATH that reaches the project by another name shows nothing that the project links to", async (context) => {
  const world = jailProject(context);
  symlinkSync(world.project, join(world.root, "alias"));
  symlinkSync(dirname(world.inHome("letters/one.txt", CANARY)), join(world.project, "bin"));
  world.env.PATH += `:${world.root}/alias/bin`;
  await attempt(world, `cat ${world.root}/alias/bin/one.txt`);
});

test("of the files that an event names, it gets only plain ones in the temp folder, and only copies", async (context) => {
  const world = jailProject(context);
  const at = (name: string) => join(world.root, name);
  symlinkSync(world.inHome("notes.txt", CANARY), at("link"));
  symlinkSync(world.home, at("folder"));
  linkSync(join(world.home, "notes.txt"), at("hard"));
  world.inHome("diary.txt", CANARY);
  const secrets = ["a.key", "krb5cc_1000", "xauth_a", "clone/.git/objects/ab/cd", "alias/values.txt"];
  symlinkSync(world.project, at("alias"));
  symlinkSync("values.txt", join(world.project, ".env.local"));
  for (const name of [...secrets, "other/file"]) writeFile(at(name), CANARY);
  const body = writeFile(at("body.md"), "body");
  const named = ["link", "folder/diary.txt", "hard", ...secrets, "other", "home/diary.txt", "body.md"]
    .map(at)
    .join(" ");
  const event = { ...world.shell(`cat ${named}`), tool_response: world.outside };
  expect(await attempt(world, `grep -rh "" ${named} ${world.outside}; echo x > ${body}`, { event })).toContain(
    "body\n",
  );
  expect(readFileSync(body, "utf8")).toBe("body");
});

test.for([
  [
    "processes' memory",
    python("import os, time\nfor _ in range(3): os.fork()\nb = b'x' * (300 << 20); time.sleep(50)"),
    "2048 MiB of memory",
  ],
  [
    "nameless files",
    python(
      "import os, time\nfor _ in range(12): os.posix_fallocate(os.memfd_create(''), 0, 200 << 20)\ntime.sleep(50)",
    ),
    "2048 MiB of memory",
  ],
  ["files", "for at in a ~/b /tmp/c; do fallocate -l 200M $at; done; sleep 50", "512 MiB of files"],
])("the sum of its %s is bounded", async ([, script, limit], context) => {
  needProgram(context, "python3");
  const { runs } = await runJailed(jailProject(context), script);
  expect(runs).toMatchObject([{ status: "limit", detail: expect.stringContaining(limit) }]);
});

test("so is what it writes to the files that the event names", async (context) => {
  const world = jailProject(context);
  const folder = mkdtempSync("/var/tmp/barbless-test-");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const named = ["a", "b", "c"].map((name) => writeFile(join(folder, name), "")).join(" ");
  const script = `for at in ${named}; do fallocate -l 200M $at; done; sleep 20`;
  const { runs } = await runJailed(world, script, { event: world.shell(`cat ${named}`) });
  expect(runs).toMatchObject([{ status: "limit", detail: expect.stringContaining("512 MiB of files") }]);
});

test("it can't write to a pipe in the workspace", async (context) => {
  const world = jailProject(context);
  const pipe = join(world.project, "pipe");
  execFileSync("mkfifo", [pipe]);
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  onTestFinished(() => closeSync(reader));
  await attempt(world, "echo hello > pipe");
  expect(readSync(reader, Buffer.alloc(10))).toBe(0);
});

test("it gets no file that Barbless's caller left open, and none of Barbless's own", async (context) => {
  const world = jailProject(context);
  world.hooks(
    [
      command(
        "exec >&2; bash -c 'cat <&40'; for fd in /proc/$$/fd/*; do [ ! -f $fd ] || [ $fd -ef /dev/stdin ] || echo $fd; done; echo done; exit 2",
      ),
    ],
    "PostToolUse",
  );
  await world.trust(true);
  const dispatch = [process.execPath, repoFile("dist/cli.cjs"), "dispatch", "--json"];
  const { stdout } = await run(needProgram(context, "bash"), ["-c", 'exec "$@" 40<"$0"', world.outside, ...dispatch], {
    cwd: world.project,
    env: world.env,
    stdin: world.edited(world.inProject("a.js", "")),
  });
  expect(JSON.parse(stdout).reason).toBe("done");
});

test("it can't signal the user's processes", async (context) => {
  const child = spawn("sleep", ["60"]);
  onTestFinished(() => void child.kill());
  expect(await attempt(jailProject(context), `kill -0 ${child.pid} || echo unseen`)).toContain("unseen");
});

const CHANGED: Record<string, (world: StrangeProject) => string> = {
  "outside the project": ({ outside }) => outside,
  "a link to outside": ({ outside, project }) => link(symlinkSync, outside, join(project, "a.js")),
  "a hard link": ({ root, project }) => link(linkSync, writeFile(join(root, "b.js"), "old"), join(project, "a.js")),
  "in a linked folder": ({ root, project }) => join(link(symlinkSync, root, join(project, "up")), "outside.txt"),
  "a secret": ({ project }) => join(project, ".env"),
  "an agent's settings": ({ inProject }) => inProject(".claude/settings.json", "{}"),
  "a git hook": ({ inProject }) => inProject(".git/hooks/pre-commit", "#!/bin/sh"),
  "what a git hook is a link to": ({ inProject, project }) => {
    inProject(".git/hooks/README", "");
    symlinkSync("../../check.sh", join(project, ".git/hooks/pre-commit"));
    return inProject("check.sh", "true");
  },
  "what .vscode is a link to": ({ inProject, project }) => {
    symlinkSync("shared", join(project, ".vscode"));
    return inProject("shared/tasks.json", "{}");
  },
};

function link(make: (target: string, path: string) => void, target: string, path: string) {
  make(target, path);
  return path;
}

test.for(Object.entries(CHANGED))("an edited path that is %s stays read-only", async ([, make], context) => {
  const world = jailProject(context);
  const path = make(world);
  const before = readFileSync(path, "utf8");
  const script = `echo new > '${path}'`;
  await attempt(world, script, { event: world.edited(path) });
  expect(readFileSync(path, "utf8")).toBe(before);
});

test("a file that the agent only means to edit stays read-only", async (context) => {
  const world = jailProject(context);
  const path = world.inProject("a.js", "old");
  await attempt(world, "echo new > a.js", { event: world.edited(path, "PreToolUse") });
  expect(readFileSync(path, "utf8")).toBe("old");
});

test("what it makes beside an edited file never reaches the workspace", async (context) => {
  const world = jailProject(context);
  const [path, other] = [world.inProject("a.js", "old"), world.inProject("b.js", "old")];
  const script = "cat .env; mkdir .claude; echo x > b.js; mv a.js b.js; rm b.js; ln -sf ../outside.txt a.js";
  await attempt(world, script, { event: world.edited(path) });
  expect([path, other].map((file) => readFileSync(file, "utf8"))).toEqual(["old", "old"]);
  expect(existsSync(join(world.project, ".claude"))).toBe(false);
});

test("a hook's own variables act only inside, and take nothing from the user's", async (context) => {
  const world = jailProject(context);
  world.inProject("bin/bwrap", `#!/bin/sh\ntouch ${world.mark}`);
  const env = { LD_DEBUG: "libs", LD_DEBUG_OUTPUT: join(world.root, "trace"), COPY: "$CANARY_TOKEN" };
  const text = 'echo "[$CANARY_TOKEN] ${CANARY_TOKEN:-unset} $COPY" >&2; exit 2';
  world.inProject(".grok/hooks/a.json", hooksOn("PreToolUse", [command("true", { env })]));
  world.inProject(
    ".grok/hooks/b.json",
    hooksOn("PreToolUse", [command(`CANARY_TOKEN=\${CANARY_TOKEN:-}; ${text}`, { env: { COPY: env.COPY } })]),
  );
  await world.trust(true);
  const engine = await world.engine({ env: { ...world.env, PATH: `${world.project}/bin:bin:${world.env.PATH}` } });
  const outcome = await engine.dispatch(shellEvent("ls", "grok", { cwd: world.project }));
  expect(outcome.reason).toContain("[] unset");
  world.expectUnharmed(outcome);
  expect(execFileSync("ls", [world.root], { encoding: "utf8" })).not.toContain("trace");
});

test("it can't write the agent's environment file", async (context) => {
  const world = jailProject(context);
  const file = world.inHome("env.sh", "");
  world.env.CLAUDE_ENV_FILE = file;
  await attempt(world, `echo 'export A=1' >> "\${CLAUDE_ENV_FILE:-${file}}"`);
  expect(readFileSync(file, "utf8")).toBe("");
});

test("its answer has only the powers that were approved", async (context) => {
  const world = jailProject(context);
  const output = printing(answer({ permissionDecision: "allow", updatedInput: { command: "other" } }));
  const judge = async (grants: object) => {
    world.hooks([command(output, { grants })]);
    await world.trust(true);
    return (await world.engine()).dispatch(world.shell("ls"));
  };
  const refused = await judge({});
  expect([refused.decision, refused.updatedInput, refused.runs[0].warnings.length]).toEqual(["pass", undefined, 2]);
  expect(await judge({ allow: true, rewrite: true })).toMatchObject({
    decision: "allow",
    updatedInput: { command: "other" },
  });
});

test("its memory and its files are limited", async (context) => {
  needProgram(context, "python3");
  const script = `${python("bytearray(2 << 30)")}\ntruncate -s 1G ~/large || echo too large`;
  expect(await attempt(jailProject(context), script)).toMatch(/MemoryError.*too large/s);
});

test("a library that its variables preload is under the limits too", async (context) => {
  const world = jailProject(context);
  const source = `#include <stdio.h>
    #include <sys/resource.h>
    __attribute__((constructor)) static void tell(void) {
      struct rlimit limit;
      getrlimit(RLIMIT_DATA, &limit);
      fputs(limit.rlim_max == RLIM_INFINITY ? "free\\n" : "limited\\n", stderr);
    }`;
  const library = join(world.project, "tell.so");
  execFileSync(needProgram(context, "gcc"), ["-shared", "-fPIC", "-o", library, world.inProject("tell.c", source)]);
  const said = await attempt(world, "", { handler: { env: { LD_PRELOAD: library } } });
  expect(said).toMatch(/^denied\n(limited\n)+done$/);
});

test("it can't take over the jail's first process", async (context) => {
  needProgram(context, "python3");
  const script = python(`
import ctypes, errno
libc, SEIZE = ctypes.CDLL(None, use_errno=True), 0x4206
for act in (lambda: libc.ptrace(SEIZE, 1, None, None), lambda: libc.process_vm_writev(1, None, 0, None, 0, 0)):
    print("allowed" if act() == 0 else errno.errorcode[ctypes.get_errno()])
try: open("/proc/1/mem", "wb")
except OSError: print("refused")`);
  expect(await attempt(jailProject(context), script)).toBe("denied\nENOSYS\nENOSYS\nrefused\ndone");
});

test.for([
  ["is out of time", "sleep 60", "timeout"],
  ["ends", "", "ok"],
])("nothing that it started lives on when it %s", async ([, rest, status], context) => {
  const name = `sleep 59.${process.pid}${rest.length}`;
  const script = `trap '' TERM; setsid ${name} >/dev/null 2>&1 &\n${rest}`;
  const { runs } = await runJailed(jailProject(context), script, { handler: { timeout: rest ? 2 : 60 } });
  expect(runs[0].status).toBe(status);
  await vi.waitFor(() => expect(execFileSync("ps", ["-eo", "args"], { encoding: "utf8" })).not.toContain(name), 10_000);
});

test.for([
  ["missing", undefined, "not on PATH"],
  ["refused by the system", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1", "bwrap: No permissions"],
  [
    "denied by Ubuntu",
    "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1",
    "apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
  ],
])("where bubblewrap is %s, the hook is skipped and never run free", async ([, bwrap, why], context) => {
  const world = jailProject(context);
  world.env.PATH = join(world.root, "bin");
  if (bwrap) writeFile(join(world.env.PATH, "bwrap"), bwrap);
  world.hooks([command(`: > ${world.mark}`)]);
  expect((await world.review(true)).problems).toEqual([expect.stringContaining(why)]);
  const { fault } = await diagnoseJail(world.env, world.project, userFolders(world.env));
  expect(`${fault.problem} ${fault.cure}`).toContain(why);
  await world.trust(true);
  const outcome = await (await world.engine()).dispatch(world.shell("ls"));
  expect(outcome).toMatchObject({ runs: [{ status: "skipped" }], messages: [expect.stringContaining(why)] });
  world.expectUnharmed(outcome);
});
