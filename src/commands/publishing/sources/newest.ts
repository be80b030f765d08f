import compareVersions from "semver/functions/compare.js";
import type { Environment } from "../../../system/user-folders.js";
import { listTags } from "../oci/artifact.js";
import type { HookSource } from "./source.js";

/** As `publish` spells a version in a tag. */
const VERSION = /^\d+\.\d+\.\d+([-_].+)?$/;
const RELEASE = /^((?:0|[1-9]\d{0,14})(?:\.(?:0|[1-9]\d{0,14})){2})(_.+)?$/;

/** Where the newest release of a hook is. A source that names no version, such as a tag that moves, is followed as it is. */
export async function newestOf(source: HookSource, env: Environment): Promise<HookSource> {
  if (source.kind === "npm") return { ...source, range: undefined };
  if (source.kind !== "oci" || !VERSION.test(source.reference.tag ?? "")) return source;
  const releaseIn = (tag: string): string => RELEASE.exec(tag)?.[1] ?? "";
  const tags = (await listTags(source.reference, env)).filter(releaseIn);
  const tag = tags.sort((a, b) => compareVersions(releaseIn(a), releaseIn(b))).at(-1) ?? source.reference.tag;
  return { ...source, reference: { ...source.reference, tag } };
}
