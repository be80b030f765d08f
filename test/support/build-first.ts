import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

const WEEK_MS = 7 * 24 * 3600 * 1000;

export default function buildFirst() {
  // Workers and the command run from dist/, so it must be as new as the source.
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
  // Each change to the SDK leaves a set of guests that no test will ask for again.
  const guests = ".cache/guests";
  for (const name of existsSync(guests) ? readdirSync(guests) : []) {
    const folder = join(guests, name);
    if (statSync(folder).mtimeMs < Date.now() - WEEK_MS) rmSync(folder, { recursive: true });
  }
}
