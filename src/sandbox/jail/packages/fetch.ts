// Has the user's own uv or npm fetch packages, in a jail that has neither the project nor the user's files. No package
// is built, and none of its scripts is run.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod/mini";
import { JAIL, MAX_CONFIG_BYTES, MAX_OUTPUT_BYTES } from "../../../event/limits.js";
import { attempt } from "../../../system/errors.js";
import { destinationOf } from "../../../system/net/host-pattern.js";
import { readText } from "../../../system/read-file.js";
import { replaceFile } from "../../../system/replace-file.js";
import type { Environment, UserFolders } from "../../../system/user-folders.js";
import { findOutside, searchPath } from "../../capabilities/programs.js";
import { findJail } from "../bubblewrap.js";
import { mountCopies } from "../copies.js";
import { listed, shown } from "../notes.js";
import { runOnStage } from "../process.js";
import { Stage } from "../stage.js";
import { homeIn, systemMounts } from "../system-mounts.js";
import { toolchainsOf } from "../toolchains.js";
import { keyOf, type Request } from "./declared.js";
import { startProxy } from "./proxy.js";
import { type Fetched, managerVariables, PACKAGES, packagesOf, readFetched } from "./store.js";

export interface Fetching {
  project: string;
  env: Environment;
  folders: UserFolders;
  allowedPrivateHosts: readonly string[];
}

const TIMEOUT_MS = 5 * 60_000;
const PROXY = "/.barbless/proxy";
const PROXY_PORT = 3128;
const CERTIFICATES = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];
/** Package managers reach a proxy only by TCP, and the jail's network ends at its own loopback. */
const BEHIND_PROXY = `
const { connect, createServer } = require("node:net");
const [program, ...args] = process.argv.slice(1);
createServer((inner) => {
  const outer = connect("${PROXY}").on("error", () => inner.destroy());
  inner.on("error", () => outer.destroy()).pipe(outer).pipe(inner);
}).listen(${PROXY_PORT}, "127.0.0.1", () => {
  require("node:child_process").spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});`;

/** Gives a sentence for each request that failed. */
export async function fetchPackages(requests: Request[], fetching: Fetching): Promise<string[]> {
  const { caches, record } = packagesOf(fetching.project, fetching.folders);
  const indexes = usersIndexes(fetching);
  const before = readFetched(record);
  const fetched = new Set(JSON.stringify(before?.indexes) === JSON.stringify(indexes) ? before?.requests : []);
  const problems: string[] = [];
  mkdirSync(caches, { recursive: true, mode: 0o700 });
  for (const request of requests) {
    const fault = await fetchOne(request, caches, indexes, fetching);
    if (!fault) fetched.add(keyOf(request));
    else problems.push(`${listed(request.packages)} could not be fetched, so a hook may fail. ${fault}`);
  }
  replaceFile(record, JSON.stringify({ version: 1, requests: [...fetched], indexes }), { private: true });
  return problems;
}

