// Spawns programs for a suite, and times them. A suite's own process is large, so it forks slowly, which would flatter us.
import { spawn } from "node:child_process";

/** Runs a hook as an agent does: the event on stdin, and both outputs read. */
function run({ command: [program, ...args], stdin, options }) {
  return new Promise((done, fail) => {
    const child = spawn(program, args, options);
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    child.stderr.on("data", (chunk) => (output += chunk));
    child.stdin.on("error", () => {}).end(stdin);
    child.on("error", fail).on("close", (code) => done({ code, output }));
  });
}

process.on("message", async (job) => {
  const start = performance.now();
  const endings = await Promise.all(Array.from({ length: job.together }, () => run(job)));
  process.send({ ms: performance.now() - start, endings });
});
