import { type Command, InvalidArgumentError } from "commander";
import type { Source } from "../config/hook.js";
import type { DiscoveryOptions } from "../config/place.js";
import { AGENTS } from "../event/agent.js";

export interface DiscoveryFlags {
  config?: string;
  sources?: Source[];
  plugin?: string[];
}

const SOURCES: readonly string[] = ["barbless", ...AGENTS];

/** Adds the flags that choose which hooks a command loads. */
export function withDiscoveryFlags(command: Command): Command {
  return command
    .option("--config <file>", "read only this config, as your own")
    .option("--sources <list>", `whose configs to read (default: ${SOURCES.join(",")})`, parseSources)
    .option("--plugin <folder>", "also load a plugin's hooks; may be repeated", append);
}

export function discoveryOptions({ config, sources, plugin }: DiscoveryFlags): DiscoveryOptions {
  return { config, sources, plugins: plugin };
}

export function parseSources(list: string): Source[] {
  const names = list.split(",").map((name) => name.trim());
  const unknown = names.find((name) => !SOURCES.includes(name));
  if (unknown !== undefined) throw new InvalidArgumentError(`Choose among ${SOURCES.join(", ")}.`);
  return names as Source[];
}

/** Gathers the values of a flag that may be repeated. */
export function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
