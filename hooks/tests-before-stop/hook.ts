import { defineHook, deny, files, message, type Session, state, type Tool } from "barbless/guest";
import { isInside } from "../../patterns/paths.js";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand } from "../shared/commands.js";
import { count, flag, list, settingsOf, text } from "../shared/config.js";
import { fileUses } from "../shared/file-uses.js";
import { globThatFits, isGlob } from "../shared/globs.js";
import { Places } from "../shared/places.js";
import { makeTargets, packageManager, packageScripts, smallText } from "../shared/project-files.js";
import { isPlainCommand, outputOf, run } from "../shared/run.js";

const FIELDS = {
  command: text("npm run check", isPlainCommand),
  ignorePaths: list("docs/", ["*.md"], isGlob),
  always: flag(false),
  maxAttempts: count(3, 7),
};

/** For each session with untested changes, how often it has been sent back. */
type Untested = Record<string, number>;
const KEY = "untested";
const MAX_SESSIONS = 200;

export default defineHook({
  postToolUse({ tool, session, config }) {
    const { ignorePaths } = settingsOf(FIELDS, config);
    if (attemptsOf(session) === undefined && changesProject(tool, session, ignorePaths)) record(session, 0);
  },

  stop({ session, config, alreadyContinued }) {
    const { command: chosen, always, maxAttempts } = settingsOf(FIELDS, config);
    const earlier = attemptsOf(session);
    if (session.workspace === undefined || (earlier === undefined && !always)) return;
    const command = chosen ?? usualCommand();
    // First, so that tests that can't start or never end are not tried again at each stop.
    record(session, undefined);
    if (!command) return message('tests-before-stop found no tests to run. Set "command" in its config.');

    const result = run(command);
    if (result.exitCode === 0) return;
    const attempts = alreadyContinued ? (earlier ?? 0) : 0;
    if (attempts >= maxAttempts) return message(`The agent has stopped, but \`${command}\` still fails.`);
    record(session, attempts + 1);
    return deny(
      `\`${command}\` fails with exit code ${result.exitCode}. Fix that before you stop, or say why you can't.\n\n${outputOf(result, 4000)}`,
    );
  },
});

function changesProject(tool: Tool, session: Session, ignorePaths: string[]): boolean {
  const places = new Places(session, new Allowance());
  const counts = (path: string | undefined): boolean =>
    path !== undefined && isInside(places.root, path) && !globThatFits(ignorePaths, path, places.root);
  if (tool.kind === "edit") return tool.changes.some(({ path, movedTo }) => counts(path) || counts(movedTo));
  if (tool.kind !== "shell") return false;
  let changes = false;
  const problem = forEachCommand(tool.command, places.allowance, (command) => {
    changes ||= fileUses(command).some(
      ({ path, use }) => use !== "read" && counts(places.resolve(path, command.directory)),
    );
  });
  return changes || problem !== undefined;
}

/** Each is a grant in the manifest. */
function usualCommand(): string | undefined {
  const { test } = packageScripts();
  if (typeof test === "string" && !test.includes("no test specified")) return `${packageManager()} run test`;
  if (files.exists("Cargo.toml")) return "cargo test";
  if (files.exists("go.mod")) return "go test ./...";
  if (files.exists("pytest.ini") || files.exists("conftest.py") || smallText("pyproject.toml").includes("pytest"))
    return "pytest -q";
  return makeTargets().includes("test") ? "make test" : undefined;
}

function keyOf({ id, workspace }: Session): string {
  return `${id} in ${workspace}`;
}

function attemptsOf(session: Session): number | undefined {
  return state.get<Untested>(KEY)?.[keyOf(session)];
}

/** A session that never stops cleanly leaves its entry, so only the latest are kept. */
function record(session: Session, attempts: number | undefined): void {
  state.update<Untested>(KEY, (untested = {}) => {
    const others = Object.entries(untested).filter(([key]) => key !== keyOf(session));
    return {
      ...Object.fromEntries(others.slice(-MAX_SESSIONS)),
      ...(attempts !== undefined && { [keyOf(session)]: attempts }),
    };
  });
}
