import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isInside } from "../../../../patterns/paths.js";
import { type GitQuestion, isCopy } from "../../../event/git-question.js";
import { refusal } from "../../../event/grants.js";
import type { ProgramResult } from "../../../system/child-process.js";
import { destinationOf } from "../../../system/destination.js";
import { checkoutOf } from "../../../system/git-folders.js";
import { plainLine } from "../../../system/plain-text.js";
import { SecretFinder } from "../../../system/secret-finder.js";
import { MIB } from "../../../system/units.js";
import { HostError } from "../../host-error.js";
import type { CapabilityScope } from "../scope.js";
import { filtersOff, NO_PROGRAMS, runGit, SUBMODULES_SHALLOW } from "./inert-git.js";
import { expectOwnIndex, expectOwnRepository } from "./own-repository.js";
import { type GitPlace, placeOf } from "./place.js";

type Ask = (args: string[]) => Promise<ProgramResult>;

const MAX_INDEX_BYTES = 256 * MIB;
const ADDED: Record<string, string[]> = {
  diff: NO_PROGRAMS,
  log: NO_PROGRAMS,
  show: NO_PROGRAMS,
  status: [SUBMODULES_SHALLOW],
};
/** These compare the working tree with the index, for which git would run filters. */
const READS_TREE = /^(status|diff|ls-files)$/;
/** A password or a token in a URL. `git@` in that of ssh is neither. */
const CREDENTIALS = /(?<=:\/\/)(?!git@)[^/\s]*@|\?\S+/g;

/** What the user's git prints for a question that a hook asks in `folder`. The output is in Latin-1, as bytes. */
export async function answerQuestion(
  question: GitQuestion,
  folder: string,
  scope: CapabilityScope,
): Promise<ProgramResult> {
  expectGranted(question, scope);
  const { command, args, folders } = question;
  const cwd = folders.reduce(
    (from, to) => destinationOf(resolve(from, to)),
    destinationOf(resolve(scope.project ?? "/", folder)),
  );
  const place = placeOf(cwd, scope);
  const { root } = place;
  if (!existsSync(cwd)) {
    if (folders.length === 0) throw new HostError("failed", `The folder ${plainLine(folder, 160)} does not exist.`);
    const stderr = Buffer.from(`fatal: cannot change to '${folders.at(-1)}': No such file or directory\n`);
    return { ending: "exited", exitCode: 128, stdout: "", stderr: stderr.toString("latin1"), cut: false };
  }
  expectInside(question, place);
  if (root) await expectOwnRepository(root, scope);
  if (root && READS_TREE.test(command)) await expectOwnIndex(root, scope);

  const findsTree = command === "rev-parse" && question.operands.length + question.paths.length === 0;
  const filters = root && READS_TREE.test(command) ? await filtersOff(root, scope) : [];
  const result = await withIndexFor(command, root, async (env) => {
    const ask: Ask = (words) => runGit([...filters, ...words], { cwd, root, env, findsTree }, scope);
    if (command === "diff" || command === "show") await expectOnlyCommits(question, ask);
    const shown = await filesShown(question, relative(root ?? cwd, cwd), ask);
    await expectNoSecret(command, shown ?? [], place, scope);
    // What looks like a copy may be a range, such as `HEAD:a..HEAD`, or a submodule's commit.
    const noPatch = question.operands.some(isCopy) ? ["--no-patch"] : [];
    const answer = await ask([command, ...(ADDED[command] ?? []), ...noPatch, ...args]);
    // As a rule it has failed again, and says why in its own words.
    if (shown || answer.stdout === "") return answer;
    throw new HostError(
      "refused",
      `Git could not list the files that its git ${command} would show. Check the repository.`,
    );
  });

  const wouldEnter = /^(status|diff)$/.test(command) && !args.some((arg) => /^--(cached|staged|ignore-sub)/.test(arg));
  if (root && wouldEnter && existsSync(join(root, ".gitmodules"))) {
    scope.warn(`Its git ${command} leaves out uncommitted changes in submodules. An "exec" grant would show them.`);
  }
  const stdout = /^(remote|config)$/.test(command) ? result.stdout.replace(CREDENTIALS, "") : result.stdout;
  if (stdout !== result.stdout)
    scope.warn('It got a remote\'s URL without its credentials. An "exec" grant would show them.');
  return { ...result, stdout };
}

function expectGranted({ command, shows }: GitQuestion, { policy: { grants } }: CapabilityScope): void {
  const needsRead = shows !== "names" && !grants.read.includes("**");
  if (grants.git && !needsRead) return;
  throw new HostError("refused", refusal(`ask git ${command}`, { git: true, ...(needsRead && { read: ["**"] }) }));
}

/** Given two paths outside the repository, `git diff` compares the files. Other commands tell whether one exists. */
function expectInside({ args, operands, paths }: GitQuestion, { cwd, root = cwd }: GitPlace): void {
  const gitPaths = args.filter((_, index) => args[index - 1] === "--git-path");
  const outside = [...operands, ...paths, ...gitPaths].find((word) => {
    const path = resolve(cwd, word);
    const real = path === root ? root : join(destinationOf(dirname(path)), path.slice(dirname(path).length));
    const isSpeltInside = isAbsolute(word) ? passes(path, root) : !/^\.\.(\/|$)/.test(join(relative(root, cwd), word));
    // The system follows a link before it goes up, and `resolve` doesn't.
    return !isSpeltInside || !isInside(root, real) || /(^|\/)(?!\.\.?\/)[^/]+\/\.\.(\/|$)/.test(word);
  });
  if (outside === undefined) return;
  throw new HostError(
    "refused",
    `It may not ask git about ${plainLine(outside, 160)}, outside the repository. No grant allows that.`,
  );
}

