// Everyday work that touches a guarded file, and loses nothing.
import { files, HostError, parseFlags, type ShellCommand } from "barbless/guest";
import { LOCK_FILES } from "../../patterns/guarded-files.js";
import { isInside } from "../../patterns/paths.js";
import { baseName } from "../shared/words.js";

const EXAMPLE = /[._-](?:example|sample|template|dist|defaults)$|(?:^|\/)(?:example|sample|template)\.\w+$/;
/** The manifest asks to see these, and no others. */
const VISIBLE = /\/\.env(?:\.[\w.-]+)?$/;
const MANAGERS = /^(?:npm|pnpm|yarn|bun|cargo|poetry|uv|bundle|composer|go)$/;
const LOCKING = /^(?:i|install|add|update|upgrade|up|lock|sync|generate-lockfile|build|check|fetch|mod|get|import)$/;

export interface Seeding {
  target: string;
  /** The line sees to it that a file which is there stays. */
  isCareful: boolean;
}

/** `cp .env.example .env`, and `cat .env.example > .env`. */
export function seedingBy({ program, args, redirects }: ShellCommand, line: string): Seeding | undefined {
  if (program !== "cp" && program !== "cat") return undefined;
  const flags = parseFlags(args);
  const outputs = redirects.filter(({ writes, target }) => writes && target.text !== "/dev/null");
  const [source = "", target, ...others] = [...flags.operands, ...outputs.map((each) => each.target.text)];
  const isOneCopy = outputs.length === (program === "cat" ? 1 : 0) && others.length === 0 && !flags.has("-t");
  if (!isOneCopy || !target || !EXAMPLE.test(source.slice(-100)) || /[*?[]|^\.?\/?\.envrc/.test(target))
    return undefined;
  const keeps = program === "cp" && (flags.has("-n", "--no-clobber") || flags.values("--update").includes("none"));
  return { target, isCareful: keeps || (line.length < 2000 && testsFirst(line, target)) };
}

/** `[ -f .env ] || cp …` and `if [ ! -f .env ]; then cp …`, where that is the line's only copy. */
function testsFirst(line: string, target: string): boolean {
  const test = `-[ef] ["']?${target.replace(/\W/g, "\\$&")}["']?(?: \\]\\]?)?\\s*`;
  const guarded = new RegExp(
    `(?:(?<!! (?:test |\\[ )?)${test}\\|\\||! (?:test |\\[ )?${test}(?:&&|[;\\n]\\s*then))\\s*(?:cp|cat) `,
  );
  return guarded.test(line) && line.match(/\b(?:cp|cat) /g)?.length === 1;
}

export function isKnownToBeAbsent(path: string, root: string): boolean {
  if (!VISIBLE.test(path) || !isInside(root, path) || /[$`]/.test(path)) return false;
  try {
    return !files.exists(path);
  } catch (error) {
    if (error instanceof HostError) return false;
    throw error;
  }
}

/** `chmod 600 key.pem` shows nothing, and takes nothing from the owner that a key needs. */
export function makesPrivate({ program, args: [mode = "", ...paths], redirects }: ShellCommand): boolean {
  if (program !== "chmod" || redirects.some(({ writes, target }) => writes && target.text !== "/dev/null"))
    return false;
  const isKey = (path: string): boolean =>
    /(?:^|\/)(?:\.ssh(?:\/[\w.-]*)?|\.env[\w.]*|[\w.-]+\.(?:pem|key))$/.test(path.slice(-200));
  return /^(?:0?[467]00|go-rwx)$/.test(mode) && paths.every(isKey);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILES.includes(baseName(path).toLowerCase());
}

export function writesLockFile({ program, args }: ShellCommand): boolean {
  if (!MANAGERS.test(program)) return false;
  const { operands } = parseFlags(args);
  return operands.length === 0
    ? /^(?:yarn|bundle)$/.test(program)
    : operands.slice(0, 3).some((each) => LOCKING.test(each));
}
