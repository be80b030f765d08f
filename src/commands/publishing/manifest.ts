import { basename, dirname, resolve } from "node:path";
import * as z from "zod/mini";
import { COMMON } from "../../agents/profiles.js";
import { isKnownEvent } from "../../config/events.js";
import { matcherFault } from "../../config/matching/matcher.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { WIT_VERSION } from "../../sandbox/load/outline.js";
import { RefusedBinary } from "../../sandbox/meter/binary.js";
import { attempt, InputError } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import { appendSection, customSections, withoutSections } from "../../trust/signed/custom-section.js";
import { MANIFEST_SECTION } from "../../trust/signed/release.js";
import { SIGNATURE_SECTION } from "../../trust/signed/signature.js";
import { checked, parseChecked } from "../parse-json.js";
import { settingsShape } from "./settings-shape.js";

const FORMAT = 1;
const MAX_MANIFEST_BYTES = 64 * 1024;

/** A name becomes part of a file's name and of a registry's path. */
export const HOOK_NAME: RegExp = /^(?=.{1,64}$)[a-z0-9]+(?:[._-][a-z0-9]+)*$/;
export const HOOK_NAME_RULE: string = "Use up to 64 lower-case letters and digits, with single dashes between them";
const EVENT_NAME = /^[A-Z][A-Za-z]{1,63}$/;

const version = z.string().check(z.regex(/^(?=.{5,64}$)\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/, "Use a version like 1.2.3"));
const list = z.optional(z.array(z.string().check(z.minLength(1), z.maxLength(500))).check(z.maxLength(100)));
const flag = z.optional(z.boolean());
const positive = z.optional(z.number().check(z.positive()));

export const grantsSchema = z.strictObject({
  ...{ read: list, write: list, env: list, net: list, exec: list },
  ...{ git: flag, transcript: flag, allow: flag, rewrite: flag },
});

const fields = {
  name: z.string().check(z.regex(HOOK_NAME, HOOK_NAME_RULE)),
  version,
  description: z._default(z.string().check(z.maxLength(1000)), ""),
  /** From an event's name, as a config spells it, to its matcher. `*` matches all. */
  events: z._default(
    z.record(
      z.string().check(z.regex(EVENT_NAME, "Use an event's name, such as PreToolUse")),
      z.string().check(z.maxLength(500)),
    ),
    {},
  ),
  grants: z._default(grantsSchema, {}),
  onFailure: z.optional(z.enum(["continue", "block"])),
  /** In seconds. */
  timeout: positive,
  limits: z.optional(z.strictObject({ fuel: positive, memoryMb: positive })),
  /** What the `config` of its entry may be. */
  settings: z.optional(settingsShape),
};

const declared = z.partial(z.strictObject(fields), { name: true, version: true });
const stored = z.object({ ...fields, wit: version });

/** What a hook says of itself. It only asks: the user grants. */
export type Manifest = z.output<typeof stored>;

/** The binary with this manifest in place of any other, and without a signature, which would no longer hold. */
export function withManifest(binary: Uint8Array, manifest: Omit<z.input<typeof stored>, "wit">): Uint8Array {
  const refuse = (fault: string): Error => new InputError(`The hook's manifest, ${fault}.`);
  const data = Buffer.from(
    JSON.stringify({ format: FORMAT, ...checked(stored, { wit: WIT_VERSION, ...manifest }, refuse) }),
  );
  if (data.length > MAX_MANIFEST_BYTES) throw refuse("as a whole: it is larger than 64 KiB. Shorten its lists");
  return appendSection(withoutSections(binary, MANIFEST_SECTION, SIGNATURE_SECTION), MANIFEST_SECTION, data);
}

/** Runs none of the binary. Throws a `RefusedBinary`. Its texts are a stranger's: show them with `plainLine`. */
export function readManifest(binary: Uint8Array): Manifest | undefined {
  const [data, second] = customSections(binary, MANIFEST_SECTION);
  if (!data) return undefined;
  const refuse = (fault: string): Error =>
    new RefusedBinary(`has a faulty manifest (${fault}). Build or fetch it again.`);
  if (second) throw refuse("there are two");
  if (data.length > MAX_MANIFEST_BYTES) throw refuse("it is larger than 64 KiB");
  const value: unknown = attempt(() => JSON.parse(new TextDecoder().decode(data)));
  if (value === undefined) throw refuse("it is not JSON");
  const { format } = checked(z.object({ format: z.int().check(z.positive()) }), value, refuse);
  if (format > FORMAT) {
    throw new RefusedBinary(
      `has a manifest of format ${format}, newer than this release's ${FORMAT}. Upgrade Barbless.`,
    );
  }
  return checked(stored, value, refuse);
}

/** `guard.ts` and `guard.wasm` have theirs in `guard.manifest.json`. */
export function manifestFileOf(source: string): string {
  return `${source.replace(/\.[^./]+$/, "")}.manifest.json`;
}

/**
 * The manifest for a source, from the file beside it. What that leaves out, or all if there is none, has a default:
 * a name after the source, and every event in `handled` (such as `PreToolUse`) with no matcher.
 */
export function declaredManifest(source: string, handled: readonly string[] = []): Manifest {
  const file = manifestFileOf(source);
  const manifest = parseChecked(declared, readText(file, MAX_CONFIG_BYTES) ?? "", file);
  const fault = faultInEvents(manifest.events);
  if (fault) throw new InputError(`${file}, events: ${fault}`);
  const hasEvents = Object.keys(manifest.events).length > 0;
  return {
    ...manifest,
    name: manifest.name ?? nameAfter(source),
    version: manifest.version ?? "0.0.0",
    events: hasEvents ? manifest.events : withoutMatchers(handled),
    wit: WIT_VERSION,
  };
}

export function withoutMatchers(events: readonly string[]): Manifest["events"] {
  return Object.fromEntries(events.map((event) => [event, "*"]));
}

/** What would keep a hook on these events from ever running. */
export function faultInEvents(events: Manifest["events"]): string | undefined {
  for (const [event, matcher] of Object.entries(events)) {
    if (!isKnownEvent(event)) return `No agent has an event called ${event}. Use a name such as PreToolUse.`;
    const fault = matcherFault(matcher, COMMON, event);
    if (fault) return `The matcher of ${event}: ${fault}`;
  }
  return undefined;
}

/** A hook's name from its file's, or from its folder's where the file is only `hook` or `index`. */
export function nameAfter(path: string): string {
  const stem = basename(path).replace(/\.[^.]+$/, "");
  const words = (/^(hook|index)$/.test(stem) ? basename(dirname(resolve(path))) : stem).toLowerCase().slice(0, 64);
  return words.match(/[a-z0-9]+/g)?.join("-") ?? "hook";
}