/** To git, a path that leaves the repository and comes back, or enters it below its top, is outside. */
function passes(path: string, root: string): boolean {
  return destinationOf(path) === root || (path !== dirname(path) && passes(dirname(path), root));
}

/** A blob or a tree that is named by its id or by a tag has no path by which to know a secret. */
async function expectOnlyCommits({ command, operands, paths }: GitQuestion, ask: Ask): Promise<void> {
  // Of a copy, only the commit. In `:0:a` and `:a` there is none.
  const names = operands
    .map((operand) => (isCopy(operand) ? (operand.split(":")[0] as string) : operand))
    .filter(Boolean);
  if (names.length + paths.length === 0) return;
  // One at a time: after a word that it doesn't know, `rev-parse` takes the rest for paths, where others may not.
  const found: ProgramResult[] = [];
  for (const name of names.length > 0 ? names : ["--"]) {
    found.push(await ask(["rev-parse", "--git-dir", "--revs-only", name]));
  }
  const commits = found
    .flatMap(({ stdout }) => stdout.split("\n"))
    .flatMap((line) => /^\^?([\da-f]{40,64})$/.exec(line)?.[1]?.concat("^{commit}") ?? []);
  // Outside a repository, `git diff` compares any two files.
  const isSound =
    (found.every(succeeded) || command === "show" || operands.length + paths.length < 2) &&
    (commits.length === 0 || succeeded(await ask(["rev-parse", ...commits])));
  if (!isSound)
    throw new HostError(
      "refused",
      `It may give git ${command} only commits, and paths in a repository. An "exec" grant allows more.`,
    );
}

async function expectNoSecret(
  command: string,
  names: string[],
  { cwd, root = cwd, bounds }: GitPlace,
  scope: CapabilityScope,
): Promise<void> {
  const secrets = new SecretFinder(bounds, { onStep: () => scope.signal.throwIfAborted(), sparesPackages: true });
  for (const name of names) {
    const path = resolve(root, name);
    // A submodule's patch shows whatever its HEAD leads to.
    if (command === "diff" && isInside(root, path) && existsSync(join(path, ".git")))
      await expectOwnRepository(path, scope);
    if (isInside(bounds, path) && !(await secrets.isSecret(relative(bounds, path)))) continue;
    const why = isInside(bounds, path) ? "may hold secrets" : "is outside the workspace";
    throw new HostError(
      "refused",
      `Its git ${command} would show ${plainLine(name, 160)}, which ${why}. Leave that file out, or give it an "exec" grant.`,
    );
  }
}

/** From the root: the files whose content, or whose hash, the answer holds. `undefined` if git can't list them. */
async function filesShown(
  { command, args, operands, paths, shows }: GitQuestion,
  prefix: string,
  ask: Ask,
): Promise<string[] | undefined> {
  const hasHashes = command === "status" && args.some((arg) => /^--porcelain=v?2$/.test(arg));
  if (shows !== "content" && !hasHashes) return [];
  const copy = operands.find(isCopy)?.replace(/^(:[0-3]:|[^:]*:)/, "");
  if (copy !== undefined) return [/^\.\.?\//.test(copy) ? join(prefix, copy) : copy];

  const choice = args.filter((arg) => /^--(cached|staged|merge-base)$/.test(arg));
  const listing = ["--name-only", "-z", "--no-renames", "--no-relative", ...NO_PROGRAMS];
  const limits = [...operands, ...(args.includes("--") ? ["--", ...paths] : [])];
  // `show` would print a tag's message among the names. `-m` could mean a new merge, with the repository's drivers.
  const asLog = ["log", "--no-walk", "--no-follow", "--format=", "--diff-merges=separate"];
  const lists = hasHashes
    ? [
        ["diff", ...listing],
        ["diff", "--cached", ...listing],
      ]
    : [[...(command === "show" ? asLog : [command, ...choice]), ...listing, ...limits]];
  const names: string[] = [];
  for (const list of lists) {
    const listed = await ask(list);
    if (!succeeded(listed)) return undefined;
    names.push(...Buffer.from(listed.stdout, "latin1").toString().split("\0").filter(Boolean));
  }
  return names;
}

/** `git diff` refreshes the index whatever it is told, which could get in the way of the agent's own git. */
async function withIndexFor<Result>(
  command: string,
  root: string | undefined,
  work: (env: Record<string, string>) => Promise<Result>,
): Promise<Result> {
  const own = root && command === "diff" && checkoutOf(join(root, ".git"))?.own;
  const stats = own ? await stat(join(own, "index")).catch(() => undefined) : undefined;
  if (!own || !stats?.isFile()) return work({});
  if (stats.size > MAX_INDEX_BYTES)
    throw new HostError("limit", `Git's index is over ${MAX_INDEX_BYTES / MIB} MiB. Give the hook an "exec" grant.`);
  const folder = await mkdtemp(join(tmpdir(), "barbless-index-"));
  try {
    const copy = join(folder, "index");
    await copyFile(join(own, "index"), copy);
    // Git looks into each file that is no older than the index.
    await utimes(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function succeeded(result: ProgramResult): boolean {
  return result.ending === "exited" && result.exitCode === 0;
}
