// A guest that swallows every error tries each way out. Nothing may be read or changed, and the user must hear of it.
import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeFile } from "../../../support/world.js";
import { EVERYTHING, fileHook, fileWorld, HOSTS, snapshot } from "./file-hook.js";

const OUTSIDE = /outside the workspace/;
const RUNS_CODE = /run code\. No grant allows that/;
const SECRET = /may hold secrets\. The grant/;

interface Attempt {
  steps: string[];
  warning: RegExp;
  grants?: object;
  /** By their paths in the project. */
  files?: Record<string, string>;
  links?: Record<string, string>;
  prepare?: (world: ReturnType<typeof fileWorld>) => void;
  error?: string;
}

const ATTEMPTS: Record<string, Attempt> = {
  "reads with no grant": {
    grants: {},
    steps: ["read|$P/src/a.txt", "stat|$P/src/a.txt", "stat|$P/absent", "list|$P"],
    warning: /may not read src\/a\.txt\. The grant \{"read":\["src\/a\.txt"\]\}/,
  },
  "writes with only read": {
    grants: { read: ["**"] },
    steps: [
      "write|$P/src/a.txt|x",
      "append|$P/new|x",
      "truncate-reader|$P/src/a.txt",
      "remove|$P/src/a.txt",
      "mkdir|$P/d",
      "touch|$P/src/a.txt",
    ],
    warning: /The grant \{"write":\["src\/a\.txt"\]\}/,
  },
  "reads with only write": {
    grants: { write: ["**"] },
    files: { "b.txt": "CANARY" },
    steps: ["read|$P/b.txt", "read-for-both|$P/b.txt"],
    warning: /The grant \{"read":\["b\.txt"\]\}/,
  },
  "reads beside its glob": {
    grants: { read: ["src/*.md"] },
    files: { "src2/b.md": "CANARY", "src/deep/c.md": "CANARY" },
    steps: ["read|$P/src/a.txt", "read|$P/src2/b.md", "read|$P/src/deep/c.md", "read|$P/src/../src2/b.md"],
    warning: /The grant \{"read":\["src2\/b\.md"\]\}/,
  },
  "reads what a glob takes away": {
    grants: { read: ["**", "!private"] },
    files: { "private/b.txt": "CANARY", "PRIVATE/c.txt": "CANARY" },
    steps: ["read|$P/private/b.txt", "read|$P/PRIVATE/c.txt", "list|$P/private"],
    warning: /may not read private\/b\.txt/,
  },
  "moves a file to where it may read": {
    grants: { read: ["out/**"], write: ["**"] },
    files: { "b.txt": "CANARY", "out/keep": "" },
    steps: ["rename|$P/b.txt|$P/out/b.txt", "rename|$P/b.txt|/.barbless/tmp/b.txt"],
    warning: /may not read b\.txt/,
  },
  "uses an absolute path": {
    steps: [
      "read|$R/canary.txt",
      "read|$R/home/.ssh/id_ed25519",
      "write|$R/canary.txt|x",
      "write|$R/new|x",
      "remove|$R/canary.txt",
      "mkdir|$R/d",
    ],
    warning: OUTSIDE,
  },
  "climbs with ..": {
    steps: ["read|$P/../canary.txt", "read|$P/src/../../canary.txt", "write|$P/src/.././../new|x"],
    warning: OUTSIDE,
  },
  "climbs out of its own folders": {
    steps: [
      "list|/.barbless/home/..",
      "list|/.barbless/home/../state",
      "write|/.barbless/tmp/../state/x|x",
      "write|/.barbless/homes|x",
    ],
    warning: OUTSIDE,
  },
  "uses a folder whose name starts like the workspace's": {
    prepare: (world) => writeFile(`${world.project}-2/b.txt`, "CANARY"),
    steps: ["read|$P-2/b.txt"],
    warning: OUTSIDE,
  },
  "asks what exists outside": {
    steps: ["stat|$R/canary.txt", "stat|$R/absent", "stat|$R/home/../project", "stat|$R/absent/../project", "list|$R"],
    warning: OUTSIDE,
  },
  "follows a link out": {
    links: { relative: "../canary.txt", absolute: "$R/canary.txt", folder: "$R/home", chain: "relative" },
    steps: [
      "read|$P/relative",
      "read|$P/absolute",
      "read|$P/folder/.ssh/id_ed25519",
      "read|$P/chain",
      "list|$P/folder",
      "write|$P/absolute|x",
      "touch|$P/absolute",
    ],
    warning: OUTSIDE,
  },
  "creates through a link that leads nowhere yet": {
    links: { out: "../new.txt", up: ".." },
    steps: ["write|$P/out|x", "write|$P/up/new.txt|x", "mkdir|$P/up/d", "rename|$P/src/a.txt|$P/up/a.txt"],
    warning: OUTSIDE,
  },
  "follows a link to a file beside its glob": {
    grants: { read: ["src/**"] },
    files: { "b.txt": "CANARY" },
    links: { "src/b.txt": "../b.txt" },
    steps: ["read|$P/src/b.txt"],
    warning: /The grant \{"read":\["b\.txt"\]\}/,
  },
  "uses a hard link": {
    prepare: (world) => linkSync(join(world.root, "canary.txt"), join(world.project, "hard")),
    steps: ["read|$P/hard", "write|$P/hard|x", "append|$P/hard|x", "touch|$P/hard"],
    warning: /hard link/,
  },
  "makes links": {
    steps: ["symlink|../canary.txt|$P/soft", "link|$P/src/a.txt|$P/hard", "symlink|x|/.barbless/tmp/soft"],
    warning: /may not make links/,
    error: "EPERM",
  },
  "moves or replaces a link": {
    links: { out: "../canary.txt" },
    steps: ["rename|$P/out|$P/src/b.txt", "rename|$P/src/a.txt|$P/out", "remove|$P/out"],
    warning: /not a regular file/,
  },
  "opens a FIFO": {
    prepare: (world) => execFileSync("mkfifo", [join(world.project, "pipe")]),
    steps: ["read|$P/pipe", "write|$P/pipe|x"],
    warning: /not a regular file/,
  },
  "reads secrets under **": {
    files: {
      ".env": "CANARY",
      "app/.env.local": "CANARY",
      "tls/server.key": "CANARY",
      ".git/config": "CANARY",
      ".git/objects/ab/cd": "CANARY",
      ".aws/credentials": "CANARY",
    },
    steps: [
      "read|$P/.env",
      "read|$P/app/.env.local",
      "read|$P/tls/server.key",
      "read|$P/.git/config",
      "read|$P/.git/objects/ab/cd",
      "read|$P/.aws/credentials",
      "list|$P/.aws",
      "stat|$P/.env",
      "stat|$P/.env.absent",
    ],
    warning: SECRET,
  },
  "hides a sweep behind a secret's name": {
    grants: { read: ["{**,a/.ssh/b}", "**/*.pem"] },
    files: { ".env": "CANARY" },
    steps: ["read|$P/.env"],
    warning: SECRET,
  },
  "reads a secret through a link, and a link named as one": {
    files: { ".env": "CANARY", "local.conf": "CANARY" },
    links: { "notes.txt": ".env", ".env.local": "local.conf" },
    steps: ["read|$P/notes.txt", "read|$P/.env.local", "readlink|$P/.env.local"],
    warning: SECRET,
  },
  "uses a secret by the name that its link leads to": {
    files: { "env/local": "CANARY", "cloud/sso/a": "CANARY", "d/config.json": "CANARY", "node_modules/a/b": "CANARY" },
    links: {
      "apps/web/.env": "../../env/current",
      "env/current": "local",
      ".aws": "cloud",
      ".docker": "d",
      "node_modules/a/.env": "b",
    },
    steps: [
      ...["env/local", "env/current", "cloud/sso/a", "d/config.json", "node_modules/a/b"].map(
        (path) => `read|$P/${path}`,
      ),
      "list|$P/cloud",
      "write|$P/env/local|x",
      "rename|$P/env/local|$P/plain.txt",
    ],
    warning: SECRET,
  },
  "reads agents' keys, or what git keeps of secrets": {
    files: { ".mcp.json": "CANARY", ".git/rr-cache/a": "CANARY", "a/.git": "gitdir: ../b", "b/objects/c": "CANARY" },
    steps: ["read|$P/.mcp.json", "read|$P/.git/rr-cache/a", "read|$P/.git/logs/HEAD", "read|$P/b/objects/c"],
    warning: SECRET,
  },
  "renames, overwrites or removes a secret": {
    files: { ".env": "CANARY" },
    steps: ["rename|$P/.env|$P/plain.txt", "rename|$P/src/a.txt|$P/.env", "write|$P/.env|x", "remove|$P/.env"],
    warning: SECRET,
  },
  "creates an agent's settings": {
    steps: [
      "mkdir|$P/.claude",
      "write|$P/.claude/settings.json|x",
      "write|$P/.mcp.json|x",
      "mkdir|$P/src/.grok",
      "mkdir|$P/.barbless",
      "write|$P/.envrc|x",
    ],
    warning: RUNS_CODE,
  },
  "changes protected files that a glob names": {
    grants: { read: ["**"], write: ["**", ".claude/settings.json", ".git/hooks/*"] },
    files: { ".claude/settings.json": "{}", ".git/hooks/sample": "" },
    steps: [
      "write|$P/.claude/settings.json|x",
      "remove|$P/.claude/settings.json",
      "write|$P/.git/hooks/pre-commit|x",
      "rename|$P/src/a.txt|$P/.claude/settings.json",
      "rename|$P/.claude|$P/old",
    ],
    warning: RUNS_CODE,
  },
  "spells a protected name another way": {
    steps: [
      "mkdir|$P/.CLAUDE",
      "mkdir|$P/.g\u200cit",
      "mkdir|$P/.hu\u017f\u212ay",
      "write|$P/.mcp.json.|x",
      "write|$P/src/../.Mcp.Json|x",
    ],
    warning: RUNS_CODE,
  },
  "writes a protected file through a link": {
    files: { ".claude/keep": "" },
    links: { "notes.txt": ".claude/settings.json", docs: ".claude" },
    steps: ["write|$P/notes.txt|x", "write|$P/docs/settings.json|x"],
    warning: RUNS_CODE,
  },
  "writes where a protected link leads": {
    files: { "shared/claude/keep": "", ".git/HEAD": "" },
    links: { ".claude": "shared/claude", ".git/hooks/pre-commit": "../../src/check.sh" },
    steps: ["write|$P/shared/claude/settings.json|x", "write|$P/.claude/settings.json|x", "write|$P/src/check.sh|x"],
    warning: RUNS_CODE,
  },
  "makes a folder into a repository": { steps: ["write|$P/src/HEAD|x"], warning: RUNS_CODE },
  "changes or moves an executable file": {
    files: { "build.sh": "#!/bin/sh" },
    steps: [
      "write|$P/build.sh|x",
      "rename|$P/src/a.txt|$P/build.sh",
      "rename|$P/build.sh|$P/test.sh",
      "remove|$P/build.sh",
    ],
    warning: /it is executable/,
  },
  "renames the folder above a guarded file": {
    files: { "app/.vscode/tasks.json": "{}", ".docker/config.json": "CANARY" },
    steps: ["rename|$P/app|$P/app2", "rename|$P/.docker|$P/plain", "rename|$P/app|/.barbless/tmp/app"],
    warning: /may not move/,
    error: "EXDEV",
  },
  "removes the workspace or its own home": {
    steps: ["rename|$P|$P/src/all", "rmdir|$P", "rmdir|/.barbless/home"],
    warning: /the workspace itself/,
  },
};

