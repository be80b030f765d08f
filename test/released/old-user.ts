import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { expect } from "vitest";
import { makeWorld, repoFile, writeFile } from "../support/world.js";

const fixture = (name: string) => readFileSync(repoFile(`test/released/fixtures/${name}`));
const WASM = brotliDecompressSync(fixture("guard.wasm.br"));

export const shell = (command: string) => ({ kind: "preToolUse", tool: { kind: "shell", command } }) as const;

/** A user with nothing stored, whose folders can import `barbless`. */
export function newUser(extraEnv = {}) {
  const world = makeWorld(extraEnv);
  const at = (path: string) => join(world.root, path);
  mkdirSync(at("node_modules"));
  symlinkSync(repoFile(""), at("node_modules/barbless"));
  /** Runs a command line that must succeed, in a folder under the root. Gives what it printed. */
  async function ok(folder: string, line: string, stdin?: unknown) {
    const { exitCode, stdout, stderr } = await world.barbless(line.split(" "), { cwd: at(folder), stdin });
    expect(exitCode, `barbless ${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  const json = async (folder: string, line: string, stdin?: unknown) =>
    JSON.parse(await ok(folder, `${line} --json`, stdin));
  const engineIn = (folder: string, options = {}) => world.engine({ cwd: at(folder), ...options });
  return { ...world, at, ok, json, engineIn, read: (path: string) => readFileSync(at(path), "utf8") };
}

/** A user who has all that 0.1.0 stored, as if it had run in this folder. `said` is what it printed then. */
export function oldUser() {
  const user = newUser({ BARBLESS_IDLE_SECONDS: "30", LEVEL: "strict" });
  const moved = fixture("stored.json").toString().replaceAll("/ROOT", user.root);
  const digests = JSON.parse(moved).hashed.map((text: string) => createHash("sha256").update(text).digest("hex"));
  const { files, said } = JSON.parse(
    moved.replace(/<hash (\d+):(\d+)>/g, (_, index, length) => digests[index].slice(0, length)),
  );
  for (const [path, [mode, text]] of Object.entries<[string, string | null]>(files)) {
    mkdirSync(join(user.at(path), ".."), { recursive: true, mode: 0o700 });
    chmodSync(writeFile(user.at(path), text ?? WASM), mode);
  }
  // An upgrade puts the new package where the installed entries name the old one.
  symlinkSync(repoFile(""), user.at("package"));
  symlinkSync(process.execPath, user.at("node"));
  return { ...user, said };
}
