// Checks two rules of docs/architecture.md: which folder may import which, and where an agent may be named.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Each may import from those after it, and from nothing else in the repository. Types count too. */
const LAYERS = [
  ...["commands", "adapters", "server", "engine", "runners", "trust", "config", "agents"].map((name) => `src/${name}`),
  ...["src/toolchain", "src/sandbox", "src/event", "src/system", "guest-sdk", "patterns"],
];

const ENTRIES = ["src/index.ts", "src/for-bundlers.ts"];

/** Beside `src/agents/NAME/`: the lists of profiles and of names, what plugins borrow, and one SDK's adapter and export. */
const MAY_NAME_AGENTS = [
  "src/agents/profiles.ts",
  "src/event/agent.ts",
  "src/agents/in-process/rules.ts",
  "src/adapters/claude-agent-sdk.ts",
  ...ENTRIES,
];

const AGENTS = readdirSync("src/agents", { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() && readdirSync(`src/agents/${entry.name}`).includes("protocol.ts") ? [entry.name] : [],
);
// As a word, or as a part of a name in any case: `pi` is in `piFolder` and `PI_HOME`, but not in `pipe`.
const wordsOf = (line) => line.toLowerCase().match(/[a-z]+/g) ?? [];
const agentIn = (line) => wordsOf(line.replace(/([a-z])([A-Z])/g, "$1 $2")).find((word) => AGENTS.includes(word));
const layerOf = (path) => LAYERS.findIndex((folder) => path.startsWith(`${folder}/`));

function* mistakesIn(path) {
  const layer = layerOf(path);
  if (layer < 0 && !ENTRIES.includes(path)) yield `${path}: It lies outside the folders that this script lists.`;
  const mayNameAgents =
    !path.startsWith("src/") ||
    MAY_NAME_AGENTS.includes(path) ||
    AGENTS.some((name) => path.startsWith(`src/agents/${name}/`));
  for (const [index, line] of readFileSync(path, "utf8").split("\n").entries()) {
    const place = `${path}:${index + 1}`;
    for (const [, relative] of line.matchAll(/\b(?:from|import) ?\(?"(\.[^"]+)"/g)) {
      const target = join(dirname(path), relative);
      if (layerOf(target) < layer)
        yield `${place}: ${LAYERS[layer]} may not import ${target}. Move what they share down.`;
    }
    // The code that all profiles share may explain itself by their habits.
    const isExplanation = path.startsWith("src/agents/") && /^\s*(\/\/|\/?\*)/.test(line);
    const agent = mayNameAgents || isExplanation ? undefined : agentIn(line);
    if (agent)
      yield `${place}: It names the agent ${agent}. Put the fact in src/agents/${agent}/, and read the profile.`;
  }
}

const sources = ["src", "guest-sdk", "patterns"].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).flatMap((path) => (path.endsWith(".ts") ? [join(folder, path)] : [])),
);
for (const mistake of sources.flatMap((path) => [...mistakesIn(path)])) {
  console.error(mistake);
  process.exitCode = 1;
}
