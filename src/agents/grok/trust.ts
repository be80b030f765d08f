// test/real-agents/grok-trust.test.ts tries the rules for repositories under Grok itself.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { parse, stringify } from "smol-toml";
import { attempt, InputError } from "../../system/errors.js";
import { checkoutOf } from "../../system/git-folders.js";
import { asObject, isObject } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import { rememberLast } from "../../system/remember-last.js";
import { saveFile } from "../../system/save-file.js";
import { MIB } from "../../system/units.js";
import type { AgentUser, TrustFile } from "../setup-rules.js";

const MAX_FILE_BYTES = 16 * MIB;

export const trustFile: TrustFile = {
  path: ({ folder }) => join(folder, "trusted_folders.toml"),
  parse(text, { home }) {
    const decisions = decisionsIn(text);
    return { folders: [...decisions.keys()], decisionOn: (project) => decide(project, decisions, home) };
  },
};

const decisionsIn = rememberLast((text: string): ReadonlyMap<string, boolean> => {
  const { folders = {} } = parse(text);
  if (!isObject(folders)) throw new InputError('Its "folders" must be a table.');
  const decisions = new Map<string, boolean>();
  for (const [path, record] of Object.entries(folders)) {
    const { trusted } = asObject(record);
    if (typeof trusted !== "boolean") throw new InputError(`Set "trusted" to true or false for ${path}.`);
    // It follows no link in a path. Two spellings of one folder must both say yes.
    const folder = path.replace(/\/+\.?(?=\/|$)/g, "");
    if (isAbsolute(folder)) decisions.set(folder, trusted && decisions.get(folder) !== false);
  }
  return decisions;
});

/** `undefined` if the file can't be read or parsed here, which doesn't show that Grok takes nothing from it. */
export function trusts(user: AgentUser, project: string): boolean | undefined {
  return attempt(() => trustFile.parse(readTrustFile(user), user).decisionOn(project) === true);
}

/** Records in Grok's own file, as its `/hooks-untrust` would, that the project is not trusted. */
export function distrust(user: AgentUser, project: string): void {
  const content = parse(readTrustFile(user));
  const repository = repositoryOf(project, user.home);
  const folders = {
    ...asObject(content.folders),
    [repository ? mainCheckoutOf(repository) : project]: { trusted: false },
  };
  saveFile(trustFile.path(user), `${stringify({ ...content, folders })}\n`);
}

function readTrustFile(user: AgentUser): string {
  return readText(trustFile.path(user), MAX_FILE_BYTES) ?? "";
}

/** The root of the repository that a project is in. One at the home folder or above it doesn't count. */
export function repositoryOf(project: string, home: string): string | undefined {
  return foldersUpFrom(project, home).find((folder) => existsSync(join(folder, ".git")));
}

/** A repository is decided on as a whole. Elsewhere the deepest folder with a decision decides, by Grok's guide. */
function decide(project: string, decisions: ReadonlyMap<string, boolean>, home: string): boolean | undefined {
  const repository = repositoryOf(project, home);
  const keys = repository ? [mainCheckoutOf(repository)] : foldersUpFrom(project, home);
  return keys.map((key) => decisions.get(key)).find((decision) => decision !== undefined);
}

function foldersUpFrom(folder: string, home: string): string[] {
  return folder === home || folder === dirname(folder) ? [] : [folder, ...foldersUpFrom(dirname(folder), home)];
}

/** A submodule and a bare repository's worktree stand for themselves. */
function mainCheckoutOf(tree: string): string {
  const { own, store = "" } = checkoutOf(join(tree, ".git")) ?? {};
  return own !== store && basename(store) === ".git" ? dirname(store) : tree;
}
