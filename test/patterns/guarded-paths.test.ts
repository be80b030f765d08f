import { expect, test } from "vitest";
import { isProtectedPath, isSecretPath } from "../../patterns/guarded-paths.js";

const words = (text: string) => text.trim().split(/\s+/);

test("secrets are known at any depth and in any spelling", () => {
  const secrets = words(`
    .env .env.local a/b/.env.production prod.env .ENV .env. .e\u200dnv .envrc .dev.vars .ssh/config .\u017fsh/config
    id_rsa deploy/id_ed25519_ci tls/server.key cert.PEM store.p12 a.\u212aey .npmrc .netrc .aws/config credentials
    config/secrets.yml gcp-credentials.json service-account-1.json prod.tfvars terraform.tfstate.backup
    .docker/config.json .git/config .git/config.worktree .git/modules/a/b/config sub/.git/config .git-credentials
    .claude/settings.local.json .env~ #.env# .npmrc.bak server.key.old .server.key.swp credentials.json.orig
    ..npmrc.swp .aws.backup/config backup.git/config .mcp.json .cursor/mcp.json .vscode/mcp.json .kiro/settings/mcp.json
    mcp_config.json .gemini/settings.json .codex/config.toml .grok/config.toml opencode.jsonc .continue/mcpServers/a.yaml
  `);
  expect(secrets.filter((path) => !isSecretPath(path))).toEqual([]);
});

test("files that only look like secrets are not", () => {
  const plain = words(`
    .env.example .env.local.sample .env.template src/env.ts environment.md id_rsa.pub keyboard.ts src/key src/secrets.ts
    credentials/index.ts .docker/Dockerfile .git/HEAD .git/refs/heads/config config .claude/settings.json package.json
    README.md~ main.ts.bak src/mcp.ts .vscode/settings.json .grok/hooks/a.json .codex/hooks.json config.toml
  `);
  expect(plain.filter(isSecretPath)).toEqual([]);
});

test("what makes programs run code is protected at any depth and in any spelling", () => {
  const protectedPaths = words(`
    .claude .claude/settings.json app/.claude/hooks/a.js .grok/hooks/a.json .codex/config.toml .gemini/settings.json
    .barbless/hooks.json .cursor/hooks.json .mcp.json .git .git/hooks/pre-commit .gitattributes .gitmodules a/HEAD
    .husky/pre-commit lefthook.yml .pre-commit-config.yaml .github/workflows/ci.yml .vscode/tasks.json a.code-workspace
    .envrc .bashrc .zshenv mise.toml node_modules/.bin/prettier .GIT/config .git./config .g\u200cit .hu\u017f\u212ay/a
  `);
  expect(protectedPaths.filter((path) => !isProtectedPath(path))).toEqual([]);
});

test("ordinary files are not protected", () => {
  const plain = words(
    "src/git.ts .gitignore .github/CODEOWNERS claude/a.md src/head/a.ts head.html a.profile README.md",
  );
  expect(plain.filter(isProtectedPath)).toEqual([]);
});
