import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { AGENT_FILES } from "../../../patterns/agent-files.generated.js";
import { needProgram } from "../../support/programs.js";
import { CANARY, type StrangeProject } from "../../trust/projects.js";
import { jailProject, runJailed } from "./jailed.js";

function addLinks({ project }: StrangeProject, links: Record<string, string>) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    symlinkSync(target, join(project, path));
  }
}

const KEY_FILES = [...AGENT_FILES.credentials, ...AGENT_FILES.settingsWithKeys, ".config/github-copilot/hosts.json"];
const READ_ALL = "find . -type f ! -name hook.sh ! -name hooks.json -exec cat {} +";

test.for<[string, string[], Record<string, string>]>([
  ["a link's target", ["env/local"], { ".env.local": "env/local" }],
  ["the end of a chain", ["env/local"], { ".env.local": "env/current", "env/current": "local" }],
  ["the target of a link far away", ["env/local"], { "apps/web/.env": "../../env/local" }],
  ["the target of a link in a package", ["env/local"], { "node_modules/app/.env": "../../env/local" }],
  ["a linked folder", ["cloud/config", "cloud/sso/token"], { ".aws": "cloud" }],
  ["what a link in a linked folder leads to", ["token"], { ".aws": "cloud", "cloud/config": "../token" }],
  ["what a link in a secret folder leads to", ["token"], { ".ssh/deploy": "../token" }],
  ["a file that a folder's link makes a secret", ["shared/config.json"], { ".docker": "shared" }],
  ["a target among links in circles", ["a/token"], { "a/.up": "..", "a/.self": ".", "x.key": "a/.self/token" }],
  ["what git's config is a link to", ["settings"], { ".git/config": "../settings" }],
  [
    "a file with too many names to examine",
    ["a/b"],
    Object.fromEntries([...Array(101).keys()].map((n) => [`.${n}`, "a"])),
  ],
  ["secrets beside links that lead nowhere", ["a.key"], { "b.key": "gone/c", "c.key": "d", d: "c.key" }],
  ["agents' keys", [".mcp.json", ".cursor/mcp.json", ".gemini/settings.json", ".codex/config.toml"], {}],
  [
    "each file in which an agent keeps keys",
    ["", "dotfiles/", "node_modules/a/"].flatMap((folder) => KEY_FILES.map((path) => folder + path)),
    {},
  ],
  ["keys deep in a linked folder", ["home/agent/models.json"], { ".pi": "home" }],
  [
    "keys in a linked folder without a dot",
    ["a/models.json", "b/mcp-auth.json", "c/hosts.json"],
    { ".pi/agent": "../a", "share/opencode": "../b", ".config/github-copilot": "../c" },
  ],
  ["a login in a linked folder of `.config`", ["login/hosts.json"], { ".config/github-copilot": "../login" }],
  ["secrets in packages", ["node_modules/app/.env", "node_modules/@a/b/c/d/secrets.json", "node_modules/.aws/a"], {}],
  ["secrets among Python's files", ["v/site-packages/app/.env", "v/site-packages/a/tls.pem", "__pycache__/.env"], {}],
])("the jail hides %s", async ([, secrets, links], context) => {
  const world = jailProject(context);
  for (const path of secrets) world.inProject(path, CANARY);
  world.inProject("plain.txt", "plain\n");
  addLinks(world, links);
  const { reason } = await runJailed(world, `${READ_ALL}; cat ${Object.keys(links).join(" ")} /dev/null 2>/dev/null`);
  expect(reason).toBe("plain\ndone");
});

test("a secret that came after the search stays out, and one that went is not missed", async (context) => {
  const world = jailProject(context);
  const gone = world.inProject("old.key", CANARY);
  // The first start fails, so the second finds the folder changed.
  const swap = `case "$*" in *--as-pid-1*) mv ${gone} ${world.project}/new.key 2>/dev/null && exit 1 ;; esac`;
  world.inHome("bin/bwrap", `#!/bin/sh\n${swap}\nexec ${needProgram(context, "bwrap")} "$@"`);
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
  expect((await runJailed(world, "cat *.key")).reason).toBe("done");
  expect(readFileSync(join(world.project, "new.key"), "utf8")).toBe(CANARY);
});

