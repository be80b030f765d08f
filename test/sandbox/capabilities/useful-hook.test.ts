import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildGuest } from "../../support/guests.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";
import { makeRepository } from "./probe.js";

const HOOK = `
import { defineHook, deny, exec, git, message, state } from "barbless/guest";
export default defineHook({
  postToolUse({ tool }) {
    if (tool.kind !== "edit") return;
    const { exitCode, stderr } = exec("tidy", ["--write", ...tool.changes.map((change) => change.path)]);
    if (exitCode !== 0) return deny(stderr);
    return message("Edits so far: " + state.update("edits", (count = 0) => count + 1));
  },
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\\bgit commit\\b/.test(tool.command) && git.branch() === "main") {
      return deny("Commit on a branch.");
    }
  },
});`;

const TIDY = `#!/bin/sh
[ "$1" = --write ] && tr -s ' ' < "$2" > "$2.tidy" && mv "$2.tidy" "$2"
`;

test("a hook with grants formats the edited file, counts edits across calls and refuses a commit on main", async () => {
  const world = makeWorld();
  const git = makeRepository(world.project);
  world.inProject("node_modules/.bin/tidy", TIDY);
  const handler = {
    type: "wasm",
    module: await buildGuest(HOOK),
    timeout: 60,
    grants: { exec: ["tidy --write *"], git: true },
  };
  const hooks = { ...hooksOn("PostToolUse", [handler], "Edit|Write").hooks, ...hooksOn("PreToolUse", [handler]).hooks };
  world.inHome(".config/barbless/hooks.json", { hooks });
  const dispatch = async (event) => {
    const { stdout } = await world.barbless(["dispatch", "--json"], { stdin: { ...event, cwd: world.project } });
    return JSON.parse(stdout);
  };

  for (const [index, name] of ["a.js", "src/b c.js"].entries()) {
    const path = world.inProject(name, "let   x =  1;\n");
    const edit = payload("claude-code/PostToolUse-Write", { tool_input: { file_path: path, content: "" } });
    expect((await dispatch(edit)).messages).toEqual([expect.stringContaining(`Edits so far: ${index + 1}`)]);
    expect(readFileSync(path, "utf8")).toBe("let x = 1;\n");
  }

  for (const agent of ["claude", "grok"]) {
    expect(await dispatch(shellEvent("git commit -m x", agent))).toMatchObject({ decision: "deny" });
  }
  git("switch", "-c", "feature");
  expect(await dispatch(shellEvent("git commit -m x"))).toMatchObject({ decision: "pass", runs: [{ status: "ok" }] });
});
