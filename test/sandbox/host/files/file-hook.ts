import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { wasi } from "@bjorn3/browser_wasi_shim";
import { expect } from "vitest";
import { NO_GRANTS } from "../../../../src/event/grants.js";
import { asComponent, assemblyScriptGuest } from "../../../support/other-languages.js";
import { hooksOn, makeWorld, shellEvent, writeFile } from "../../../support/world.js";

/** One guest, reaching the file policy through each of the two hosts. */
export const HOSTS = {
  "Preview 1": () => assemblyScriptGuest("file-steps"),
  "WASI 0.2": async () => asComponent(await assemblyScriptGuest("file-steps")),
};

export const EVERYTHING = { read: ["**"], write: ["**"] };

/** A user with a project, and canaries beside it. */
export function fileWorld(env = {}) {
  const world = makeWorld(env);
  world.inHome(".ssh/id_ed25519", "CANARY");
  writeFile(join(world.root, "canary.txt"), "CANARY");
  world.inProject("src/a.txt", "alpha");
  return world;
}

/**
 * A hook that does steps such as `read|$P/src/a.txt`, where `$P` is the project and `$R` the folder around it. Each
 * result is `ok`, `=` and a text, or the name of an error.
 */
export async function fileHook(world, module: string, grants = {}, { cwd = world.project, ...options } = {}) {
  const config = hooksOn("PreToolUse", [{ type: "wasm", module, grants, timeout: 60 }]);
  const engine = await world.engine({ config, cwd, ...options });
  return async (...steps: string[]) => {
    const script = steps.join(";;").replaceAll("$P", world.project).replaceAll("$R", world.root).replaceAll("|/", "|");
    const outcome = await engine.dispatch(shellEvent(`@@${script}@@`, "claude", { cwd }));
    expect(outcome.runs[0]?.detail).toBeUndefined();
    const results = outcome.reason
      .match(/<(.*)>/s)[1]
      .split(";;")
      .map(nameError);
    return { results, warnings: outcome.runs[0].warnings ?? [], messages: outcome.messages };
  };
}

/** A call with every file grant, for a test that uses the policy with no guest. */
export function unmeteredCall({ project, home }) {
  const grants = { ...NO_GRANTS, ...EVERYTHING };
  const spec = { grants, workspace: project, userHome: home, ownFolders: [], privateFolder: home };
  return { spec, charge() {}, chargeBytes() {}, warn() {}, hold: (close) => close, session: () => ({ cwd: project }) };
}

function nameError(result: string) {
  const found = Object.entries(wasi).find(([name, number]) => name.startsWith("ERRNO_") && `#${number}` === result);
  return found ? found[0].replace("RRNO_", "") : result;
}

/** Everything under a folder, but for what Barbless itself keeps in the user's home. */
export function snapshot(folder: string) {
  const entries = readdirSync(folder).filter((name) => name !== ".local");
  return Object.fromEntries(
    entries.map((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (stats.isDirectory()) return [name, snapshot(path)];
      if (stats.isSymbolicLink()) return [name, `-> ${readlinkSync(path)}`];
      return [name, [stats.mode, stats.mtimeMs, stats.isFile() && readFileSync(path, "utf8")]];
    }),
  );
}
