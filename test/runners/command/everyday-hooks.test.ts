// Scripts of the kinds that people have, found by discovery and run by the built command under both callers.
// The http audit hook is in ../http.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { afterShell, editCall, STOP } from "../../agents/events.js";
import { needProgram } from "../../support/programs.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";
import { FILES, handlers } from "./support.js";

beforeEach((context) => void needProgram(context, "jq"));

const script = (body: string) => `#!/usr/bin/env bash\nset -euo pipefail\n${body}\n`;

function withHook(eventName: string, matcher: string | undefined, body: string, dialect = "claude") {
  const world = makeWorld();
  world.inHome(FILES[dialect], hooksOn(eventName, handlers(world.inHome("hook.sh", script(body))), matcher));
  return world;
}

async function send(world, event) {
  const { exitCode, stdout, stderr } = await world.barbless(["dispatch"], { stdin: { ...event, cwd: world.project } });
  return { exitCode, output: stdout ? JSON.parse(stdout) : undefined, stderr };
}

const SILENT = { exitCode: 0, output: undefined, stderr: "" };
const blocked = (reason: string) => ({
  exitCode: 2,
  stderr: expect.stringMatching(`^${reason}\n\\[Barbless\\] Denied by the hook \\w+\\.sh\\. .*\n$`),
});

describe.each(["claude", "grok"])("under %s", (caller) => {
  const folder = caller === "claude" ? "claude-code" : "grok";

  test.each([
    ["claude", `[[ $(jq -r .tool_input.command) != *"rm -rf"* ]] || { echo "Use the trash." >&2; exit 2; }`],
    [
      "grok",
      `jq -c 'if .toolInput.command | test("rm -rf") then {action: "deny", reason: "Use the trash."} else {action: "allow"} end'`,
    ],
  ])("a guard written for %s stops rm -rf", async (dialect, body) => {
    const world = withHook("PreToolUse", "Bash", body, dialect);
    expect(await send(world, shellEvent("rm -rf build", caller))).toMatchObject(blocked("Use the trash."));
    expect(await send(world, shellEvent("ls", caller))).toEqual(SILENT);
  });

  test("a formatter runs after Edit|Write, and not after a read", async () => {
    const world = withHook(
      "PostToolUse",
      "Edit|Write",
      'file=$(jq -r .tool_input.file_path); text=$(jq . "$file"); echo "$text" > "$file"',
    );
    const file = world.inProject("my data.json", '{"a":1}');
    const input = { file_path: file, target_file: file };
    const reading = payload(caller === "claude" ? "claude-code/PostToolUse-Read" : "grok/PostToolUse-read_file");
    expect(
      await send(world, { ...reading, tool_input: input, ...(caller === "grok" && { toolInput: input }) }),
    ).toEqual(SILENT);
    expect(readFileSync(file, "utf8")).toBe('{"a":1}');
    expect(await send(world, editCall(caller, file, "0", "1", afterShell(caller)))).toEqual(SILENT);
    expect(readFileSync(file, "utf8")).toBe('{\n  "a": 1\n}\n');
  });

  test("a Stop gate keeps the agent at work until the tests pass", async () => {
    const world = withHook(
      "Stop",
      undefined,
      '[[ $(jq .stop_hook_active) == false ]] || exit 0\n"$CLAUDE_PROJECT_DIR/test.sh" >&2 || exit 2',
    );
    const stop = payload(STOP[caller]);
    world.inProject("test.sh", script("echo 1 test fails; exit 1"));
    expect(await send(world, stop)).toMatchObject({ ...blocked("1 test fails"), output: { decision: "block" } });
    expect(await send(world, { ...stop, [caller === "grok" ? "stopHookActive" : "stop_hook_active"]: true })).toEqual(
      SILENT,
    );
    world.inProject("test.sh", script("echo all pass"));
    expect(await send(world, stop)).toEqual(SILENT);
  });

  test("a sub-agent's SQL guard holds for that sub-agent only", async () => {
    const world = makeWorld();
    const guard = world.inHome(
      "sql.sh",
      script(
        `if jq -e '.tool_input.command | test("\\\\b(insert|update|delete|drop)\\\\b"; "i")' >/dev/null; then echo "Only SELECT." >&2; exit 2; fi`,
      ),
    );
    const hooks = JSON.stringify(hooksOn("PreToolUse", handlers(guard), "Bash").hooks);
    world.inHome(".claude/agents/db-reader.md", `---\nname: db-reader\nhooks: ${hooks}\n---\nYou read the database.\n`);
    const inside = caller === "claude" ? { agent_id: "a1", agent_type: "db-reader" } : { subagentType: "db-reader" };
    const drop = 'psql -c "DROP TABLE users"';

    await send(world, payload(`${folder}/SubagentStart`, inside));
    expect(await send(world, shellEvent(drop, caller, inside))).toMatchObject(blocked("Only SELECT."));
    expect(await send(world, shellEvent('psql -c "SELECT 1"', caller, inside))).toEqual(SILENT);
    expect(await send(world, shellEvent(drop, caller))).toEqual(SILENT);
  });

  test("read-only git is allowed, and a push to main denied", async () => {
    const world = withHook(
      "PreToolUse",
      "Bash",
      `decide() { jq -n --arg d "$1" --arg r "$2" '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $d, permissionDecisionReason: $r}}'; }
case $(jq -r .tool_input.command) in
  "git push"*" main") decide deny "Open a pull request." ;;
  "git status" | "git log" | "git diff") decide allow "It only reads." ;;
esac`,
    );
    const allowed = await send(world, shellEvent("git status", caller));
    expect(allowed.exitCode).toBe(0);
    expect(allowed.output?.hookSpecificOutput.permissionDecision).toBe(caller === "claude" ? "allow" : undefined);
    expect(await send(world, shellEvent("git push origin main", caller))).toMatchObject(
      blocked("Open a pull request."),
    );
    expect(await send(world, shellEvent("git commit", caller))).toEqual(SILENT);
  });

  test("a SessionStart hook's context is handed over where the agent takes it", async () => {
    const world = withHook("SessionStart", "startup", 'echo "Started by $(jq -r .source)."');
    const started = await send(world, payload(`${folder}/SessionStart`));
    const next = await send(world, shellEvent("ls", caller));
    const carrier = caller === "claude" ? started : next;
    expect(carrier.output.hookSpecificOutput.additionalContext).toBe("Started by startup.");
  });

  test("a Notification hook fires on idle_prompt alone", async () => {
    const world = withHook("Notification", "idle_prompt", 'jq -r .message >> "$HOME/notified"');
    for (const type of ["permission_prompt", "idle_prompt"]) {
      const event =
        caller === "grok"
          ? payload("grok/Notification", { notificationType: type, message: type })
          : { session_id: "s", hook_event_name: "Notification", notification_type: type, message: type };
      expect(await send(world, event)).toEqual(SILENT);
    }
    expect(readFileSync(join(world.home, "notified"), "utf8")).toBe("idle_prompt\n");
  });
});

test("the short event of the published guide is judged, and answered in Grok's real form", async () => {
  const world = withHook(
    "PreToolUse",
    "Bash",
    `jq -c '{action: (if .toolName == "Bash" then "deny" else "allow" end)}'`,
    "grok",
  );
  const event = { hookEventName: "PreToolUse", toolName: "Bash", toolInput: { command: "ls" } };
  expect(await send(world, event)).toMatchObject({ exitCode: 2, output: { decision: "deny" } });
});
