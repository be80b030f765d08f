import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TestContext } from "vitest";
import { skipBecause } from "../support/programs.js";

/** A file of an SDK that install.sh has installed. */
export function sdkFile(context: TestContext, path: string) {
  const file = join(resolve(process.env.BARBLESS_AGENTS ?? "."), "node_modules", path);
  if (!existsSync(file)) skipBecause(context, "run test/real-agents/install.sh FOLDER, and set BARBLESS_AGENTS to it");
  return file;
}
