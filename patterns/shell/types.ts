export interface ShellWord {
  /** Without its quotes and escapes. What the shell would expand stays as written: `$HOME/*.log`. */
  text: string;
  /** It has a variable, a substitution, a glob or a `~`, so the program may get other text, and more or fewer words. */
  expands: boolean;
}

export interface ShellRedirect {
  /** Without a descriptor's number: `>`, `>>`, `>|`, `&>`, `&>>`, `>&`, `<`, `<>`, `<&`, `<<` or `<<<`. */
  operator: string;
  /** The `2` of `2>`. */
  descriptor?: string;
  /** A file, a descriptor, or the text of a here-document or a here-string. */
  target: ShellWord;
  /** It opens a file to write, which `2>&1` doesn't. */
  writes: boolean;
}

export interface ShellCommand {
  /** Without its folder: `rm` for `/bin/rm`. Empty where the command only assigns or redirects. */
  program: string;
  args: string[];
  /** The program as it is written, and then its arguments. */
  words: ShellWord[];
  /** The `NAME=value` words before it. A `for` loop assigns each of its values. */
  assignments: ShellWord[];
  /** Its own, and those of the groups and wrappers around it. */
  redirects: ShellRedirect[];
  /** The programs that start it, outermost first: `["sudo", "bash"]`. Each is listed as a command too. */
  via: string[];
  /** The commands of the stage before it in a pipe. */
  pipedFrom: ShellCommand[];
  /** Its standard input, where the line spells it out: a here-document, or a pipe from `echo`, `printf` or `cat`. */
  input?: string;
  /** Where the line's `cd`s have led by then, if each worked: `.`, `./src`, `/tmp`, `~/x`, `$DIR`. */
  directory: string;
}

export type ShellLine =
  | { ok: true; commands: ShellCommand[] }
  | {
      ok: false;
      /** Why it can't be read, such as "a quote is not closed". The line may run anything. */
      problem: string;
      /** The commands that were found all the same. */
      partial: ShellCommand[];
    };
