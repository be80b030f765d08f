import { execFileSync } from "node:child_process";

// Workers and the command run from dist/, so it must be as new as the source.
export default function buildFirst() {
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
