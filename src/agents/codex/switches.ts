// test/real-agents/doctor.test.ts compares the approvals with those that Codex asks for.
import { join } from "node:path";
import { sha256 } from "../../system/digest.js";
import { asObject, valueAt } from "../../system/json.js";
import { realPath } from "../../system/project.js";
import { ASK_ADMINISTRATOR, lastIfOff, layersOf, turnedOffBy } from "../setup/layers.js";
import type { HooksOff, PlacedEntry, Situation } from "../setup-rules.js";
import { snakeCase } from "../values.js";

const FEATURE = ["features.codex_hooks", "features.hooks"];

export function switchesOff({ user, file, entries }: Situation): HooksOff[] {
  const own = layersOf(join(user.folder, "config.toml"));
  const settings = [...layersOf("/etc/codex/config.toml"), ...own, ...layersOf("/etc/codex/managed_config.toml")];
  const required = layersOf("/etc/codex/requirements.toml");
  const off = [
    ...lastIfOff([...settings, ...required], false, ...FEATURE),
    ...lastIfOff(required, true, "allow_managed_hooks_only"),
  ].map((setting) => turnedOffBy(setting, setting.file === own[0]?.file ? undefined : ASK_ADMINISTRATOR));

  const spellings = [file, join(realPath(user.folder), "hooks.json")];
  const waiting = entries.filter((entry) =>
    spellings.every((path) => {
      const key = `${path}:${snakeCase(entry.event)}:${entry.group}:${entry.index}`;
      const { enabled, trusted_hash: approved } = asObject(valueAt(own[0]?.data, "hooks", "state", key));
      return enabled === false || approved !== hashOf(entry);
    }),
  );
  if (waiting.length === 0) return off;
  const events = waiting.map(({ event }) => event);
  const which = waiting.length === entries.length ? "" : ` for ${events.join(", ")}`;
  const problem = `Barbless's entries${which} are unapproved, changed or disabled in Codex, so it skips them.`;
  return [...off, { problem, events, cure: "Start codex, and approve and enable them in /hooks." }];
}

/** Codex hashes an entry as JSON, with its defaults filled in and its keys in order. */
function hashOf({ event, command, handler: { timeout = 600 }, matcher }: PlacedEntry): string {
  const hooks = [{ async: false, command, timeout, type: "command" }];
  return `sha256:${sha256(JSON.stringify({ event_name: snakeCase(event), hooks, matcher }))}`;
}
