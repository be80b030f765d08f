import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { plainLine } from "../../system/plain-text.js";
import { GUEST_HOME, GUEST_TMP } from "../guest-call.js";
import type { CapabilityScope } from "./scope.js";

const MAX_PATHS = 200;
const MAX_TOLD = 5;

/** Keeps the private paths at which a guest found nothing. */
export function noteAbsent({ absent }: CapabilityScope, paths: string[]): void {
  for (const path of paths) if (absent.size < MAX_PATHS) absent.add(resolve("/", path));
}

/**
 * Warnings for those that only the user's real folders have. Call it when the guest has ended: even the time that the
 * look takes would tell it what is there.
 */
export function withheldFiles({
  absent,
  env,
  folders,
  guest,
}: Pick<CapabilityScope, "absent" | "env" | "folders" | "guest">): string[] {
  const temporary = [...new Set([env.TMPDIR || "/tmp", "/tmp"])].map((folder) => [GUEST_TMP, folder] as const);
  return [[GUEST_HOME, folders.home] as const, ...temporary]
    .flatMap(([root, realFolder]) =>
      [...absent]
        .filter((path) => isInside(root, path))
        .map((path) => relative(root, path))
        .map((way) => ({ real: join(realFolder, way), own: join(guest.spec.privateFolder, basename(root), way) })),
    )
    .filter(({ real, own }) => existsSync(real) && !existsSync(own))
    .slice(0, MAX_TOLD)
    .map(({ real, own }) => {
      const cure = `Copy it to ${plainLine(own)}, or run the script as a command hook.`;
      return `It looked for ${plainLine(real)}, but as Wasm it has home and temp folders of its own. ${cure}`;
    });
}
