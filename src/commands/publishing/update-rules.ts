import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { readyMadeName } from "../../system/ready-made.js";
import type { Entry } from "./entries/entries.js";
import { isStored } from "./entries/stored-modules.js";
import { type HookSource, parseSource, publisherOf } from "./sources/source.js";

interface Candidate {
  name: string;
  source: HookSource;
  signer: string | null;
}

/**
 * Refuses a hook that may not take the place of `entries`. `--yes` lifts none of this: the user names the new key with
 * `--signer`, or accepts the new publisher with `--replace`.
 */
export function checkUpdate(
  entries: readonly Entry[],
  { name, source, signer }: Candidate,
  accepted: { signer?: string; replace?: boolean },
): void {
  const signed = signer ? `is signed by ${signer}` : "is not signed";
  if (accepted.signer !== undefined && accepted.signer !== (signer ?? "none")) {
    throw new InputError(`${name} ${signed}, but the signer must be ${accepted.signer}. Ask its publisher.`);
  }
  for (const { handler } of entries) {
    const from = readyMadeName(handler.module) ? handler.module : handler.from;
    if (!isStored(handler.module) && !readyMadeName(handler.module)) {
      throw new InputError(`The config has a hook called ${name} that was written by hand. Choose another --name.`);
    }
    if (handler.signer && handler.signer !== signer && accepted.signer === undefined) {
      throw new InputError(
        `This ${name} ${signed}, but the config pins the signer ${shown(handler.signer)}. ` +
          `Only if its author has confirmed the change, repeat with --signer ${signer ?? "none"}.`,
      );
    }
    const isVouchedFor = accepted.replace || (signer && handler.signer === signer);
    const publisher = typeof from === "string" ? publisherOf(parseSource(from)) : "a path";
    if (!isVouchedFor && publisher !== publisherOf(source)) {
      throw new InputError(
        `The config's ${name} is from ${shown(publisher)}, and this one from ${publisherOf(source)}. ` +
          "Keep both with --name, or take this one in its place with --replace.",
      );
    }
  }
}

function shown(value: unknown): string {
  return plainLine(String(value), 200);
}
