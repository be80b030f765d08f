import { resolve } from "node:path";
import type { FileChange } from "../../event/event.js";
import { BLANK, trimmed } from "./paths.js";

const HEADER = /^\*\*\* (Add File|Delete File|Update File|Move to): (.*)$/s;

interface Section {
  kind: FileChange["kind"];
  path: string;
  movedTo?: string;
  /** Each is a run of changed lines with no context line in it. */
  runs: { removed: string[]; added: string[] }[];
}

/**
 * The changes in a patch of Codex's `apply_patch`. It takes in more than Codex does, and never less: an indented
 * header may be a header or a context line, so it counts as a change to that file and the lines after it count for
 * both files.
 */
export function readPatch(text: string, cwd: string): FileChange[] {
  const sections: Section[] = [];
  let current: Section | undefined;
  let interrupted: Section | undefined;
  let run: Section["runs"][number] | undefined;
  for (const line of text.split(/\r?\n/)) {
    const sign = line[0];
    if (current && (sign === "+" || sign === "-")) {
      if (!run) {
        run = { removed: [], added: [] };
        current.runs.push(run);
        interrupted?.runs.push(run);
      }
      (sign === "+" ? run.added : run.removed).push(line.slice(1));
      continue;
    }
    run = undefined;
    const [, verb, name = ""] = (line.includes("***") && HEADER.exec(trimmed(line, BLANK))) || [];
    if (!verb) continue;
    const path = resolve(cwd, name);
    if (verb !== "Move to") {
      interrupted = sign === "*" ? undefined : (interrupted ?? (current?.kind === "create" ? undefined : current));
      current = { kind: verb === "Add File" ? "create" : verb === "Delete File" ? "delete" : "update", path, runs: [] };
      sections.push(current);
    } else if (current && !current.movedTo) {
      current.kind = "move";
      current.movedTo = path;
    }
  }
  return sections.flatMap(changesOf);
}

function changesOf({ kind, path, movedTo, runs }: Section): FileChange[] {
  const removed = runs.flatMap((run) => run.removed);
  const added = runs.flatMap((run) => run.added);
  if (kind === "create") return [{ kind, path, newText: added.map((line) => `${line}\n`).join("") }];
  const change = (lines: Section["runs"][number]): FileChange => ({
    kind,
    path,
    ...(lines.removed.length > 0 && { oldText: lines.removed.join("\n") }),
    newText: lines.added.join("\n"),
    ...(movedTo && { movedTo }),
  });
  return kind === "update" && runs.length > 0 ? runs.map(change) : [change({ removed, added })];
}

/** The patch that makes these changes, for a Codex hook under another agent. */
export function writePatch(changes: readonly FileChange[]): string {
  const lines = changes.map(({ kind, path, oldText, newText, movedTo }, index) => {
    const body = signed("-", oldText) + signed("+", newText);
    if (kind === "create") return header("Add File", path) + body;
    if (kind === "delete") return header("Delete File", path);
    const previous = changes[index - 1];
    const continues = kind === "update" && previous?.kind === kind && previous.path === path;
    const head = continues ? "" : header("Update File", path) + (movedTo ? header("Move to", movedTo) : "");
    return body ? `${head}@@\n${body}` : head;
  });
  return `*** Begin Patch\n${lines.join("")}*** End Patch\n`;
}

function header(verb: string, path: string): string {
  return `*** ${verb}: ${path.replaceAll("\n", "\\n")}\n`;
}

function signed(sign: string, text: string = ""): string {
  return text ? `${sign}${text.replace(/\n$/, "").replaceAll("\n", `\n${sign}`)}\n` : "";
}

const CALL = /^\s*(?:cd +(?:([\w@%+=:,./-]+)|'([^']*)'|"([^"$`\\]*)") *&& *)?apply_?patch\b[ \t]*/;
const HERE_DOCUMENT = /^<<[ \t]*(['"]?)(\w+)\1[ \t]*\n/;

/**
 * The changes of a command line that calls `apply_patch` and does nothing else. A line that might run anything more
 * is not read here, so that it stays a command for the guards of the shell.
 */
export function readShellPatch(command: string, cwd: string): FileChange[] | undefined {
  const call = CALL.exec(command);
  if (!call) return undefined;
  const text = soleArgument(command.slice(call[0].length).trimEnd());
  const changes = text ? readPatch(text, resolve(cwd, call[1] ?? call[2] ?? call[3] ?? "")) : [];
  return changes.length > 0 ? changes : undefined;
}

function soleArgument(rest: string): string | undefined {
  const opening = HERE_DOCUMENT.exec(rest);
  if (!opening) return /^'([^']*)'$/.exec(rest)?.[1] ?? /^"([^"$`\\]*)"$/.exec(rest)?.[1];
  const [head, quote, delimiter] = opening;
  const lines = rest.slice(head.length).split("\n");
  if (lines.indexOf(delimiter as string) !== lines.length - 1) return undefined;
  const text = lines.slice(0, -1).join("\n");
  // Without quotes the shell runs substitutions in the text, and joins lines, which can end it early.
  return quote || !/`|\$[([{]|\\\n/.test(text) ? text : undefined;
}
