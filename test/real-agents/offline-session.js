// Runs inside a new network namespace: reads a job on stdin, runs its agent against the scripted model, and reports.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { json, text } from "node:stream/consumers";
import { startModel } from "./scripted-model.js";

const TIME_LIMIT_MS = 100_000;

const { ip, port, command, cwd, env, script, serverCard } = await json(process.stdin);
execFileSync(ip, ["link", "set", "lo", "up"]);
if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("This is not an offline namespace.");

const killed = [];
const heard = await startModel(port, script, ({ killServerFirst }) => {
  if (!killServerFirst) return;
  const { pid } = JSON.parse(readFileSync(serverCard, "utf8"));
  process.kill(pid, "SIGKILL");
  killed.push(pid);
});

const agent = spawn(command[0], command.slice(1), { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
setTimeout(() => process.kill(-agent.pid, "SIGKILL"), TIME_LIMIT_MS);
const [[exitCode], stdout, stderr] = await Promise.all([once(agent, "exit"), text(agent.stdout), text(agent.stderr)]);
process.stdout.write(JSON.stringify({ exitCode, stdout, stderr, heard, killed }), () => process.exit());
