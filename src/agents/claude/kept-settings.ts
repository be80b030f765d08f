import { isAbsolute, join, resolve } from "node:path";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { asObject, isObject, type JsonObject, parseObject, valueAt } from "../../system/json.js";
import { realPath } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { KEPT_PLUGIN, type KeptFile } from "../project-sources.js";
import type { AgentUser, Start } from "../setup-rules.js";
import { merged } from "../values.js";
import { nameOf } from "./kept-documents.js";
import { SERVERS, SETTINGS, STYLES } from "./project.js";

/** Where it notes what the user has chosen for each project. */
export function stateFile({ env: { CLAUDE_CONFIG_DIR: named = "" }, home }: AgentUser): string {
  return join(isAbsolute(named) ? named : home, ".claude.json");
}

/** The project's settings files as one. Its hooks are Barbless's to run, and its servers are named by a flag. */
export function settingsFor(kept: readonly KeptFile[]): JsonObject {
  const files = kept.filter(({ source }) => SETTINGS.includes(source));
  const { hooks, enableAllProjectMcpServers, enabledMcpjsonServers, ...settings } = files
    .map(({ data, folder }) => anchored(data, "", folder) as JsonObject)
    .reduce(merged, {});
  const isOwnStyle = kept.some((file) => file.source === STYLES && nameOf(file) === settings.outputStyle);
  return isOwnStyle ? { ...settings, outputStyle: `${KEPT_PLUGIN}:${settings.outputStyle}` } : settings;
}

/** Started in the home folder, it takes the user's own `settings.local.json` there for a project's. */
export function homeSettings({ user: { home }, cwd }: Start): JsonObject {
  if (cwd !== realPath(home)) return {};
  const text = attempt(() => readText(join(cwd, ".claude/settings.local.json"), MAX_CONFIG_BYTES));
  return anchored(parseObject(text ?? "") ?? {}, "", cwd) as JsonObject;
}

/** Some paths start from where the settings file is, and the copy is elsewhere. */
function anchored(value: unknown, key: string, folder: string): unknown {
  if (Array.isArray(value)) return value.map((item) => anchored(item, key, folder));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([name, each]) => [name, anchored(each, `${key}.${name}`, folder)]),
    );
  }
  if (typeof value !== "string") return value;
  if (/^\.permissions\.(allow|ask|deny)$/.test(key)) {
    const pattern = folder.replace(/[\\*?[\]]/g, "\\$&").replace(/[\\()]/g, "\\$&");
    return value.replace(
      /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\(\/(?!\/)/,
      (_, tool) => `${tool}(/${pattern}/`,
    );
  }
  const isPath = /^\.(sandbox\.filesystem\.\w+|\w+Marketplaces\..*\.source\.path)$/.test(key);
  return isPath && !/^[~/]/.test(value) ? resolve(folder, value) : value;
}

/** The project's trusted servers, and those that the user added for this project, which go off with its settings. */
export function serversFor({ kept, user, project, cwd }: Start, settings: JsonObject, withLocal: boolean): JsonObject {
  const state = attempt(() => JSON.parse(readText(stateFile(user), 128 * MIB) ?? ""));
  const own = asObject(valueAt(state, "projects", project ?? cwd));
  const refused = [settings.disabledMcpjsonServers, own.disabledMcpjsonServers].flat();
  const shared = kept
    .flatMap(({ source, data }) => (source === SERVERS ? Object.entries(asObject(data.mcpServers)) : []))
    .filter(([name]) => !refused.includes(name));
  const all = [...shared, ...Object.entries(withLocal ? asObject(own.mcpServers) : {})];
  return Object.fromEntries(all.filter(([name]) => ![own.disabledMcpServers].flat().includes(name)));
}
