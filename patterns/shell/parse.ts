import { Effort, Unreadable } from "./effort.js";
import { inputOf, isOfInput } from "./input.js";
import { commandOf, directoryAfter, ScriptReader, topScope } from "./script-reader.js";
import type { ShellCommand, ShellLine } from "./types.js";
import { type Started, startedBy } from "./wrappers.js";

const MAX_LENGTH = 1024 * 1024;

/**
 * Every command that a line of bash may run: in lists, pipes, loops and substitutions, behind `sudo` and its kin, and
 * in the text of `bash -c` or `eval`. A substitution comes before its command, and a wrapper before what it starts.
 */
export function parseShell(line: string): ShellLine {
  return parseWith(new Effort(), line);
}

export function parseWith(effort: Effort, line: string): ShellLine {
  if (line.length > MAX_LENGTH) return { ok: false, problem: "it is too long", partial: [] };
  const search = new Search(effort);
  search.script(line, commandOf([], [], [], topScope()));
  return search.result();
}

/** The commands in what `parent` starts, for a caller that knows more of its program than `wrappers.ts` does. */
export function parseStarted(effort: Effort, started: Started, parent: ShellCommand): ShellLine {
  const search = new Search(effort);
  search.started(started, parent);
  return search.result();
}

class Search {
  readonly commands: ShellCommand[] = [];
  problem?: string;
  readonly #effort: Effort;
  /** For each command that has been looked into: itself, and all that it starts. */
  readonly #families = new Map<ShellCommand, ShellCommand[]>();

  constructor(effort: Effort) {
    this.#effort = effort;
  }

  result(): ShellLine {
    const { commands, problem } = this;
    return problem === undefined ? { ok: true, commands } : { ok: false, problem, partial: commands };
  }

  started(started: Started, parent: ShellCommand): void {
    this.#attempt(() => this.#start(started, parent));
  }

  /** Bash runs the lines before a mistake, so the commands that were read up to it count. */
  script(text: string, outer: ShellCommand): void {
    const found: ShellCommand[] = [];
    this.#attempt(() => {
      if (text.includes("\0")) throw new Unreadable("it has a zero byte in it");
      new ScriptReader(text, outer, found, this.#effort).read();
    });
    for (const command of found) {
      const start = this.commands.push(command) - 1;
      this.#attempt(() => {
        this.#connect(command, outer);
        this.#lookInto(command);
      });
      this.#families.set(command, this.commands.slice(start));
    }
  }

  #connect(command: ShellCommand, outer: ShellCommand): void {
    this.#effort.spend(1 + outer.redirects.length / 4);
    const hasOwnPipe = command.pipedFrom !== outer.pipedFrom;
    if (hasOwnPipe) {
      command.pipedFrom = command.pipedFrom.flatMap((each) => this.#families.get(each) ?? each);
      this.#effort.spend(command.pipedFrom.length);
    }
    const hasOwnInput = hasOwnPipe || command.redirects.some(isOfInput);
    const input = hasOwnInput ? inputOf(command, this.#effort) : outer.input;
    if (input !== undefined) command.input = input;
    if (outer.redirects.length > 0) command.redirects = [...outer.redirects, ...command.redirects];
  }

  #lookInto(command: ShellCommand): void {
    for (const started of startedBy(command, this.#effort)) this.#effort.deeper(() => this.#start(started, command));
  }

  #start(started: Started, parent: ShellCommand): void {
    const scope = {
      via: [...parent.via, parent.program],
      pipedFrom: parent.pipedFrom,
      directory: started.directory ? directoryAfter(parent.directory, started.directory) : parent.directory,
    };
    if ("script" in started) {
      // A shell that reads its script from its input has used that input up.
      const input = started.script === parent.input ? undefined : parent.input;
      this.script(started.script, { ...parent, ...scope, input });
      return;
    }
    const { words } = started;
    for (const { text } of words) this.#effort.spend(0.5, text.length / 2);
    const first = words.findIndex(({ text }) => !/^[^/=]+=/.test(text));
    if (first < 0) return;
    this.#effort.spendOnFlags(words);
    const command = commandOf(words.slice(first), words.slice(0, first), parent.redirects, scope);
    if (parent.input !== undefined && parent.program !== "xargs") command.input = parent.input;
    this.commands.push(command);
    this.#lookInto(command);
  }

  #attempt(read: () => void): void {
    if (this.#effort.hasFailedTooOften) {
      this.problem ??= "it has too many mistakes";
      return;
    }
    try {
      read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.#effort.noteFailure();
      this.problem ??= error.message;
    }
  }
}
