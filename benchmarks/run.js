// `npm run bench` measures every suite and rewrites the figures in docs/. `npm run bench -- NAME...` only prints some.
import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { printRow, writeDocs } from "./report.js";

const SUITES = [
  "paced",
  "client",
  "per-call",
  "neighbours",
  "classic",
  "start-up",
  "launcher",
  "load",
  "scale",
  "host",
  "size",
];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !SUITES.includes(name));
if (unknown) {
  console.error(`There is no suite ${unknown}. Choose among ${SUITES.join(", ")}.`);
  process.exit(1);
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
const rows = [];
try {
  for (const name of asked.length > 0 ? asked : SUITES) {
    // A clean environment: NODE_EXTRA_CA_CERTS alone would triple the time of every spawned baseline.
    const { status, output } = spawnSync(
      process.execPath,
      ["--expose-gc", "--no-warnings", fileURLToPath(new URL(`suites/${name}.js`, import.meta.url))],
      { cwd: home, env: { PATH: process.env.PATH, HOME: home, TMPDIR: home }, stdio: ["ignore", 1, 2, "pipe"] },
    );
    if (status !== 0) throw new Error(`The suite ${name} failed.`);
    for (const line of output[3].toString().trim().split("\n")) rows.push(printRow(JSON.parse(line)));
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
if (asked.length === 0) writeDocs(rows);
