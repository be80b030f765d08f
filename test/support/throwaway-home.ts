import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// No test may see the real user's configs, keys or agent. Everything that a test file makes goes under one folder.
const root = realpathSync(mkdtempSync(join(tmpdir(), "bl-")));
for (const name of Object.keys(process.env)) {
  if (/^(XDG_|CLAUDE|GROK_|CODEX_|GEMINI_|ANTHROPIC_|OPENAI_|XAI_|DOCKER_|NODE_EXTRA_CA)|_proxy$/i.test(name)) {
    delete process.env[name];
  }
}
process.env.TMPDIR = root;
process.env.HOME = mkdtempSync(join(root, "home-"));

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
