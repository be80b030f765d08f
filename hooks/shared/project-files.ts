import { files, type JsonObject } from "barbless/guest";

const MAX_BYTES = 512 * 1024;
const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** Empty for a file that is missing, or too large to be worth the fuel. */
export function smallText(path: string): string {
  const info = files.info(path);
  return (info?.kind === "file" && info.size <= MAX_BYTES && files.read(path)) || "";
}

/** The scripts in the workspace's package.json. One that is half written has none. */
export function packageScripts(): JsonObject {
  try {
    return { ...JSON.parse(smallText("package.json")).scripts };
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return {};
    throw error;
  }
}

export function packageManager(): string {
  return Object.entries(LOCK_FILES).find(([name]) => files.exists(name))?.[1] ?? "npm";
}

export function makeTargets(): string[] {
  return [...new Set(smallText("Makefile").match(/^[a-z][\w-]{0,40}(?=:(?!=))/gim))];
}
