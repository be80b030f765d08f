import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { needsOf } from "../../../src/sandbox/jail/needs.js";
import { loopbackServer } from "../../support/loopback-server.js";
import { needProgram } from "../../support/programs.js";
import { writeFile } from "../../support/world.js";
import { canaryServer, command } from "../../trust/projects.js";
import { jailWith } from "./jailed.js";

const script = (dependencies: string[], more = "") => `#!/usr/bin/env -S uv run --script
# /// script
# dependencies = ${JSON.stringify(dependencies)}
${more}# ///
import sys, rules
print(rules.REASON, file=sys.stderr)
sys.exit(2)
`;

/** A project whose user has a Python index and an npm registry on loopback. Code that runs at install calls `called`. */
async function withIndexes(context: TestContext, overlays = true) {
  for (const name of ["uv", "npm", "python3", "tar"]) needProgram(context, name);
  const world = jailWith(context, overlays);
  const elsewhere = await canaryServer();
  const address = `http://127.0.0.1:${elsewhere.port}`;
  const files = new Map<string, Buffer | string>();
  const index = await loopbackServer(({ url }, response) => {
    if (url.startsWith("/simple/")) response.setHeader("content-type", "text/html");
    response.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
  });
  const pack = (name: string, content: Record<string, unknown>, ...words: string[]) => {
    const folder = join(world.root, "packed", name);
    for (const [path, text] of Object.entries(content)) writeFile(join(folder, path), text);
    execFileSync(words[0], [...words.slice(1), `../${name}.out`, ...readdirSync(folder)], { cwd: folder });
    files.set(`/${name}`, readFileSync(`${folder}.out`));
  };
  const link = (name: string, href: string) => files.set(`/simple/${name}/`, `<a href="${href}">${href}</a>`);

  const wheel = "rules-1.0-py3-none-any.whl";
  const info = {
    "rules.py": 'REASON = "No, says Python."\ndef main(): print(REASON, file=__import__("sys").stderr); exit(2)',
    "rules-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: rules\nVersion: 1.0\n",
    "rules-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "rules-1.0.dist-info/entry_points.txt": "[console_scripts]\nrules = rules:main\n",
    "rules-1.0.dist-info/RECORD": "",
  };
  pack(wheel, info, "/usr/bin/python3", "-m", "zipfile", "-c");
  link("rules", `/${wheel}`);
  link("moved", `${address}/moved-1.0-py3-none-any.whl`);
  const backend = {
    "built-1.0/pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "b"\nbackend-path = ["."]',
    "built-1.0/b.py": `import urllib.request; urllib.request.urlopen("${index.url}/called")`,
  };
  pack("built-1.0.tar.gz", backend, "tar", "czf");
  link("built", "/built-1.0.tar.gz");

  for (const [name, dependencies] of Object.entries({ judge: {}, needy: { more: `${address}/more.tgz` } })) {
    const manifest = { name, version: "1.0.0", bin: "bin.js", dependencies, scripts: { install: "touch called" } };
    const bin = '#!/usr/bin/env node\nconsole.error("No, says Node."); process.exit(2)';
    pack(`${name}.tgz`, { "package/package.json": manifest, "package/bin.js": bin }, "tar", "czf");
    const version = { ...manifest, bin: { [name]: "bin.js" }, dist: { tarball: `${index.url}/${name}.tgz` } };
    files.set(`/${name}`, JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } }));
  }
  world.inHome(".npmrc", `registry=${index.url}/\n`);
  Object.assign(world.env, { UV_DEFAULT_INDEX: `${index.url}/simple`, UV_HTTP_RETRIES: "0" });
  world.inProject("guard.py", script(["rules>=1"]));
  const judge = async () => (await world.engine()).dispatch(world.shell("ls"));
  return { ...world, index, elsewhere, address, judge };
}

test.for([true, false])("approval fetches what hooks declare, once (overlays: %s)", async (overlays, context) => {
  const world = await withIndexes(context, overlays);
  world.inProject("wrapper.sh", "cat | npx -y judge --strict");
  for (const name of ["tools/.gitignore", "tools/.lock", "python/.lock"]) world.inHome(`.local/share/uv/${name}`, "");
  world.hooks(["./guard.py", "sh wrapper.sh", "uvx rules@1.0"].map((line) => command(line)));
  const review = await world.review(true);
  expect(review.hooks.map(({ powers }) => powers[1].split(": ")[1])).toEqual([
    "rules>=1 (uv)",
    "judge (npx)",
    "rules==1.0 (uv)",
  ]);
  expect([review.offered, world.index.requests]).toEqual([["downloads rules>=1, judge, rules==1.0"], []]);
  await review.approve();
  const asked = world.index.requests.length;
  expect([review.problems, await world.judge()]).toMatchObject([
    [],
    {
      runs: Array(3).fill({ decision: "deny" }),
      reason: expect.stringMatching(/^No, says Python.\nNo, says Node.(\nNo, says Python.)?$/),
      messages: [],
    },
  ]);
  expect(world.index.requests).toHaveLength(asked);
  expect(readdirSync(world.home, { recursive: true }).filter((path) => path.endsWith("called"))).toEqual([]);
});

