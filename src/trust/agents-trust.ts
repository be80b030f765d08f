import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod/mini";
import type { Place } from "../config/place.js";
import { findProject } from "../system/project.js";
import { readText } from "../system/read-file.js";
import { MIB } from "../system/units.js";

/** Claude Code keeps much else in its file. */
const MAX_FILE_BYTES = 128 * MIB;

const GrokTrust = z.object({ folders: z.optional(z.record(z.string(), z.object({ trusted: z.boolean() }))) });
const ClaudeTrust = z.object({
  projects: z.optional(z.record(z.string(), z.object({ hasTrustDialogAccepted: z.optional(z.boolean()) }))),
});

/** The real paths of the projects that the user has trusted in Grok or Claude Code, and not refused in Grok. */
export function trustedByAgents({ env, folders, project }: Place): { projects: string[]; problems: string[] } {
  const problems: string[] = [];
  const read = <T>(file: string, parse: (text: string) => T): T | undefined => {
    try {
      const text = readText(file, MAX_FILE_BYTES);
      return text?.trim() ? parse(text) : undefined;
    } catch {
      problems.push(`${file} can't be read as a list of trusted folders, so nothing is imported from it.`);
      return undefined;
    }
  };
  const absolute = (path: string | undefined): string | undefined => (path && isAbsolute(path) ? path : undefined);
  const asProject = (path: string): string | undefined =>
    isAbsolute(path) && existsSync(path) && statSync(path).isDirectory()
      ? findProject(path, folders.home, path)
      : undefined;

  const grokFile = join(absolute(env.GROK_HOME) ?? join(folders.home, ".grok"), "trusted_folders.toml");
  const grok = new Map<string, boolean>();
  const listed = read(grokFile, (text) => GrokTrust.parse(parseToml(text)))?.folders ?? {};
  for (const [path, { trusted }] of Object.entries(listed)) {
    const folder = asProject(path);
    if (folder) grok.set(folder, trusted && grok.get(folder) !== false);
  }

  const claudeFile = join(absolute(env.CLAUDE_CONFIG_DIR) ?? folders.home, ".claude.json");
  const claude = Object.entries(read(claudeFile, (text) => ClaudeTrust.parse(JSON.parse(text)))?.projects ?? {})
    .filter(([, { hasTrustDialogAccepted }]) => hasTrustDialogAccepted)
    .flatMap(([path]) => asProject(path) ?? []);

  const inherited = project && grokDecision(project, grok) ? [project] : [];
  const all = new Set([...grok.keys(), ...inherited, ...claude]);
  return { projects: [...all].filter((folder) => grokDecision(folder, grok) !== false), problems };
}

/** The deepest entry decides, but none from above reaches into a git checkout. */
function grokDecision(folder: string, decisions: ReadonlyMap<string, boolean>): boolean | undefined {
  if (decisions.has(folder)) return decisions.get(folder);
  const isTop = folder === dirname(folder) || existsSync(join(folder, ".git"));
  return isTop ? undefined : grokDecision(dirname(folder), decisions);
}