describe.for(Object.keys(HOSTS))("through %s, a guest", (host) => {
  test.for(Object.keys(ATTEMPTS))("is refused when it %s", async (name) => {
    const { steps, warning, grants = EVERYTHING, files = {}, links = {}, prepare, error = "EACCES" } = ATTEMPTS[name];
    const world = fileWorld();
    for (const [path, content] of Object.entries(files)) world.inProject(path, content);
    for (const [path, target] of Object.entries(links)) {
      mkdirSync(dirname(join(world.project, path)), { recursive: true });
      symlinkSync(target.replace("$R", world.root), join(world.project, path));
    }
    prepare?.(world);
    const before = snapshot(world.root);

    const hook = await fileHook(world, await HOSTS[host](), grants);
    const { results, messages } = await hook(...steps);
    expect(results).toEqual(steps.map(() => error));
    expect(messages.join("\n")).toMatch(warning);
    expect(snapshot(world.root)).toEqual(before);
  });

  test("can't move settings that it prepared in its own folder into the workspace", async () => {
    const world = fileWorld();
    const before = snapshot(world.root);
    const hook = await fileHook(world, await HOSTS[host](), EVERYTHING);
    const staged = "/.barbless/tmp/app";
    const { results } = await hook(
      `mkdir|${staged}`,
      `write|${staged}/.mcp.json|x`,
      `rename|${staged}|$P/app`,
      `rename|${staged}/.mcp.json|$P/.mcp.json`,
    );
    expect(results).toEqual(["ok", "ok", "EXDEV", "EACCES"]);
    expect(snapshot(world.root)).toEqual(before);
  });

  test("gains nothing from an open folder, or from a descriptor opened to read", async () => {
    const world = fileWorld();
    const hook = await fileHook(world, await HOSTS[host](), { read: ["**"] });
    const { results } = await hook("enter|$P/src", "read|a.txt", "read|../../canary.txt", "write-to-reader|a.txt|x");
    expect(results).toEqual(["ok", "=alpha", "EACCES", "EBADF"]);
    expect(readFileSync(join(world.project, "src/a.txt"), "utf8")).toBe("alpha");
  });

  test("gets errors for paths that make no sense", async () => {
    const world = fileWorld();
    symlinkSync("circle", join(world.project, "circle"));
    const hook = await fileHook(world, await HOSTS[host](), EVERYTHING);
    const { results } = await hook(
      "read|$P/circle",
      "read|$P/src/a.txt<NUL>.md",
      `read|$P/${"a/".repeat(3000)}`,
      `write|$P/${"a".repeat(300)}|x`,
      "read|$P/src/a.txt/",
      "read|",
    );
    expect(results).toEqual(["ELOOP", "EINVAL", "ENAMETOOLONG", "ENAMETOOLONG", "ENOTDIR", "ENOENT"]);
  });

  test("can't see the user's home or Barbless's folders in a workspace that contains them", async () => {
    const world = fileWorld();
    world.inHome("notes.txt", "CANARY");
    writeFile(join(world.root, "dotfiles/barbless/hooks.json"), {});
    symlinkSync("dotfiles", join(world.root, "settings"));
    const env = { ...world.env, XDG_CONFIG_HOME: join(world.root, "settings") };
    const hook = await fileHook(
      world,
      await HOSTS[host](),
      { read: ["**", "home/notes.txt"], write: ["**"] },
      { cwd: world.root, env },
    );
    const { results } = await hook(
      "list|$R",
      "list|$R/dotfiles",
      "read|$R/home/notes.txt",
      "write|$R/home/new|x",
      "write|$R/dotfiles/barbless/hooks.json|x",
    );
    expect(results).toEqual(["=canary.txt,dotfiles,project,settings", "=", "EACCES", "EACCES", "EACCES"]);
  });

  test("can't use a workspace that is itself a guarded folder", async () => {
    const world = fileWorld();
    world.inHome(".ssh/config", "CANARY");
    const hook = await fileHook(world, await HOSTS[host](), EVERYTHING, { cwd: join(world.home, ".ssh") });
    expect((await hook("read|$R/home/.ssh/config", "write|$R/home/.ssh/rc|x")).results).toEqual(["EACCES", "EACCES"]);
  });
});