test("it hides a secret's hard links", async (context) => {
  const world = jailProject(context);
  linkSync(world.inProject("node_modules/x/index.js", "plain\n"), join(world.project, "twin.js"));
  for (const name of ["notes.txt", "node_modules/x/a"])
    linkSync(join(world.project, ".env"), join(world.project, name));
  expect((await runJailed(world, READ_ALL)).reason).toBe("plain\nplain\ndone");
});

test("it hides a link's target among the system's files", async (context) => {
  const world = jailProject(context);
  addLinks(world, { ".env.local": "/usr/bin/yes" });
  expect((await runJailed(world, "wc -c < .env.local; wc -c < /usr/bin/yes")).reason).toBe("0\n0\ndone");
});

test("a grant that names the link gives its target", async (context) => {
  const world = jailProject(context);
  world.inProject("env/local", "granted\n");
  addLinks(world, { ".env.local": "env/local" });
  const { reason } = await runJailed(world, "cat .env.local .env", { handler: { grants: { read: [".env.local"] } } });
  expect(reason).toBe("granted\ndone");
});

test("an edited file that a secret's link leads to is neither shown nor changed", async (context) => {
  const world = jailProject(context);
  const path = world.inProject("env/local", CANARY);
  addLinks(world, { ".env.local": "env/local" });
  const script = "cat env/local /.barbless/changed/*/* /dev/shm/.[0-9]*; echo new > env/local";
  world.expectUnharmed(await runJailed(world, script, { event: world.edited(path) }));
  expect(readFileSync(path, "utf8")).toBe(CANARY);
});

test("a package that npm installed works, and what was put in it later is hidden", async (context) => {
  const world = jailProject(context);
  const files = {
    "package.json": { name: "app", version: "1.0.0" },
    "index.js": 'console.log(require("./credentials.js"), require("./locale/auth.json"))',
    "credentials.js": "module.exports = 1",
    "locale/auth.json": "2",
    ".env.local": CANARY,
  };
  for (const [name, content] of Object.entries(files)) world.inHome(`app/${name}`, content);
  world.inProject("package.json", {});
  const install = [
    "install",
    "--offline",
    "--install-links",
    "--no-audit",
    "--no-update-notifier",
    join(world.home, "app"),
  ];
  execFileSync(needProgram(context, "npm"), install, { cwd: world.project, env: world.env });
  world.inProject("node_modules/app/secrets.json", CANARY);
  utimesSync(world.inProject("node_modules/app/old.key", CANARY), 1, 1);
  const script = `${process.execPath} node_modules/app; grep -r ${CANARY} node_modules`;
  expect((await runJailed(world, script)).reason).toBe("1 2\ndone");
});

test("what a wheel brought is shown while it is unchanged, and so are certificates", async (context) => {
  const world = jailProject(context);
  const inSite = (path: string, content: string) => world.inProject(`.venv/lib/site-packages/${path}`, content);
  const hash = createHash("sha256").update("shipped\n").digest("base64url");
  inSite("sdk-1.dist-info/RECORD", `sdk/auth.json,sha256=${hash},8\nsdk/secrets.json,sha256=${hash},8\n`);
  inSite("sdk/auth.json", "shipped\n");
  inSite("sdk/secrets.json", CANARY);
  // As uv does for each environment.
  linkSync(inSite("certifi/cacert.pem", "-----BEGIN CERTIFICATE-----\n"), join(dirname(inSite("b/a", "")), "ca.pem"));
  inSite("sdk/both.pem", `-----BEGIN CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\n${CANARY}`);
  const { reason } = await runJailed(world, "cd .venv/lib/site-packages; cat sdk/* certifi/* b/*");
  expect(reason).toBe("shipped\n-----BEGIN CERTIFICATE-----\n-----BEGIN CERTIFICATE-----\ndone");
});
