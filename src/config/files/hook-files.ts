import { basename, dirname, isAbsolute, join } from "node:path";
import type { HookFiles } from "../../agents/config-rules.js";
import type { Agent } from "../../event/agent.js";
import type { Scope } from "../hook.js";
import type { ConfigFile, Format } from "./config-file.js";
import type { Reader } from "./reader.js";

/** How many folders deep sub-agents and commands are looked for. It also ends a loop of links. */
const MAX_DEPTH = 3;

const SCOPES: Partial<Record<HookFiles["kind"], Scope["kind"]>> = {
  subagents: "subagent",
  skills: "skill",
  commands: "skill",
};

/** Whether these are sub-agents or skills, whose hooks hold only while they run. */
export function isScoped({ kind }: HookFiles): boolean {
  return kind in SCOPES;
}

/** The configs that an agent's profile declares under a folder. `forListed` reads those that a list of paths names. */
export async function readHookFiles(
  agent: Agent,
  folder: string,
  declared: readonly HookFiles[],
  reader: Reader,
  forListed: Reader = reader,
): Promise<ConfigFile[]> {
  const files: ConfigFile[] = [];
  for (const { path, kind } of declared) {
    const scope = SCOPES[kind];
    const format: Format = scope ? "frontmatter" : kind === "toml" ? "toml" : "json";
    for (const each of pathsOf(kind, join(folder, path), reader, forListed)) {
      const file = await (kind === "path-list" ? forListed : reader).config(each, agent, format);
      if (file) files.push(scope ? withScope(file, each, scope) : file);
    }
    const holdsOthers = kind === "json-folder" || kind === "path-list";
    if (holdsOthers && reader.failed(join(folder, path))) files.push(reader.unread(join(folder, path), agent));
  }
  return files;
}

/** The lines of a text file, without blank ones and comments. */
export function linesOf(reader: Reader, file: string): string[] {
  const lines = (reader.text(file) ?? "").split("\n").map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}

function pathsOf(kind: HookFiles["kind"], path: string, reader: Reader, forListed: Reader): string[] {
  const isJson = (file: string): boolean => file.endsWith(".json");
  switch (kind) {
    case "json":
    case "toml":
      return [path];
    case "json-folder":
      return reader.list(path, true).filter(isJson);
    case "path-list": {
      const listed = linesOf(reader, path).filter(isAbsolute);
      return listed.flatMap((each) => (isJson(each) ? [each] : forListed.list(each, true).filter(isJson)));
    }
    case "skills":
      return reader.list(path).map((skill) => join(skill, "SKILL.md"));
    case "subagents":
    case "commands":
      return markdownUnder(reader, path);
  }
}

function markdownUnder(reader: Reader, folder: string, depth: number = 1): string[] {
  return reader.list(folder).flatMap((path) => {
    if (path.endsWith(".md")) return [path];
    return depth < MAX_DEPTH ? markdownUnder(reader, path, depth + 1) : [];
  });
}

function withScope(file: ConfigFile, path: string, kind: Scope["kind"]): ConfigFile {
  const byPath = basename(path) === "SKILL.md" ? basename(dirname(path)) : basename(path, ".md");
  const declared = file.data.name;
  const name = (typeof declared === "string" || typeof declared === "number" ? `${declared}`.trim() : "") || byPath;
  return { ...file, scope: { kind, name }, invokedAs: kind === "skill" && name !== byPath ? byPath : undefined };
}
