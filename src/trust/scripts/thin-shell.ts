// Works out shell code that only changes folder, sets variables and starts one program. None of it is run.
import { isInside } from "../../../patterns/paths.js";
import { Effort } from "../../../patterns/shell/effort.js";
import { readSyntax } from "../../../patterns/shell/read-syntax.js";
import type { SimpleCommand, Syntax, Word } from "../../../patterns/shell/syntax.js";
import { isFolder } from "../../system/file-kind.js";
import { realPath } from "../../system/project.js";
import { pathIn, type ShellState, valueOfWord, wordsOf } from "./shell-words.js";

export interface NotNodeScript {
  /** A clause, such as "it runs python3, not Node". */
  whyNot: string;
}

/** What the shell does around the program. */
export interface Around {
  /** The variables that it exports. */
  env: Record<string, string>;
  /** Those of `env` that only stand in for one that the caller lacks, as in `A=${A:-b}`, and those taken for unset. */
  defaults?: string[];
  /** Where it has gone with `cd`. */
  cwd?: string;
  /** As with `|| true`. */
  alwaysSucceeds?: boolean;
  /** As with `2>/dev/null`. */
  dropsStderr?: boolean;
}

export const TOO_LARGE: NotNodeScript = { whyNot: "its command is too long or too deeply nested" };
const NEEDS_SHELL: NotNodeScript = { whyNot: "its command needs a shell, for a pipe, a redirection or several steps" };
const UNKNOWN: NotNodeScript = {
  whyNot: "its command holds a variable, a pattern or a substitution that only a shell can fill in",
};

const SET = /^set( ([-+][eu]*o (pipefail|errexit|nounset)|[-+][eu]+))+$/;
const FINDS_NODE = /^(command -v|which|type) (node|npx)$/;
/** The reader takes `A+=b` for `A=b`. */
const APPENDS = /^[ \t]*(export +)?[A-Z_]+\+=/m;
const OWN_DEFAULT = /^(\w+)=\$\{\1:?-([\w./,:-]*)\}$/;
/** A test that fails while a variable is not set: `[ -n "$A" ]`, `[[ "${A:-0}" == 1 ]]`. */
const IS_ON = /\[\[? (-n )?"\$(?:([A-Z_]+)|\{([A-Z_]+)(?::-(\w*))?\})"(?: ==? "?(\w+)"?)? \]\]?/.source;
const OFF_SWITCHES = [`if ${IS_ON}[;\\n]\\s*then\\s+exit 0[;\\n]\\s*fi`, `${IS_ON} && exit 0`].map(
  (form) => new RegExp(`^((?:(?:[ \\t]*#.*|set [-+][\\w +-]*|[ \\t]*)\\n)*)${form}[ \\t]*\\n`),
);

/** Reads one text. `args` are its `"$@"`, and `shell` and `around` gain what it does. */
export class ThinShell {
  /** The variable that holds the event, after `INPUT=$(cat)`. */
  #input?: string;
  #exitsOnError = false;
  #nodes: Syntax["nodes"] = [];
  readonly #defaults = new Map<string, string>();

  constructor(
    readonly shell: ShellState,
    readonly around: Around,
    readonly args: readonly string[] = [],
  ) {}

