import { parseFlags, type ShellCommand } from "barbless/guest";
import { isShell } from "../../patterns/shell/wrappers.js";
import { isInterpreter } from "./inline-code.js";
import type { Inner } from "./inner-commands.js";
import { baseName } from "./words.js";

/** A longer one is as unseen as any script in a file. */
const MAX_LENGTH = 8 * 1024;

/** The scripts that a line writes to a file, for when it then runs one. */
export class WrittenScripts {
  readonly #texts = new Map<string, string>();

  note({ program, args, input, redirects }: ShellCommand): void {
    const text = program === "echo" ? args.join(" ") : program === "cat" || program === "tee" ? input : undefined;
    if (text === undefined || text.length > MAX_LENGTH) return;
    const outputs = redirects.flatMap(({ writes, target }) => (writes ? target.text : []));
    for (const path of program === "tee" ? args : outputs) this.#texts.set(baseName(path), text);
  }

  /** The command, as it would be with the script as its input. */
  runBy({ program, args, words }: ShellCommand): { inner: Inner; input: string } | undefined {
    if (this.#texts.size === 0) return undefined;
    const own = words[0]?.text.includes("/") ? this.#texts.get(program) : undefined;
    const flags = parseFlags(args, { stopAtOperand: true });
    const runsFile =
      (isShell(program) || program === "source" || program === "." || isInterpreter(program)) &&
      !flags.has("-n", "-c", "--check");
    const input = own ?? (runsFile ? this.#texts.get(baseName(flags.operands[0] ?? "")) : undefined);
    if (input === undefined) return undefined;
    const runner = own === undefined ? program : (/^#!\S*\/(?:env +)?([\w.]+)/.exec(own)?.[1] ?? "sh");
    const inner = isInterpreter(runner) ? { words: [{ text: runner, expands: false }] } : { script: input };
    return { inner: { ...inner, isGuess: true }, input };
  }
}
