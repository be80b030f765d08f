import { join } from "node:path";
import { parse } from "smol-toml";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import { rememberLast } from "../../system/remember-last.js";
import { hookEntries } from "../setup/hook-entries.js";
import { byteOrderMarkIn, commentsIn } from "../setup/ignored-settings.js";
import type { AgentUser, NativeHooks, SetupRules } from "../setup-rules.js";
import { launch } from "./launch.js";
import { switchesOff } from "./switches.js";
import { repositoryOf, trustFile, trusts } from "./trust.js";

export const setup: SetupRules = {
  installation: hookEntries({
    file: "hooks/barbless.json",
    // It accepts no more while it shuts down.
    fields: (seconds, event) => ({ timeout: event === "SessionEnd" ? 60 : seconds }),
    isLeftover: (text) => text.trim() === "{}",
    obstacleIn: (text) => byteOrderMarkIn(text) ?? commentsIn(text),
  }),
  onDemandEvents: [],
  advice: [],
  switchesOff,

  nativeHooks,
  isCallingThrough: (entry, env, payload) =>
    entry === "claude" && !!env.GROK_HOOK_EVENT && "hookEventName" in payload(),
  knowsHooksByPlace: true,
  waitsForTrust: true,
  trustFile,

  launch,
};

interface Switches {
  compat?: { claude?: { hooks?: unknown } };
  folder_trust?: { enabled?: unknown };
}

const switchesIn = rememberLast((text: string): Switches => parse(text));

function nativeHooks(user: AgentUser, project: string | undefined): NativeHooks {
  // Grok too takes nothing from a file that it can't parse.
  const file = attempt(() => switchesIn(readText(join(user.folder, "config.toml"), MAX_CONFIG_BYTES) ?? ""));
  const readsClaude = switchIn(user.env.GROK_CLAUDE_HOOKS_ENABLED) ?? file?.compat?.claude?.hooks;
  const asks = switchIn(user.env.GROK_FOLDER_TRUST) ?? file?.folder_trust?.enabled;
  return {
    sources: readsClaude === false ? ["grok"] : ["grok", "claude"],
    // It looks for a project's hooks only in a repository.
    includesProject:
      project === undefined ||
      (!!repositoryOf(project, user.home) && (asks === false || trusts(user, project) === true)),
  };
}

function switchIn(value: string | undefined): boolean | undefined {
  return value ? !/^(0|false|no|off|disabled)$/i.test(value.trim()) : undefined;
}
