#!/bin/sh
# Installs the real agents and SDKs that the tests in this folder drive, at the versions they were written for.
# Usage: test/real-agents/install.sh FOLDER [NODE], then run the tests with BARBLESS_AGENTS=FOLDER. Linux only.
# pi runs on NODE, which must be 22.19 or later. By default it is the one on the PATH.
set -eu

folder=${1:?usage: install.sh FOLDER}
new_node=${2:-$(command -v node)}
mkdir -p "$folder"
cd "$folder"

cat > package.json <<'JSON'
{
  "private": true,
  "dependencies": {
    "@anthropic-ai/claude-agent-sdk": "0.3.358",
    "@anthropic-ai/claude-code": "2.1.358",
    "@earendil-works/pi-coding-agent": "1.10.0",
    "@github/copilot": "1.0.102",
    "@google/gemini-cli": "0.72.0",
    "@openai/agents": "0.20.0",
    "@openai/codex": "0.177.3",
    "@xai-official/grok": "1.0.41",
    "ai": "7.1.5",
    "opencode-ai": "1.19.5",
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
ln -sf "../node_modules/@github/copilot-$platform/copilot" bin/copilot
ln -sf "../node_modules/opencode-$platform/bin/opencode" bin/opencode
rm -f bin/pi
printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$new_node" "$PWD/node_modules/.bin/pi" > bin/pi
chmod +x bin/pi

# Grok's launcher would unpack this again for every new home folder.
node -e 'process.stdin.pipe(require("node:zlib").createBrotliDecompress()).pipe(process.stdout)' \
  < "node_modules/@xai-official/grok-$platform/bin/grok.br" > bin/grok
chmod +x bin/grok