test("what the user declined is not fetched, and the package manager's failure is a broken hook", async (context) => {
  const world = await withIndexes(context);
  world.hooks(["uv run guard.py", "npx judge || exit 2"].map((line) => command(line)));
  await world.barbless(["trust", "--jailed", "--yes", "--without", "packages"]);
  const broken = { status: "failed", detail: expect.stringMatching(/package manager could not.*trust --jailed/) };
  expect(await world.judge()).toMatchObject({ decision: "pass", runs: [broken, broken] });
  expect(world.index.requests).toEqual([]);
});

test("nothing is built, and neither a project, an index nor a package can name a private address", async (context) => {
  const world = await withIndexes(context);
  const own = `# [[tool.uv.index]]\n# url = "${world.address}"\n`;
  world.inProject("guard.py", script(["rules", `a @ ${world.address}/a.whl`, "-e ."], own));
  for (const name of ["built", "moved"]) world.inProject(`${name}.py`, script([name]));
  world.inProject("uv.toml", `index-url = "${world.address}"`);
  world.inProject(".npmrc", `registry=${world.address}`);
  world.hooks(
    ["./guard.py", "./built.py", "./moved.py", `npx needy; npx ${world.address}/a.tgz`].map((line) => command(line)),
  );
  const env = { npm_execpath: "npm", npm_config_registry: world.address };
  const { stdout } = await world.barbless(["trust", "--jailed", "--yes"], { env });
  expect(stdout.match(/^Problem: .*/gm)).toEqual([
    expect.stringMatching(/built could not be fetched.*uv said/),
    expect.stringMatching(/moved could not be fetched.*which is private/),
    expect.stringMatching(/needy could not be fetched.*which is private/),
  ]);
  expect([world.elsewhere.connections, world.index.requests.filter(({ url }) => url === "/called")]).toEqual([0, []]);
});

test("a server's odd answer is a failed fetch, and no crash", async (context) => {
  const world = await withIndexes(context);
  const odd = await loopbackServer((_, { socket }) => void socket.end("HTTP/1.1 099 Odd\r\ncontent-length: 0\r\n\r\n"));
  world.hooks([command("./guard.py")]);
  const { stdout } = await world.barbless(["trust", "--jailed", "--yes"], { env: { UV_DEFAULT_INDEX: odd.url } });
  expect(stdout).toMatch(/rules>=1 could not be fetched/);
});

test("outside the jail too, uv's exit code 2 is no deny, but a guard's own is", async (context) => {
  const world = await withIndexes(context);
  world.inProject("new.py", script([], '# requires-python = ">=3.99"\n'));
  world.inProject("typo.py", script([], "# oops = [\n"));
  const quoting = `sed 's/.*"command":"\\([^"]*\\)".*/\\1/' >&2; exit 2`;
  const own = "echo 'error: Failed to parse the command' >&2; exit 2";
  const lines = ["./new.py", "./typo.py", "uv run absent.py", quoting, own, "./typo.py; echo No. >&2; exit 2"];
  world.hooks(lines.map((line) => command(line, { env: { UV_PYTHON_DOWNLOADS: "never" } })));
  await world.trust();
  const { runs } = await (await world.engine()).dispatch(world.shell("error: Failed to fetch: `reboot`"));
  expect(runs.map(({ status, decision }) => decision ?? status)).toEqual([
    ...Array(3).fill("failed"),
    ...Array(3).fill("deny"),
  ]);
});

test.for<[string, boolean, string[][]]>([
  ["npx --yes -p typescript@5 -p @a/b tsc --noEmit", true, [["typescript@5", "@a/b"]]],
  ["cd x && timeout 5 npm exec -- tsx a.ts; uv tool run --from httpie http", true, [["tsx"], ["httpie"]]],
  ["uv run --with 'rich>=13' python -m x", true, [["rich>=13"]]],
  [
    'echo "run npx prisma generate" # npx a\nnpx --no-install b; npx "$TOOL"; npx ./c; npx a/b; npx d@file:..',
    true,
    [],
  ],
  ['#!/usr/bin/env -S npx tsx\nexecSync(`npx eslint ${f}`);\n// execSync("npx a")', false, [["tsx"], ["eslint"]]],
  ['subprocess.run(\n    ["uvx", "ruff", "check"])\nprint("Try uvx black")', false, [["ruff"]]],
  [
    script(["a[b]>=1; python_version<'4'", "../c", "d.whl"]).replaceAll("\n", "\r\n"),
    false,
    [["a[b]>=1; python_version<'4'"]],
  ],
])("the packages of %j are found", ([text, isShell, packages]) => {
  expect(needsOf([{ text, isShell }]).packages.map((request) => request.packages)).toEqual(packages);
});
