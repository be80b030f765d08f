import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";

/**
 * A small piece of the work that tests give a program, as a shell line in which `$0` is the program. Being on PATH
 * proves little: a version manager's shim finds nothing in an empty home folder, and a system may forbid namespaces.
 */
const PROBES: Record<string, string> = {
  bwrap: '"$0" --unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc --dev /dev prlimit true',
  gcc: `echo '#include <unistd.h>' | "$0" -shared -fPIC -x c -o probe.so -`,
  git: '"$0" init --quiet --initial-branch main',
  go: `echo 'package main; func main() {}' >a.go && GOOS=wasip1 GOARCH=wasm "$0" build -n a.go`,
  htpasswd: '"$0" -Bbn name word',
  ip: '"$0" -V',
  openssl: '"$0" version',
  oras: '"$0" version',
  // A jail shows only the system's own.
  python3: 'for each in "$0" /usr/bin/python3; do "$each" -c "import asyncio, ctypes" || exit; done',
  rustc: 'echo | "$0" --edition 2024 --target wasm32-unknown-unknown --crate-type cdylib -o probe.wasm -',
  sh: '"$0" -c true',
  tmux: '"$0" -V',
  unshare: '"$0" --map-root-user true',
};

const faults = new Map<string, string | undefined>();

/** Skips a test that can't run on this machine. `.ci/run` provides everything, so there a skip is a failure. */
export function skipBecause(context: TestContext, reason: string): never {
  if (process.env.BARBLESS_TEST_NO_SKIPS) throw new Error(reason);
  return context.skip(reason);
}

/** The path of an outside program that the test needs. One that is there but doesn't work counts as missing. */
export function needProgram(context: TestContext, name: string) {
  if (process.env.BARBLESS_TEST_SUITE !== "system" && !["sh", "bash"].includes(name)) {
    throw new Error(
      `\`npm test\` needs no outside program. List a file that uses ${name} as SYSTEM in vitest.config.js.`,
    );
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = folders.map((folder) => join(folder, name)).find((each) => existsSync(each));
  if (!path) skipBecause(context, `${name} is not installed`);
  if (!faults.has(path)) faults.set(path, faultOf(path, PROBES[name] ?? '"$0" --version'));
  const fault = faults.get(path);
  return fault === undefined ? path : skipBecause(context, `${path} can't be used here: ${fault}`);
}

function faultOf(path: string, probe: string) {
  const home = mkdtempSync(join(tmpdir(), "probe-"));
  // The last two keep a shim from downloading what it lacks.
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, RUSTUP_AUTO_INSTALL: "0", GOTOOLCHAIN: "local" };
  const options = { cwd: home, env, encoding: "utf8", timeout: 60_000 } as const;
  const { status, stderr, error } = spawnSync("/bin/sh", ["-c", probe, path], options);
  return status === 0 ? undefined : (error?.message ?? (stderr.trim() || `it ended with ${status}`));
}
