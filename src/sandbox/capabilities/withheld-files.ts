import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { userFolders } from "../../system/user-folders.js";
import { GUEST_HOME, GUEST_TMP } from "../guest-call.js";
import type { CapabilityScope } from "./scope.js";

export interface WithheldFile {
  /** What the script would have found under Node. */
  real: string;
  /** Where it looked instead. */
  own: string;
}

/** Those of a guest's private `paths` that only the user's real folders have. For the user's ears, never the guest's. */
export function withheldFiles({ policy, env, guest }: CapabilityScope, paths: string[]): WithheldFile[] {
  if (!policy.checksRealHome) return [];
  const realFolders = { [GUEST_HOME]: userFolders(env).home, [GUEST_TMP]: env.TMPDIR || "/tmp" };
  return Object.entries(realFolders)
    .flatMap(([root, realFolder]) =>
      paths
        .filter((path) => isInside(root, resolve("/", path)))
        .map((path) => relative(root, resolve("/", path)))
        .map((way) => ({ real: join(realFolder, way), own: join(guest.spec.privateFolder, basename(root), way) })),
    )
    .filter(({ real, own }) => existsSync(real) && !existsSync(own));
}
