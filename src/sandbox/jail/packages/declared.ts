// The packages that uv or npx would download for a hook. Only names and versions count: never a path or an address.

import { parse } from "smol-toml";
import * as z from "zod/mini";
import { attempt } from "../../../system/errors.js";

/** Packages that are installed together. */
export interface Request {
  manager: "uv" | "npx";
  packages: string[];
  /** The versions of Python that will do. */
  python?: string;
}

const MAX_REQUESTS = 20;
const MAX_PACKAGES = 50;
const VALID = {
  uv: /^(?!.*\.(?:whl|zip|gz)\b)[a-z\d][\w.-]{0,99}(?:\[[\w.,\s-]{1,99}\])?(?:\s?[(<>=!~][\w\s.,<>=!~*()+]{0,99})?(?:;[\w\s.'"<>=!~()-]{1,199})?$/i,
  npx: /^(?!.*\.(?:t?gz|tar)$)(?:@[a-z\d][\w.-]{0,99}\/)?[a-z\d][\w.-]{0,99}(?:@[\w^~<>=*][\w.^~<>=*-]{0,49})?$/,
};
const Metadata = z.object({
  dependencies: z.optional(z.array(z.string())),
  "requires-python": z.optional(z.string().check(z.regex(/^[\d\s.,<>=!~*]{1,50}$/))),
});

export function declaredIn(commands: string[][], scripts: string[]): Request[] {
  const runs = commands.filter(([program, verb]) => program === "uv" && verb !== "tool");
  const extras = runs.flatMap((words) => valuesOf(words, "--with"));
  const inline = runs.length > 0 ? scripts.flatMap((text) => metadataOf(text) ?? []) : [];
  const all: Request[] = [
    ...inline.map((each) => ({ ...each, packages: [...each.packages, ...extras] })),
    { manager: "uv", packages: inline.length > 0 ? [] : extras },
    ...commands.flatMap((words) => toolOf(words) ?? []),
  ];
  const valid = all
    .map((each) => ({ ...each, packages: each.packages.filter((name) => VALID[each.manager].test(name)) }))
    .filter(({ packages }) => packages.length > 0 && packages.length <= MAX_PACKAGES);
  return distinct(valid).slice(0, MAX_REQUESTS);
}

export function keyOf({ manager, packages, python }: Request): string {
  return JSON.stringify([manager, packages, python]);
}

export function distinct(requests: Request[]): Request[] {
  return [...new Map(requests.map((request) => [keyOf(request), request])).values()];
}

/** A script's inline metadata, as PEP 723 defines it. */
function metadataOf(script: string): Request | undefined {
  const lines = script.split(/\r?\n/);
  const start = lines.indexOf("# /// script");
  const block = start < 0 ? [] : lines.slice(start + 1, lines.indexOf("# ///", start));
  const read = attempt(() => Metadata.parse(parse(block.map((line) => line.slice(2)).join("\n"))));
  return read?.dependencies && { manager: "uv", packages: read.dependencies, python: read["requires-python"] };
}

function toolOf([program, ...args]: string[]): Request | undefined {
  const line = `${program} ${args[0]} ${args[1]} `;
  const rest = args.slice(line.startsWith("uv tool run ") ? 2 : line.startsWith("npm exec ") ? 1 : 0);
  const isUv = program === "uvx" || line.startsWith("uv tool run ");
  if (!isUv && program !== "npx" && !line.startsWith("npm exec ")) return undefined;
  const takesValue = /^(?:-p|-c|--(?:package|from|with|python|prefix))$/;
  const at = rest.findIndex((word, index) => !word.startsWith("-") && !takesValue.test(rest[index - 1] ?? ""));
  const options = at < 0 ? rest : rest.slice(0, at);
  if (options.some((option) => /^--(?:no|no-install|offline)$/.test(option))) return undefined;
  const named = isUv ? valuesOf(options, "--from") : [...valuesOf(options, "--package"), ...valuesOf(options, "-p")];
  const packages = named.length > 0 || at < 0 ? named : rest.slice(at, at + 1);
  if (!isUv) return { manager: "npx", packages };
  const pinned = packages.map((name) => name.replace(/@latest$/, "").replace(/@(?=\d)/, "=="));
  return { manager: "uv", packages: [...pinned, ...valuesOf(options, "--with")] };
}

function valuesOf(words: string[], option: string): string[] {
  return words.flatMap((word, index) =>
    words[index - 1] === option ? word : word.startsWith(`${option}=`) ? word.slice(option.length + 1) : [],
  );
}
