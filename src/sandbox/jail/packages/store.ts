// The packages that were fetched for a project's jailed hooks: uv's cache and npm's, which a run sees but never changes.

import { join } from "node:path";
import * as z from "zod/mini";
import { safeName } from "../../../system/digest.js";
import { readStored } from "../../../system/read-file.js";
import type { UserFolders } from "../../../system/user-folders.js";

/** In the jail. */
export const PACKAGES: string = "/.barbless/packages";

const Fetched = z.object({
  version: z.literal(1),
  /** From `keyOf`. */
  requests: z.array(z.string()),
  /** Where they came from, which a package manager must know to find them in its cache. */
  indexes: z.object({ uv: z.optional(z.string()), npx: z.optional(z.string()) }),
});
export type Fetched = z.output<typeof Fetched>;

export function packagesOf(project: string, { data }: UserFolders): { caches: string; record: string } {
  const folder = join(data, "jail/packages", safeName(project));
  return { caches: join(folder, "caches"), record: join(folder, "fetched.json") };
}

export function readFetched(record: string): Fetched | undefined {
  return readStored(record, Fetched);
}

/** `NAME=value` for the package managers. Without packages, their caches last for one run. */
export function managerVariables(indexes: Fetched["indexes"] | undefined, isOffline: boolean): string[] {
  const caches = indexes ? PACKAGES : "/dev/shm";
  return [
    ...[`UV_CACHE_DIR=${caches}/uv`, "UV_PYTHON_DOWNLOADS=never", "UV_LINK_MODE=symlink"],
    // `uvx` gives up if it can't write among the user's tools.
    "UV_TOOL_DIR=/dev/shm/uv-tools",
    ...[`npm_config_cache=${caches}/npm`, "npm_config_logs_max=0", "npm_config_update_notifier=false"],
    ...(indexes?.uv ? [`UV_DEFAULT_INDEX=${indexes.uv}`] : []),
    ...(indexes?.npx ? [`npm_config_registry=${indexes.npx}`] : []),
    // Each would try again and again, for up to a minute.
    ...(isOffline ? ["UV_OFFLINE=1", "npm_config_offline=true", "PIP_RETRIES=0", "COREPACK_ENABLE_NETWORK=0"] : []),
  ];
}