async function fetchOne(
  request: Request,
  caches: string,
  indexes: Fetched["indexes"],
  { project, env, folders, allowedPrivateHosts }: Fetching,
): Promise<string | undefined> {
  const bubblewrap = await findJail(env, project, folders);
  if ("unavailable" in bubblewrap) return bubblewrap.unavailable;
  const name = request.manager === "uv" ? "uv" : "npm";
  const program = findOutside(project, [...searchPath(env), join(folders.home, ".local/bin")], name);
  if (!program) return `Install ${name}, and run \`barbless trust --jailed\` again.`;
  const index = indexes[request.manager];
  const own = index ? [destinationOf(new URL(index))].map(({ hostname, port }) => `${hostname}:${port}`) : [];

  const home = homeIn(folders);
  const stage = new Stage([
    { kind: "tmp", path: "/tmp" },
    { kind: "home", path: home },
  ]);
  const proxy = await startProxy(join(stage.folder, "proxy"), [...own, ...allowedPrivateHosts]);
  let isDead = true;
  try {
    const tools = toolchainsOf(env, [project], folders, new Set([name]), bubblewrap.emptyFile);
    const certificates = CERTIFICATES.filter((variable) => existsSync(env[variable] ?? ""));
    for (const mount of tools.mounts) stage.mount(mount);
    for (const each of certificates)
      stage.mount({ how: ["--ro-bind", env[each] as string], path: `/.barbless/${each}`, isFile: true });
    stage.mount({ how: ["--bind", caches], path: PACKAGES });
    stage.mount({ how: ["--bind", join(stage.folder, "proxy")], path: PROXY, isFile: true });
    stage.put("/tmp/needs.py", (path) => writeFileSync(path, metadataFor(request)));
    mountCopies(stage);
    const assignments = [
      ...[`HOME=${home}`, "TMPDIR=/tmp", "ELECTRON_RUN_AS_NODE=1", ...tools.assignments],
      ...["HTTP_PROXY", "HTTPS_PROXY"].map((variable) => `${variable}=http://127.0.0.1:${PROXY_PORT}`),
      ...certificates.map((each) => `${each}=/.barbless/${each}`),
      ...managerVariables(indexes, false),
    ];
    const command = [process.execPath, "-e", BEHIND_PROXY, program, ...argumentsFor(request)];
    const start = { bubblewrap, caps: JAIL, systemArgs: systemMounts(folders), cwd: "/tmp", assignments, command };
    const options = { env: { PATH: env.PATH }, timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
    const ended = await runOnStage(stage, start, "all", options);
    isDead = ended.isDead;
    const { result } = ended;
    if (result.ending === "exited" && result.exitCode === 0) return undefined;
    if (proxy.refused.size === 0) return `${name} said: ${shown(result.stderr) || result.ending}`;
    return `That leads to ${listed([...proxy.refused])}, which is private. To allow it, add it to "allowedPrivateHosts" in your own Barbless config.`;
  } finally {
    proxy.close();
    if (isDead) stage.close();
  }
}

function argumentsFor({ manager, packages }: Request): string[] {
  if (manager === "uv") return ["sync", "--no-config", "--no-build", "--script", "needs.py"];
  const inert = ["--ignore-scripts", "--git=/bin/false", "--script-shell=/bin/sh", "--no-audit", "--fetch-retries=0"];
  return ["exec", "--yes", ...inert, ...packages.map((name) => `--package=${name}`), "--call=:"];
}

function metadataFor({ packages, python = ">=3" }: Request): string {
  return `# /// script\n# requires-python = "${python.replace(/\s/g, "")}"\n# dependencies = ${JSON.stringify(packages)}\n# ///\n`;
}

const UvSettings = z.object({
  "index-url": z.optional(z.string()),
  index: z.optional(z.array(z.object({ url: z.string(), default: z.optional(z.boolean()) }))),
});

/** The mirrors that the user has chosen, less any credentials. The project's settings are never read. */
function usersIndexes({ env, folders }: Fetching): Fetched["indexes"] {
  const text = (path: string): string => attempt(() => readText(path, MAX_CONFIG_BYTES)) ?? "";
  const uv = attempt(() => UvSettings.parse(parse(text(join(dirname(folders.config), "uv/uv.toml")))));
  // What npm starts, it tells the settings of the project's .npmrc.
  const told = env.npm_execpath ? undefined : (env.npm_config_registry ?? env.NPM_CONFIG_REGISTRY);
  const plain = (address: string | undefined): string | undefined => {
    const url = attempt(() => new URL(address ?? ""));
    return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname : undefined;
  };
  return {
    uv: plain(
      env.UV_DEFAULT_INDEX ?? env.UV_INDEX_URL ?? uv?.index?.find((each) => each.default)?.url ?? uv?.["index-url"],
    ),
    npx: plain(told ?? /^registry *= *"?([^\s"]+)/m.exec(text(join(folders.home, ".npmrc")))?.[1]),
  };
}
