import { basename, dirname, join } from "node:path";
import type { Agent } from "../../event/agent.js";
import type { Scope } from "../hook.js";
import type { ConfigFile } from "./config-file.js";
import type { Reader } from "./reader.js";

/** How many folders deep sub-agents and commands are looked for. It also ends a loop of links. */
const MAX_DEPTH = 3;

/** The sub-agents under an agent's folder whose frontmatter declares hooks. */
export function subagentFiles(reader: Reader, folder: string, agent: Agent): Promise<ConfigFile[]> {
  return withFrontmatter(reader, markdownUnder(reader, join(folder, "agents")), agent, "subagent");
}

/** The same for skills, and for commands, which are skills of one file. */
export function skillFiles(reader: Reader, folder: string): Promise<ConfigFile[]> {
  const skills = reader.list(join(folder, "skills")).map((skill) => join(skill, "SKILL.md"));
  return withFrontmatter(reader, [...skills, ...markdownUnder(reader, join(folder, "commands"))], "claude", "skill");
}

function markdownUnder(reader: Reader, folder: string, depth: number = 1): string[] {
  return reader.list(folder).flatMap((path) => {
    if (path.endsWith(".md")) return [path];
    return depth < MAX_DEPTH ? markdownUnder(reader, path, depth + 1) : [];
  });
}

async function withFrontmatter(
  reader: Reader,
  paths: string[],
  agent: Agent,
  kind: Scope["kind"],
): Promise<ConfigFile[]> {
  const files: ConfigFile[] = [];
  for (const path of paths) {
    const file = await reader.config(path, agent, "frontmatter");
    if (!file) continue;
    const byPath = basename(path) === "SKILL.md" ? basename(dirname(path)) : basename(path, ".md");
    const declared = file.data.name;
    const name = (typeof declared === "string" || typeof declared === "number" ? `${declared}`.trim() : "") || byPath;
    files.push({ ...file, scope: { kind, name }, invokedAs: kind === "skill" && name !== byPath ? byPath : undefined });
  }
  return files;
}