  /** The words of the program that it starts. */
  read(whole: string): string[] | NotNodeScript {
    const text = this.#withoutSwitches(whole);
    const script = readSyntax(text, Effort.inProportionTo(text));
    if (!script) return TOO_LARGE;
    this.#nodes = script.nodes;
    const joints = script.joints.map((joint) => joint.replace(/#.*|\\\n|[;\s]/g, ""));
    if (script.problem !== undefined || APPENDS.test(text) || joints[0] || joints.at(-1)) return NEEDS_SHELL;
    const steps = script.commands.map((command, index) => ({ command, joint: joints[index] as string }));

    for (let step = steps.shift(); step; step = steps.shift()) {
      const { command, joint } = step;
      // What is prepared here has succeeded, so its fallback doesn't run.
      if (joint === "||" && steps[0]?.joint !== "|") continue;
      if (joint !== "" && joint !== "&&") return NEEDS_SHELL;
      const isPiped = steps[0]?.joint === "|";
      const prepared = !isPiped && this.#prepare(command);
      if (prepared === true) continue;
      if (prepared) return prepared;
      if (isPiped ? !this.#passesEventOn(command) : this.#input !== undefined) return NEEDS_SHELL;
      const main = isPiped ? (steps.shift()?.command as SimpleCommand) : command;
      const ending = steps.map((each) => `${each.joint} ${lineOf(each.command)}`).join(";");
      return this.#ends(ending, main) ? this.#start(main) : NEEDS_SHELL;
    }
    return NEEDS_SHELL;
  }

  /** A project's unapproved hook gets none of the user's variables, so a switch at its top that turns it off is not set. */
  #withoutSwitches(text: string): string {
    const found = this.shell.staysInProject && OFF_SWITCHES.map((form) => form.exec(text)).find(Boolean);
    if (!found) return text;
    const [all, before = "", asksIfSet, bare, name = bare as string, fallback = "", value] = found;
    const isOff = asksIfSet ? !fallback && !value : value !== undefined && value !== fallback;
    if (!isOff || this.shell.variables.has(name) || name in this.around.env) return text;
    this.around.defaults = [...(this.around.defaults ?? []), name];
    return this.#withoutSwitches(before + text.slice(all.length));
  }

  /** `false` if the command is no preparation. */
  #prepare(command: SimpleCommand): boolean | NotNodeScript {
    const { assignments, words, redirects } = command;
    const line = lineOf(command);
    if (!redirects.every(({ target }) => /^(\/dev\/null|&?[12])$/.test(target.text))) return false;
    if (words.length === 0) return assignments.every(({ name, value }) => this.#assign(name, value, false)) || UNKNOWN;
    if (assignments.length > 0) return false;
    if (SET.test(line)) this.#exitsOnError ||= /-u?e|-o errexit/.test(line);
    if (SET.test(line) || (FINDS_NODE.test(line) && redirects.length > 0)) return true;
    if (/^export /.test(line)) return this.#export(command) || UNKNOWN;
    if (!/^cd /.test(line)) return false;

    const named = wordsOf(command, this.shell).at(-1);
    const folder = named === undefined ? undefined : pathIn(this.shell, named);
    const { project } = this.shell;
    if (!folder) return UNKNOWN;
    if (!isFolder(folder)) return { whyNot: "it changes to a folder that isn't there" };
    this.shell.cwd = folder;
    this.around.cwd = realPath(folder);
    return (
      !this.shell.staysInProject || isInside(project ?? "", this.around.cwd) || { whyNot: "it leaves the project" }
    );
  }

  /** The reader puts a name in the place of `NAME=value`, and lists the assignment before its command. */
  #export(command: SimpleCommand): boolean {
    const before = this.#nodes.slice(0, this.#nodes.indexOf(command));
    return command.words.slice(1).every((word) => {
      const name = textOf(word);
      if (!/^[A-Za-z_]\w*$/.test(name)) return false;
      if (word.some((piece) => typeof piece === "object" && piece.kind === "expansion")) {
        const assignment = before.findLast((node) => node.kind === "assignment" && node.name === name);
        return assignment?.kind === "assignment" && this.#assign(name, assignment.value, true);
      }
      const value = this.shell.variables.get(name);
      if (value !== undefined) this.#set(name, value);
      else if (this.#defaults.has(name)) this.#setDefault(name);
      return true;
    });
  }

  #assign(name: string, word: Word | undefined, isExported: boolean): boolean {
    // It only helps the shell to find Node.
    if (name === "PATH") return word !== undefined && !/\$\(|`/.test(textOf(word));
    if (!word) return false;
    const value = valueOfWord(word, this.shell);
    this.shell.variables.set(name, value);
    if (value !== undefined) {
      if (isExported || Object.hasOwn(this.around.env, name)) this.#set(name, value);
      return true;
    }
    const fallback = OWN_DEFAULT.exec(`${name}=${textOf(word)}`)?.[2];
    if (fallback !== undefined) this.#defaults.set(name, fallback);
    if (fallback !== undefined && isExported) this.#setDefault(name);
    if (textOf(word) === "$(cat)" && !isExported) this.#input = name;
    return fallback !== undefined || this.#input === name;
  }

  #set(name: string, value: string): void {
    this.around.env[name] = value;
    this.around.defaults &&= this.around.defaults.filter((each) => each !== name);
  }

  #setDefault(name: string): void {
    this.#set(name, this.#defaults.get(name) as string);
    this.around.defaults = [...(this.around.defaults ?? []), name];
  }

  #passesEventOn(command: SimpleCommand): boolean {
    const line = lineOf(command).replace(/[{}]/g, "");
    if (command.redirects.length + command.assignments.length > 0) return false;
    if (this.#input === undefined) return line === "cat" || line === "cat -";
    return ["echo", "printf %s", "printf %s\\n"].some((printer) => line === `${printer} $${this.#input}`);
  }

  /** Whether what follows the program only passes its exit code on, or hides it. */
  #ends(ending: string, main: SimpleCommand): boolean {
    if (/^( exit( \$\?)?)?$/.test(ending)) return true;
    const hides = /^\|\| (true|:|exit 0)(; exit 0)?$/.test(ending);
    const isReplaced = /^exec /.test(lineOf(main));
    if (!isReplaced && (hides || (ending === " exit 0" && !this.#exitsOnError))) this.around.alwaysSucceeds = true;
    return hides || ending === " exit 0";
  }

  #start({ assignments, words, redirects }: SimpleCommand): string[] | NotNodeScript {
    for (const { descriptor = "", operator, target } of redirects) {
      if (descriptor + operator + target.text !== "2>/dev/null") return NEEDS_SHELL;
      this.around.dropsStderr = true;
    }
    const values = words.flatMap((word): readonly (string | undefined)[] =>
      /^\$(@|\{@\})$/.test(textOf(word)) && valueOfWord(word, this.shell) === undefined
        ? this.args
        : [valueOfWord(word, this.shell)],
    );
    const isKnown = assignments.every(({ name, value }) => this.#assign(name, value, true));
    return isKnown && values.every((value) => value !== undefined) ? values : UNKNOWN;
  }
}

/** As it is written, without quotes. */
function textOf(word: Word): string {
  return word.map((piece) => (typeof piece === "string" ? piece : piece.text)).join("");
}

function lineOf({ words }: SimpleCommand): string {
  return words.map(textOf).join(" ");
}
