#!/bin/sh
# Installs the real agents and SDKs that the tests in this folder drive, at the versions they were written for.
# Usage: test/real-agents/install.sh FOLDER, then run the tests with BARBLESS_AGENTS=FOLDER. Linux only.
set -eu

folder=${1:?usage: install.sh FOLDER}
mkdir -p "$folder"
cd "$folder"

cat > package.json <<'JSON'
{
  "private": true,
  "dependencies": {
    "@anthropic-ai/claude-agent-sdk": "0.3.358",
    "@anthropic-ai/claude-code": "2.1.358",
    "@google/gemini-cli": "0.72.0",
    "@openai/agents": "0.20.0",
    "@openai/codex": "0.177.3",
    "@xai-official/grok": "1.0.41",
    "ai": "7.1.5",
    "zod": "4.6.7"
  }
}
JSON

# Without scripts, because Grok's would write to the real home folder.
npm install --ignore-scripts --no-audit --no-fund

platform=$(node -p '`${process.platform}-${process.arch}`')
mkdir -p bin
ln -sf "../node_modules/@anthropic-ai/claude-code-$platform/claude" bin/claude
ln -sf ../node_modules/.bin/codex bin/codex
ln -sf ../node_modules/.bin/gemini bin/gemini

# Grok's launcher would unpack this again for every new home folder.
node -e 'process.stdin.pipe(require("node:zlib").createBrotliDecompress()).pipe(process.stdout)' \
  < "node_modules/@xai-official/grok-$platform/bin/grok.br" > bin/grok
chmod +x bin/grok
