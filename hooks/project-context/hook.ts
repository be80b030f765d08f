import { context, defineHook, files, git, HostError } from "barbless/guest";
import { count, flag, list, settingsOf, text } from "../shared/config.js";
import { brief } from "../shared/objections.js";
import { makeTargets, packageManager, packageScripts, smallText } from "../shared/project-files.js";

const FIELDS = {
  git: flag(true),
  commands: flag(true),
  files: list("docs/STATUS.md", [], (path) => !/^[/~]|(?:^|\/)\.\.(?:\/|$)|\*/.test(path)),
  text: text("Deploys are frozen this week."),
  maxChanges: count(20, 200),
  maxFileLength: count(4000, 100_000),
};

const MAX_NAMES = 30;

export default defineHook({
  sessionStart({ session, config }) {
    const settings = settingsOf(FIELDS, config);
    const parts = [settings.text];
    if (session.workspace !== undefined) {
      if (settings.git) parts.push(repository(settings.maxChanges));
      if (settings.commands) parts.push(commands());
      parts.push(...settings.files.map((path) => excerpt(path, settings.maxFileLength)));
    }
    const whole = parts.filter(Boolean).join("\n\n");
    if (whole) return context(whole);
  },
});

function repository(maxChanges: number): string | undefined {
  if (git.root() === undefined) return undefined;
  const branch = git.branch();
  return `${branch ? `Git branch: ${brief(branch)}` : "Git: no branch is checked out"}\n${changes(maxChanges)}`;
}

function changes(most: number): string {
  try {
    const all = git.status();
    if (all.length === 0) return "No uncommitted changes.";
    const lines = all.slice(0, most).map(({ code, path }) => `${code} ${brief(path, 200)}`);
    if (all.length > most) lines.push(`and ${all.length - most} more`);
    return `Uncommitted changes (${all.length}):\n${lines.join("\n")}`;
  } catch (error) {
    if (error instanceof HostError && error.kind === "limit") return "Too many uncommitted changes to list.";
    throw error;
  }
}

/** Names only, and only those that look like names: the repository may be a stranger's. */
function commands(): string {
  const scripts = Object.keys(packageScripts()).filter((name) => /^[\w:.-]{1,40}$/.test(name));
  const line = (label: string, names: string[]): string[] =>
    names.length === 0
      ? []
      : [`${label}: ${names.slice(0, MAX_NAMES).join(", ")}${names.length > MAX_NAMES ? ", …" : ""}`];
  return [...line(`Scripts (${packageManager()} run NAME)`, scripts), ...line("Make targets", makeTargets())].join(
    "\n",
  );
}

function excerpt(path: string, length: number): string | undefined {
  const size = files.info(path)?.size;
  if (!size) return undefined;
  const whole = smallText(path).trim();
  if (!whole) return `The project's ${path} is not shown here. Read it if you need it.`;
  return `From the project's ${path}:\n${whole.slice(0, length)}${whole.length > length ? "\n(The file goes on.)" : ""}`;
}
