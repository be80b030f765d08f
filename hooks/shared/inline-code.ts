// Code that a line gives to an interpreter. Its calls on files and programs are put as the commands that do the same,
// so that `shutil.rmtree("/")` is judged as `rm -r /` is. Only literals, and names that were given one, are followed.
import { parseFlags, type ShellCommand, type ShellWord } from "barbless/guest";
import type { Allowance } from "./allowance.js";
import type { Inner } from "./inner-commands.js";
import { byName, wordsOf } from "./words.js";

interface Language {
  /** The flags whose value is code, and the others with a value. */
  code: string;
  values?: string;
  comment: "#" | "//" | "--";
  /** Backquotes run a shell. */
  backquotes?: true;
}

// biome-ignore format: a table
const LANGUAGES = byName<Language>([
  ["python pypy ipython", { code: "-c", values: "-m -W -X", comment: "#" }],
  ["node nodejs bun deno tsx ts-node zx", { code: "-e -p --eval --print", values: "-r --require --import --input-type", comment: "//" }],
  ["ruby", { code: "-e", values: "-r -I -C", comment: "#", backquotes: true }],
  ["perl", { code: "-e -E", values: "-I -M -m", comment: "#", backquotes: true }],
  ["php", { code: "-r", values: "-d", comment: "//", backquotes: true }],
  ["lua luajit", { code: "-e", values: "-l", comment: "--" }],
  ["Rscript julia", { code: "-e", comment: "#" }],
  ["awk gawk mawk", { code: "-e", values: "-F -v -f", comment: "#" }],
]);

type Effect = "tree" | "remove" | "move" | "run" | "read" | "write" | "open" | "path";

// biome-ignore format: a table
const CALLS = byName<Effect>([
  ["rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure rimraf rimrafSync emptyDir emptyDirSync", "tree"],
  ["rm rmSync rmdir rmdirSync rm_f unlink unlinkSync os.remove Deno.remove removeSync File.delete", "remove"],
  ["os.rename shutil.move renameSync FileUtils.mv", "move"],
  ["system popen Popen exec execSync execFile execFileSync execa execaSync spawn spawnSync execute execv execvp execl execlp", "run"],
  ["run call check_call check_output getoutput getstatusoutput shell_exec passthru proc_open capture2 capture3 Deno.Command", "run"],
  ["readFile readFileSync createReadStream readTextFile readTextFileSync File.read IO.read readlines file_get_contents readfile dotenv_values Bun.file", "read"],
  ["writeFile writeFileSync appendFile appendFileSync writeTextFile writeTextFileSync File.write file_put_contents Bun.write truncateSync", "write"],
  ["open openSync fopen", "open"],
  ["Path", "path"],
]);

