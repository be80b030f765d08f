import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SECRETS } from "../../patterns/guarded-files.js";
import { isSecretPath } from "../../patterns/guarded-paths.js";
import { NO_GRANTS } from "../../src/event/grants.js";
import { isUnder, scanWorkspace } from "../../src/sandbox/jail/scan.js";
import { SecretFinder } from "../../src/system/secret-finder.js";

/** Drawn from the table, so that a new row is tried too. */
const PATHS = SECRETS.filter(({ names }) => !names.source.includes("(?!")).flatMap(({ names }) => {
  const source = names.source.replace(/\[\^\/\][*+]|(?<!\\)\.\*/g, "x").replaceAll("$", "");
  const drawn = fc.sample(fc.stringMatching(new RegExp(`^(?:${source})$`)), { seed: 1, numRuns: 300 });
  return [...new Set(drawn)].filter((path) => path.includes("/") && isSecretPath(path));
});

function makeProject(files: string[], links: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "aliases-")));
  for (const path of [...files, ...Object.keys(links)]) mkdirSync(dirname(join(root, path)), { recursive: true });
  for (const path of files) writeFileSync(join(root, path), "text");
  for (const [path, target] of Object.entries(links)) symlinkSync(join(root, target), join(root, path));
  return root;
}

/** Those of the files that each kind of hook can't read. */
async function hiddenOf(files: string[], links: Record<string, string>) {
  const root = makeProject(files, links);
  const finder = new SecretFinder(root);
  const scan = await scanWorkspace(root, NO_GRANTS, []);
  const folders = new Set(scan.hiddenFolders.map((folder) => relative(root, folder)));
  return {
    wasm: files.filter((file) => isSecretPath(file) || finder.aliasesOf(file).length > 0),
    jail: files.filter((file) => scan.hiddenFiles.includes(join(root, file)) || isUnder(folders, file)),
  };
}

test("a secret of several names is hidden, whichever of its levels are links", async () => {
  expect(PATHS).toEqual(expect.arrayContaining([".config/github-copilot/hosts.json", "x.git/modules/x/config"]));
  for (const path of [...PATHS, "OpenCode/mcp-auth.json", "opencode.bak/mcp-auth.json"]) {
    const names = path.split("/");
    for (let linked = 0; linked < 2 ** names.length; linked++) {
      for (const isNested of [false, true]) {
        const links: Record<string, string> = {};
        const real = names.reduce((folder, name, level) => {
          if (!(linked & (1 << level))) return join(folder, name);
          links[join(folder, name)] = join(isNested ? folder : "", `real${level}`);
          return links[join(folder, name)];
        }, "");
        const hidden = await hiddenOf([real, "plain.txt"], links);
        expect.soft(hidden, `${path} ${JSON.stringify(links)}`).toEqual({ wasm: [real], jail: [real] });
      }
    }
  }
});

const toOneFolder = (count: number, link: (n: number) => string, target: string) =>
  Object.fromEntries([...Array(count).keys()].map((n) => [link(n), target]));

test.for<[string, string[], Record<string, string>]>([
  ["the project itself", ["hosts.json"], { ".config/github-copilot": "" }],
  ["a folder above it", ["a/models.json"], { ".pi": "a", "a/agent": "a" }],
  ["the project, like eight others", ["agent/models.json"], { ".pi": "", ...toOneFolder(8, (n) => `.${n}`, "") }],
  ["a package that is only called as a key's folder is", [], toOneFolder(101, (n) => `${n}/agent`, "a")],
])("a link to %s hides no more than the secret", async ([, secrets, links]) => {
  expect(await hiddenOf([...secrets, "plain.txt", "a/plain.txt"], links)).toEqual({ wasm: secrets, jail: secrets });
});

test.for<[Record<string, string>, string[]]>([
  [{ ".aws": "" }, ["credentials", "config", "sso/cache/a.json"]],
  [{ "a/.KUBE": "" }, ["config"]],
  [{ ".config": "a", "a/gh": "" }, ["hosts.yml"]],
  [{ ".gnupg": "", "secring.gpg": "a/ring" }, ["a/ring"]],
])("a secret folder that is the project itself hides what its tool keeps there: %j", async ([links, secrets]) => {
  expect(await hiddenOf([...secrets, "plain.txt", "a/plain.txt"], links)).toEqual({ wasm: secrets, jail: secrets });
});

test("a link to the project gives no grant a way to a file that is a secret already", async () => {
  const root = makeProject(["a.pem", "sub/b.pem"], { ".certs": "" });
  const { hiddenFiles } = await scanWorkspace(root, { ...NO_GRANTS, read: [".certs/**/*.pem"] }, []);
  expect(hiddenFiles).toEqual([join(root, "a.pem"), join(root, "sub/b.pem")]);
  // With another name, a package's own certificates would be hidden too.
  expect(new SecretFinder(root).aliasesOf("sub/b.pem")).toEqual([]);
});

test("a bare repository with no worktree in it hides git's secrets, and no more", () => {
  const files = ["config", "objects/a", "refs/heads/main", "description"];
  const root = makeProject(files, {});
  const secrets = () => files.filter((file) => new SecretFinder(root).aliasesOf(file).length > 0);
  expect(secrets()).toEqual([]);
  writeFileSync(join(root, "HEAD"), "ref: refs/heads/main\n");
  expect(secrets()).toEqual(["config", "objects/a"]);

  // With a repository of its own, they are a project's files.
  for (const folder of ["objects", "refs"]) mkdirSync(join(root, ".git", folder), { recursive: true });
  writeFileSync(join(root, ".git/HEAD"), "ref: refs/heads/main\n");
  expect(secrets()).toEqual([]);
});

test("a project that is the bare repository of its worktrees hides git's secrets, and no more", async () => {
  const worktrees = [...Array(101).keys()];
  const root = makeProject(["config", "objects/a", ...worktrees.map((n) => `${n}/plain.txt`)], {});
  for (const n of worktrees) writeFileSync(join(root, `${n}/.git`), "gitdir: ..");
  const finder = new SecretFinder(root);
  const secrets = ["config", "objects/a", "0/plain.txt"].filter((file) => finder.aliasesOf(file).length > 0);
  expect(secrets).toEqual(["config", "objects/a"]);
  expect(await scanWorkspace(root, NO_GRANTS, [])).toMatchObject({
    hiddenFiles: [join(root, "config")],
    hiddenFolders: [join(root, "objects")],
  });
});
