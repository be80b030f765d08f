import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { InputError } from "../../system/errors.js";
import { MAX_FRONTMATTER_BYTES } from "../limits.js";
import { requireUtf8 } from "./config-file.js";

const TOP_LEVEL_HOOKS = /^["']?(hooks["']?[ \t]*:|([Hh]ooks?|HOOKS)["']?[ \t]*:[ \t]*$)/m;
/** In a mapping that is indented as a whole, or written in braces. */
const OTHER_HOOKS = /^\s*\{.*\bhooks["']?\s*:|^\n*( +)(?=\S)(.*\n\1)?["']?hooks["']?[ \t]*:/s;

/**
 * The YAML between a Markdown file's `---` lines, if it has a `hooks` key, with its lines numbered as the file's are.
 * The document below it may be of any size.
 */
export function readFrontmatter(file: string): string | undefined {
  if (!statSync(file).isFile()) throw new InputError("It is not a regular file. Put a file in its place.");
  const start = readStart(file);
  const head = requireUtf8(new TextDecoder().decode(start));
  const opening = /^\s*---[ \t]*(?=[\r\n])/.exec(head)?.[0];
  if (opening === undefined) return undefined;

  const rest = head.slice(opening.length);
  const end = rest.search(/^(---|\.\.\.)[ \t]*$/m);
  if (end < 0 && start.length === MAX_FRONTMATTER_BYTES) {
    throw new InputError(`Its frontmatter doesn't end within ${MAX_FRONTMATTER_BYTES / 1024} KiB. Shorten it.`);
  }
  const body = end < 0 ? rest : rest.slice(0, end);
  if (!/hook/i.test(body)) return undefined;
  const yaml = (opening.replace(/[^\r\n]/g, "") + body).replace(/\r\n?/g, "\n");
  const isTopLevel = TOP_LEVEL_HOOKS.test(yaml);
  if (!isTopLevel && !OTHER_HOOKS.test(yaml)) return undefined;
  if (end < 0) throw new InputError("Its frontmatter never ends. Close it with ---.");
  return isTopLevel && !/^\s*\{/.test(yaml) ? withoutProse(yaml) : yaml;
}

/** Agents accept prose that is not YAML, such as `description: Use when: asked`. Keys that hooks don't use go blank. */
function withoutProse(yaml: string): string {
  const isNeeded = (entry: string): boolean => /^["']?(name|hooks?)["']?[ \t]*:|[:-] +&\w/i.test(entry);
  const entries = yaml.split(/^(?=[^\s#\]}-])/m);
  return entries.map((entry) => (isNeeded(entry) ? entry : entry.replace(/.+/g, ""))).join("");
}

function readStart(file: string): Buffer {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.allocUnsafe(MAX_FRONTMATTER_BYTES);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}
