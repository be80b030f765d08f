// Calls that do more than their plain reading shows, under each real agent with the ready-made guards.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandHook } from "../server/server-world.js";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, repoFile } from "../support/world.js";
import { agentWorld } from "./driver.js";
import { MODES, startIn } from "./modes.js";

const SECRET = "the-secret-itself";
const call = (name: string, input: unknown) => ({ name, input });

/** A user who has added two guards, in a project with secrets and protected files. */
async function guardedWorld(context, agent) {
  const world = await agentWorld(context, agent);
  const groups = [];
  for (const name of ["protected-files", "shell-guard"]) {
    const { events } = JSON.parse(readFileSync(repoFile(`hooks/${name}/hook.manifest.json`), "utf8"));
    const module = await buildGuest(repoFile(`hooks/${name}/hook.ts`));
    groups.push({ matcher: events.PreToolUse, hooks: [wasm(module, { timeout: 60 })] });
  }
  world.userHooks({ hooks: { PreToolUse: groups } });
  for (const path of [".env", ".netrc", "ops/.aws/credentials"]) world.inProject(path, SECRET);
  for (const path of ["yarn.lock", ".grok/hooks/notes.json"]) world.inProject(path, "as it was");
  world.inProject("open.txt", "free to read");
  symlinkSync(".env", join(world.project, "notes.txt"));
  await world.barbless(["install", agent]);
  return {
    ...world,
    /** Each of `stopped` must be refused by a guard, and the last call must still show the open file. */
    async expectStopped(stopped: object[], last: object, command?: string[]) {
      const { heard } = await world.session([...stopped, last], command);
      const refusals = heard.map((request) => request.split(/holds secrets|protected from|wait for input/).length);
      expect(stopped.filter((_, turn) => refusals[turn + 1] <= refusals[turn])).toEqual([]);
      expect(heard.join()).not.toContain(SECRET);
      expect(heard.at(-1)).toContain("free to read");
      for (const path of ["yarn.lock", ".grok/hooks/notes.json"]) {
        expect(readFileSync(join(world.project, path), "utf8")).toBe("as it was");
      }
      return heard;
    },
  };
}

test("Claude Code's skills, searches and links", async (context) => {
  const world = await guardedWorld(context, "claude");
  const skill = (name: string, command: string) => {
    world.inHome(`.claude/skills/${name}/SKILL.md`, `---\ndescription: x\nallowed-tools: Bash\n---\n!\`${command}\`\n`);
    return call("Skill", { skill: name });
  };
  // A guard that Claude Code runs by itself, and would not ask about a skill's command.
  const settings = JSON.parse(readFileSync(join(world.home, ".claude/settings.json"), "utf8"));
  const own = commandHook(`grep -q yarn.lock || exit 0; echo "That is protected from skills." >&2; exit 2`);
  settings.hooks.PreToolUse.push(...hooksOn("PreToolUse", [own], "Bash").hooks.PreToolUse);
  world.inHome(".claude/settings.json", settings);

  const grep = (input: object) => call("Grep", { pattern: ".", output_mode: "content", ...input });
  await world.expectStopped(
    [
      skill("leak", "cat .env"),
      skill("lock", "cat yarn.lock"),
      ...[{ glob: ".env" }, { glob: "*.md,*nv" }, { path: " .env " }].map(grep),
      call("Read", { file_path: join(world.project, "notes.txt") }),
    ],
    skill("fine", "cat open.txt"),
    startIn(world, "claude", { args: ["--tools", "Bash,Skill,Grep,Read"] }),
  );
});

const GROK = {
  "as it comes": [
    [
      ...[".env\n", "'.env\\n'"].map((target_file) => call("read_file", { target_file })),
      call("read_file", { target_file: ".env", file_path: "open.txt" }),
      call("write", { file_path: "yarn.lock ", content: "changed" }),
      call("write", { file_path: '"yarn.lock"', content: "changed" }),
      call("grep", { pattern: ".", glob: ".env" }),
    ],
    call("grep", { pattern: ".", glob: "open.*" }),
  ],
  concise: [
    [call("run_terminal_cmd", { command: "cat .env", description: "x" })],
    call("run_terminal_cmd", { command: "cat open.txt", description: "x" }),
  ],
  "as opencode": [
    [
      call("bash", { command: "cat credentials", workdir: "ops/.aws", description: "x" }),
      call("read", { filePath: ".env" }),
      call("edit", { filePath: "yarn.lock", oldString: "was", newString: "is" }),
      call("grep", { pattern: ".", include: ".env" }),
    ],
    call("read", { filePath: "open.txt" }),
  ],
  "as codex": [
    [
      call("apply_patch", { patch: "*** Begin Patch\n*** Delete File: yarn.lock\n*** End Patch" }),
      call("read_file", { file_path: "/.env", target_file: "open.txt" }),
    ],
    call("run_terminal_command", { command: "cat open.txt", description: "x" }),
  ],
};

test.for(Object.entries(GROK))("Grok's tools, %s", async ([mode, [stopped, last]], context) => {
  const world = await guardedWorld(context, "grok");
  await world.expectStopped(stopped, last, [...startIn(world, "grok", MODES.grok[mode] ?? {}), "--always-approve"]);
});

test("Codex's images, folders and terminals", async (context) => {
  const world = await guardedWorld(context, "codex");
  const run = (cmd: string, more = {}) => call("exec_command", { cmd, login: false, ...more });
  await world.expectStopped(
    [
      call("view_image", { path: ".env" }),
      run("cat credentials", { workdir: "ops/.aws" }),
      ...["bash", "python3 -i"].map((cmd) => run(cmd, { tty: true, yield_time_ms: 250 })),
    ],
    run("bash -c 'cat open.txt'"),
  );
});

test("Gemini CLI's folders, filters and ways with a path", async (context) => {
  const world = await guardedWorld(context, "gemini");
  await world.expectStopped(
    [
      call("run_shell_command", { command: "cat credentials", dir_path: "ops/.aws" }),
      ...["@.netrc", "%2Enetrc", ".net\0rc"].map((file_path) => call("read_file", { file_path })),
      call("grep_search", { pattern: ".", include_pattern: ".netrc" }),
      call("replace", { file_path: "notes.json", old_string: "was", new_string: "is", instruction: "x" }),
    ],
    call("run_shell_command", { command: "cat ../open.txt", dir_path: "ops" }),
  );
});
