import * as z from "zod/mini";
import { plainLine } from "../../system/plain-text.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Problem, Restrictions } from "../hook.js";
import { MAX_KEYS } from "../limits.js";
import { nearest } from "../nearest.js";

export const SIGNER: RegExp = /^ed25519:[\w-]{43}$/;

export const RESTRICTION_KEYS: readonly (keyof Restrictions)[] = [
  "allowedSigners",
  "allowedGrants",
  "allowClassicHooks",
];

/** What an organisation allows its users' and projects' hooks. A key that is faulty or misspelled allows nothing. */
export function readRestrictions({ data, file }: ConfigFile, problems: Problem[]): Restrictions | undefined {
  const read = <T>(key: keyof Restrictions, schema: z.ZodMiniType<T>, strictest: T, form: string): T | undefined => {
    const written = Object.keys(data).slice(0, MAX_KEYS);
    const place = key in data ? key : written.find((each) => nearest(each, RESTRICTION_KEYS) === key);
    if (place === undefined) return undefined;
    const result = schema.safeParse(data[key]);
    if (result.success) return result.data;
    const cure = place === key ? `It must be ${form}.` : `Write "${key}".`;
    problems.push({ file, place: plainLine(place, 60), message: `${cure} Until then it allows nothing.` });
    return strictest;
  };
  const [flag, list] = [z.boolean(), z.union([z.boolean(), z.array(z.string())])];
  const lists = { read: list, write: list, env: list, net: list, exec: list };
  const grants = z.partial(z.strictObject({ ...lists, git: flag, transcript: flag, allow: flag, rewrite: flag }));
  const signers = z.array(z.string().check(z.regex(SIGNER)));

  const allowedSigners = read("allowedSigners", signers, [], 'a list of keys, such as ["ed25519:…"]');
  const allowedGrants = read("allowedGrants", grants, {}, 'an object of grants, such as {"read": true, "git": true}');
  const allowClassicHooks =
    read("allowClassicHooks", flag, false, "true or false") ?? !(allowedSigners ?? allowedGrants);
  return allowedSigners || allowedGrants || !allowClassicHooks
    ? { allowedSigners, allowedGrants, allowClassicHooks }
    : undefined;
}
