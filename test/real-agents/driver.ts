import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, type TestContext } from "vitest";
import { serverWorld } from "../server/server-world.js";
import { buildGuest } from "../support/guests.js";
import { needProgram, skipBecause } from "../support/programs.js";
import { repoFile, run } from "../support/world.js";
import { MODEL_PORT, RECIPES } from "./recipes.js";

/** A new user who has one real agent set up, and a git repository to work in. */
export async function agentWorld(context: TestContext, agent: keyof typeof RECIPES) {
  const agents = resolve(process.env.BARBLESS_AGENTS ?? ".");
  if (!existsSync(join(agents, "bin", agent))) {
    skipBecause(context, "run test/real-agents/install.sh FOLDER, and set BARBLESS_AGENTS to that folder");
  }
  const [unshare, ip] = [needProgram(context, "unshare"), needProgram(context, "ip")];
  const offline = process.getuid() === 0 ? "-n" : "-rn";
  if ((await run(unshare, [offline, "true"])).exitCode !== 0) skipBecause(context, "no network namespace can be made");

  const { env: agentVariables, ...recipe } = RECIPES[agent];
  const world = serverWorld({ PATH: `${agents}/bin:${dirname(process.execPath)}:/usr/bin:/bin`, SHELL: "/bin/bash" });
  for (const [path, content] of Object.entries(recipe.files)) world.inHome(path, content);
  execFileSync(needProgram(context, "git"), ["init", "--quiet"], { cwd: world.project, env: world.env });

  const plain = [join(agents, "bin", agent), ...recipe.args];
  return {
    ...world,
    ...recipe,
    agents,
    underExec: [process.execPath, repoFile("dist/cli.cjs"), "exec", "--", agent, ...recipe.args],
    /** By its plain name, in a new shell. */
    byName: ["bash", "-ic", `${agent} "$@"`, "bash", ...recipe.args],
    /** The project's files whose names start so. */
    filesLike: (prefix: string) => readdirSync(world.project).filter((name) => name.startsWith(prefix)),
    /** One whole session, in which the model makes these tool calls. */
    async session(script: object[], command = plain, { cwd = world.project, exitCode = 0 } = {}) {
      const env = { ...world.env, ...agentVariables };
      const job = { ip, port: MODEL_PORT, command, cwd, env, script, serverCard: world.serverCard };
      const driver = [offline, process.execPath, repoFile("test/real-agents/offline-session.js")];
      const { stdout, stderr } = await run(unshare, driver, { stdin: job, env: {} });
      expect(stderr).toBe("");
      const report = JSON.parse(stdout);
      expect(report.exitCode, report.stderr + report.stdout).toBe(exitCode);
      return report;
    },
  };
}

/** A config with one component that guards commands, comments on edits, and keeps the agent at work once. */
export async function houseRules() {
  const module = await buildGuest(`
    import { defineHook, deny } from "barbless/guest";
    export default defineHook({
      preToolUse({ tool }) {
        if (tool.kind === "shell" && tool.command.includes("forbidden")) return deny("Not that file.");
      },
      postToolUse({ tool }) {
        if (tool.kind === "edit" && tool.changes.some((change) => change.newText.includes("debugger"))) {
          return deny("Remove the debugger.");
        }
      },
      stop({ alreadyContinued }) {
        if (!alreadyContinued) return deny("Run the tests first.");
      },
    });
  `);
  const groups = [{ hooks: [{ type: "wasm", module }] }];
  return { hooks: { PreToolUse: groups, PostToolUse: groups, Stop: groups } };
}

/** For each text, the first turn at which the model had been told it. */
export function firstHeard(heard: string[], ...texts: string[]) {
  return texts.map((text) => heard.findIndex((request) => request.includes(text)));
}
