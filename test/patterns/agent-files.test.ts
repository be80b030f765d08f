import { expect, test } from "vitest";
import { PROFILES } from "../../src/agents/profiles.js";

// Guests share patterns/, which may import nothing from src/. `npx vitest run agent-files -u` writes the copy anew.
test("patterns/ has a current copy of what the profiles say of agents' files", async () => {
  const lists: Record<string, string[]> = {};
  for (const [agent, { files, config, protocol }] of Object.entries(PROFILES)) {
    const projectVariables = config.projectVariable ? [config.projectVariable] : [];
    const typingUnseen = protocol.typesUnseen ? [agent] : [];
    const { homeVariable: home, homeFolder } = config;
    const own = {
      names: [agent],
      homeVariables: home ? [home.name] : [],
      // Where each of those variables leads when it is not set.
      homeFolders: home ? [`~/${homeFolder}`.replace(home.suffix && `/${home.suffix}`, "")] : [],
    };
    for (const [kind, names] of Object.entries({ ...own, ...files, projectVariables, typingUnseen })) {
      lists[kind] = [...(lists[kind] ?? []), ...names];
    }
  }
  const lines = Object.entries(lists).map(([kind, names]) => `  ${kind}: ${JSON.stringify(names)},\n`);
  await expect(`// Written from src/agents/ by \`npx vitest run agent-files -u\`. Don't edit it.

// biome-ignore format: one line for each list
export const AGENT_FILES = {
${lines.join("")}};
`).toMatchFileSnapshot("../../patterns/agent-files.generated.ts");
});
