import { spawn } from "node:child_process";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import { packageFile } from "./package-files.js";

/** Starts one of Barbless's programs so that it outlives this process, and hands it its order as JSON on stdin. */
export async function startApart(program: "background-hook" | "builder", order: object): Promise<void> {
  const child = spawn(process.execPath, [packageFile(`dist/${program}.js`)], {
    cwd: "/",
    // An embedder's executable may be Electron.
    env: { TMPDIR: process.env.TMPDIR, ELECTRON_RUN_AS_NODE: "1" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  await once(child, "spawn");
  child.unref();
  await finished(child.stdin.end(JSON.stringify(order)), { readable: false });
}