const CALL = String.raw`\b(?:${[...CALLS.keys()].join("|").replaceAll(".", "\\.")})\b`;
/** A quote that is not closed ends with its line, so that a pattern with a quote in it hides no more than that. */
const STRING = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|\x60[^\x60]*\x60?`;
const TOKEN = new RegExp(String.raw`${STRING}|(?<![$\w:])(?:#|//|--).?|(?:\bqx|%x)[({[/][^)}\]\n]*|${CALL}`, "g");
const HAS_CALL = new RegExp(String.raw`${CALL}|\x60|qx|%x`);
const HOME = String.raw`(?:[\w.]{0,30}\.)?(?:home(?:dir)?\b(?:\(\))?|env\.HOME\b)|[\w.$]{0,30}(?:environ|env|ENV|environ\.get)[[({]["']?HOME["']?[\])}]`;
const PIECE = new RegExp(
  String.raw`(${HOME})|require\([^)]{0,40}\)|(?:\b[rfb]{1,2})?(${STRING})|([$@]?[A-Za-z_][\w.]{0,59})( {0,9}[(=:])?|\S|\n`,
  "g",
);
const MAX_CALL_LENGTH = 2000;
const MAX_NAME_DEPTH = 3;

export function isInterpreter(program: string): boolean {
  return languageOf(program) !== undefined;
}

function languageOf(program: string): Language | undefined {
  return (
    LANGUAGES.get(program) ?? (program.slice(-1) <= "9" ? LANGUAGES.get(program.replace(/[\d.]+$/, "")) : undefined)
  );
}

export function commandsInCode(command: ShellCommand, allowance: Allowance): Inner[] {
  const language = languageOf(command.program) as Language;
  const code = codeOf(command, language);
  allowance.spend(code.length / 4);
  if (!HAS_CALL.test(code)) return [];
  const reader = new CodeReader(code, allowance);
  const found: Inner[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(code); match; match = TOKEN.exec(code)) {
    allowance.spendOnMatching(1);
    const [token] = match;
    const effect = token.length < 24 ? CALLS.get(token) : undefined;
    if (effect) found.push(...reader.call(effect, match.index, TOKEN.lastIndex));
    else if (token.startsWith(language.comment)) TOKEN.lastIndex = code.indexOf("\n", match.index) + 1 || code.length;
    else if (token[0] === "`" ? language.backquotes || code[match.index - 1] === "$" : /^[q%]x/.test(token)) {
      allowance.spend();
      found.push({ script: token.replace(/^(?:`|[q%]x.)|`$/g, ""), isGuess: true });
    } else if (/^[#/-]/.test(token)) {
      // Another language's comment mark is no token here.
      TOKEN.lastIndex = match.index + 1;
    }
  }
  return found;
}

function codeOf({ program, args, input = "" }: ShellCommand, language: Language): string {
  const codeFlags = wordsOf(language.code);
  // Node reads `-pe` as one flag, and Deno has a subcommand for it.
  const plain = args.map((arg, index) =>
    (arg === "-pe" && language.comment === "//") || (arg === "eval" && index === 0) ? "-e" : arg,
  );
  const flags = parseFlags(plain, { withValue: [...codeFlags, ...wordsOf(language.values)], stopAtOperand: true });
  const given = flags.values(...codeFlags);
  if (given.length > 0) return given.join("\n");
  const [script = "-"] = flags.operands;
  if (program.endsWith("awk")) return script;
  return (script === "-" || script === "/dev/stdin") && !flags.has("-m") ? input : "";
}

class CodeReader {
  readonly #code: string;
  readonly #allowance: Allowance;
  readonly #values = new Map<string, string>();

  constructor(code: string, allowance: Allowance) {
    this.#code = code;
    this.#allowance = allowance;
  }

  /** The commands that do what the function whose name spans `start` to `end` does. */
  call(effect: Effect, start: number, end: number): Inner[] {
    const text = this.#code.slice(end, end + MAX_CALL_LENGTH);
    this.#allowance.spendOnMatching(4);
    const before = this.#code.slice(Math.max(0, start - 9), start);
    // Ruby and Perl need no brackets. A definition runs nothing, and neither does a pattern's `exec`.
    const opening = /^(?: ?\(| (?=["'$@]|(?:Dir|File|ENV|glob)\b))/.exec(text)?.[0];
    if (!opening || /(?:def|function|sub) $|\/[a-z]*\.$/.test(before)) return [];
    if (effect === "path" && !/\)\s?\.(?:read_|write_|unlink)/.test(text.slice(0, 200))) return [];
    const { values, length } = this.#arguments(text.slice(opening.length), 0);
    const [first, second = ""] = values;
    if (!first) return [];
    const as = (...words: string[]): Inner[] => [{ words: words.map(wordOf) }];
    const written = text.slice(0, opening.length + length);
    switch (effect) {
      case "tree":
        return as("rm", "-r", first);
      case "remove":
        return /recursive\W+(?:true|TRUE|1|!0)/.test(written) ? as("rm", "-r", first) : as("rm", first);
      case "move":
        return as("mv", first, second);
      case "run":
        if (/\s/.test(first)) return [{ script: first, isGuess: true }];
        // `execvp("rm", ["rm", …])` names the program twice.
        return as(...(first.endsWith(second) ? values.slice(1) : values));
      case "open": {
        // Perl's mode comes before the path, and its handle before that.
        const mode = /^[<>]+/.exec(second)?.[0];
        if (mode) return as(mode === "<" ? "cat" : "tee", values[2] ?? second.slice(mode.length).trim());
        return as(/^[wax]|^r\+/.test(second) || /mode *= *["'][wax]/.test(written) ? "tee" : "cat", first);
      }
      case "path": {
        const method = /^\s*\.(read_|write_|unlink)/.exec(text.slice(written.length))?.[1];
        return method ? as(method === "read_" ? "cat" : method === "write_" ? "tee" : "rm", values.join("/")) : [];
      }
      default:
        return as(effect === "read" ? "cat" : "tee", first);
    }
  }

  /** The value of each argument, with a list's items as arguments of their own. What is not known reads as `$name`. */
  #arguments(text: string, nameDepth: number): { values: string[]; length: number } {
    const values = [""];
    // Python's `"rm %s" % path`.
    let isFormatting = false;
    const add = (piece: string): void => {
      const last = values.pop() as string;
      values.push(isFormatting && piece && last.includes("%s") ? last.replace("%s", () => piece) : last + piece);
    };
    let [depth, inList, isOption, length] = [0, false, false, text.length];
    for (const { 0: piece, 1: home, 2: string, 3: name, 4: next = "", index } of text.matchAll(PIECE)) {
      this.#allowance.spendOnMatching(8 + piece.length / 2);
      if (piece === "(" || next.endsWith("(")) depth++;
      else if (piece === ")") depth--;
      else if (piece === "[" || piece === "]") inList = piece === "[";
      const endsLine = piece === "\n" && depth === 0 && !inList && values.at(-1) !== "";
      if (depth < 0 || piece === ";" || (endsLine && !isOption)) {
        length = index + 1;
        break;
      }
      // Options come last: `{ recursive: true }`, `shell=True`.
      isOption ||= depth === 0 && (piece === "{" || (/[=:]$/.test(next) && values[0] !== ""));
      if (isOption) continue;
      if (home) add("~");
      else if (string) add(unquoted(string, piece));
      else if (piece === "%" && values.at(-1)?.includes("%s")) isFormatting = true;
      else if (name) add(/[=:]$/.test(next) ? "" : this.#named(name, next !== "", nameDepth));
      else if (piece === "," && (depth === 0 || inList)) values.push("");
      else if (piece === "," || piece === "/") add("/");
    }
    return { values: values.filter(Boolean), length };
  }

  #named(name: string, isCalled: boolean, depth: number): string {
    if (/(?:^|\.)(?:getcwd|cwd|pwd|__dirname)$/.test(name)) return ".";
    if (/(?:mkdtemp|mktmpdir|tmpdir|tempdir|TemporaryDirectory)(?:Sync)?$/.test(name)) return "/tmp/made/";
    if (isCalled) return "";
    const plain = name.replace(/^[$@]/, "").replaceAll(".", "_");
    const known = this.#values.get(name) ?? (depth < MAX_NAME_DEPTH ? this.#assigned(name, depth) : undefined);
    this.#values.set(name, known || `$${plain}`);
    return known || `$${plain}`;
  }

  #assigned(name: string, depth: number): string | undefined {
    this.#allowance.spend(64 + this.#code.length / 64);
    const code = this.#code;
    for (const mark of [`${name} = `, `${name}=`]) {
      const at = code.indexOf(mark);
      if (at < 0 || /[\w.]/.test(code[at - 1] ?? "")) continue;
      const text = code.slice(at + mark.length, at + MAX_CALL_LENGTH);
      const { values } = this.#arguments(text, depth + 1);
      // What a function that isn't known makes of its arguments can't be told.
      if (
        /^(?:await )?(?![\w.]*(?:Path|join|resolve|expand\w+|home\w*|cwd|te?mp\w*)\()[\w.]+\(/i.test(text.slice(0, 60))
      )
        return undefined;
      return values.join(" ");
    }
    return undefined;
  }
}

/** A placeholder in the string becomes a shell's variable. */
function unquoted(string: string, piece: string): string {
  const text = string
    .replace(/^("""|'''|.)(.*?)\1?$/s, "$2")
    .replace(/\\(.)/gs, (_, char) => (char === "n" ? "\n" : char));
  const holes = /^r?f/.test(piece) ? /\{(\w{0,40})[^{}]{0,60}\}/g : /[#$]\{(\w{0,40})[^{}]{0,60}\}/g;
  return text.replace(holes, (hole, name) => (/home/i.test(hole) ? "~" : `\${${name || "value"}}`));
}

function wordOf(text: string): ShellWord {
  return { text, expands: text.includes("$") };
}
