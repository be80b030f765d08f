import semverAtLeast from "semver/functions/gte.js";
import * as z from "zod/mini";
import type { HookModule } from "../../sandbox/load/hook-module.js";
import { attempt } from "../../system/errors.js";
import { customSections } from "./custom-section.js";
import { verifiedSigner } from "./signature.js";

export const MANIFEST_SECTION: string = "barbless-manifest";

const Said = z.object({
  name: z.string(),
  version: z.string(),
  events: z.optional(z.record(z.string(), z.string())),
  timeout: z.optional(z.number()),
  limits: z.optional(z.object({ fuel: z.optional(z.number()), memoryMb: z.optional(z.number()) })),
  onFailure: z.optional(z.string()),
});

/** What a key has signed: a module, and what its manifest says of it. */
export type Release = z.output<typeof Said> & { signer: string };

/** `undefined` for a module whose signature or manifest is missing or doesn't hold. Builds and runs nothing. */
export async function releaseOf(module: HookModule): Promise<Release | undefined> {
  if (!module.files.every((file) => file.endsWith(".wasm")) || module.files.length === 0) return undefined;
  const binary = await module.bytes();
  return attempt(() => {
    const signer = verifiedSigner(binary);
    const [manifest] = customSections(binary, MANIFEST_SECTION);
    return signer ? { ...Said.parse(JSON.parse(new TextDecoder().decode(manifest))), signer } : undefined;
  });
}

export function isAtLeast(version: string, other: string): boolean {
  return version === other || attempt(() => semverAtLeast(version, other)) === true;
}
