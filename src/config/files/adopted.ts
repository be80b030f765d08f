// Hooks that `barbless adopt` has taken from an agent. They keep that agent's rules, and their files its layout.
import { join, relative } from "node:path";
import { agentHome, PROFILES } from "../../agents/profiles.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import type { LoadOptions } from "../load.js";
import type { ConfigFile } from "./config-file.js";
import { readHookFiles } from "./hook-files.js";
import type { ConfigReader } from "./reader.js";

const FOLDER = "adopted";

export function adoptedFolder(configFolder: string, agent: Agent): string {
  return join(configFolder, FOLDER, agent);
}

export async function adoptedFiles(
  configFolder: string,
  { folders, env }: LoadOptions,
  reader: ConfigReader,
): Promise<ConfigFile[]> {
  const found: ConfigFile[] = [];
  for (const agent of reader.mayHold(join(configFolder, FOLDER)) ? AGENTS : []) {
    const folder = adoptedFolder(configFolder, agent);
    const declared = PROFILES[agent].config.files.user.filter(({ kind }) => kind.startsWith("json"));
    for (const file of reader.mayHold(folder) ? await readHookFiles(agent, folder, declared, reader) : []) {
      // A relative path still starts where it did.
      const before = join(agentHome(agent, folders.home, env), relative(folder, file.folder));
      found.push({ ...file, folder: before, isAdopted: true });
    }
  }
  return found;
}
