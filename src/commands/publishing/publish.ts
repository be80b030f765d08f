import { existsSync } from "node:fs";
import { InputError } from "../../system/errors.js";
import { saveFile } from "../../system/save-file.js";
import { type Environment, userFolders } from "../../system/user-folders.js";
import { signHook } from "../../trust/signed/signature.js";
import { checkCases } from "./check-cases.js";
import { identityRows, table } from "./describe.js";
import { type Inspection, inspect } from "./inspect.js";
import { defaultKeyFile, readKey } from "./keys.js";
import { declaredManifest, withManifest } from "./manifest.js";
import { push } from "./oci/artifact.js";
import { formatReference, parseReference, type Reference } from "./oci/reference.js";
import { hookFileAt, readLocalHook } from "./sources/local.js";

export interface PublishOptions {
  sign?: boolean;
  key?: string;
  /** A file to write, for npm or a web server. */
  output?: string;
}

interface Published extends Pick<Inspection, "sha256" | "size" | "signer"> {
  name: string;
  version: string;
  references: string[];
  /** Of the registry's image manifest. */
  digest?: string;
  file?: string;
  /** How many passed, which is all. */
  cases: number;
}

/** Runs a hook's cases, signs it if asked, and pushes it or writes it. `args` is `[hook] [reference]`. */
export async function publish(args: readonly string[], options: PublishOptions, env: Environment): Promise<Published> {
  const { path, reference } = readArguments(args, options);
  const key = (options.sign || options.key) && readKey(options.key ?? defaultKeyFile(userFolders(env)));

  let binary = await readLocalHook(path, env);
  const cases = await checkCases(hookFileAt(path), env);
  // A guest in another language gets its manifest here, from the file beside it.
  if (!inspect(binary, path).manifest) binary = withManifest(binary, declaredManifest(path));
  if (key) binary = signHook(binary, key);
  const inspection = inspect(binary, path);
  const { name = "", version = "" } = inspection.manifest ?? {};

  const tags = reference?.tag ? [reference.tag] : defaultTags(version);
  const digest = reference && (await push(reference, tags, binary, inspection, env));
  if (options.output) saveFile(options.output, binary);
  const references = reference ? tags.map((tag) => formatReference({ ...reference, tag })) : [];
  const { sha256, size, signer } = inspection;
  return { name, version, references, digest, file: options.output, cases, sha256, size, signer };
}

export function describePublished({ name, version, references, digest, file, cases, ...identity }: Published): string {
  return table(`Published ${name} ${version}`, [
    ["Cases", [cases > 0 ? `${cases} passed` : "none were found"]],
    ["As", references],
    ["Digest", digest ? [digest] : []],
    ["File", file ? [file] : []],
    ...identityRows(identity),
  ]);
}

function readArguments(args: readonly string[], { output }: PublishOptions): { path: string; reference?: Reference } {
  const [first = ".", second] = args;
  const reference = second === undefined && existsSync(first) ? undefined : parseReference(second ?? first);
  if (reference && !reference.digest) return { path: second === undefined ? "." : first, reference };
  if (output && second === undefined && !reference) return { path: first };
  throw new InputError(
    "Say where to publish: a registry, a lower-case name and perhaps a tag, such as ghcr.io/team/guard:1.0.0; or --output FILE.",
  );
}

/** The version, spelled as a tag can be, and `latest` unless it is a pre-release. */
function defaultTags(version: string): string[] {
  return [version.replaceAll("+", "_"), ...(/^[\d.]+-/.test(version) ? [] : ["latest"])];
}
