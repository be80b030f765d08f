import { expect, test } from "vitest";
import { shellCall } from "../agents/events.js";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile } from "../support/world.js";

const WAITING = [
  ...["bash", "/bin/zsh -l", "cd a && exec sh -i", "bash -o vi", "bash -s a", "bash -c bash", "env A=1 bash", "$SHELL"],
  ...["bash /dev/stdin", "bash < /dev/tty", "cat | sh", "sudo -i", "sudo su bob", "script -q /dev/null"],
  ...["python3", "python3.12 -q", "python -i a.py", "python -", "uv run python", "python -m pdb a.py", "ipython"],
  ...["node", "node -r ./a.js", "deno repl", "irb", "php -a", "ssh -p 22 db", "psql app", "sqlite3 a.db"],
  ...["docker exec -it db bash", "kubectl exec -it a -- /bin/sh"],
];
const ENDING = [
  ...["bash a.sh", "bash -lc ls", "sh < a.sh", "bash <<E\nls\nE", "echo ls | sh", "bash --version", "which bash"],
  ...["command -v python", "python -V", "python a.py -i", "python -m pytest", "python -c 'print(1)'"],
  ...["python - <<E\nprint(1)\nE", "cat a.py | python", "node -v", "node --test", "node a.js", "perl -pi -e 1 a"],
  ...["ruby -v", "deno test", "php -l a.php", "sudo -i ls", "ssh db uptime", "psql app -c 'select 1'"],
  ...["sqlite3 a.db .tables", "docker exec db ls", "docker run --rm python", "docker exec -i db sh < a.sh"],
];

test("shell-guard asks before a program that waits for orders, where the agent types them unseen", async () => {
  const module = await buildGuest(repoFile("hooks/shell-guard/hook.ts"));
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(module, { timeout: 60 })]) });
  const asks = async (agent, command: string) => {
    const { reason = "", messages } = await engine.dispatch(shellCall(agent, command));
    expect(messages).toEqual([]);
    return reason.includes("would wait for input");
  };
  for (const command of [...WAITING, ...ENDING]) {
    expect.soft(await asks("codex", command), command).toBe(WAITING.includes(command));
  }
  expect(await asks("claude", "bash")).toBe(false);
});
