export interface FlagOptions {
  /** The flags that take a value, such as `["-C", "--git-dir"]`. Any long flag may have one after `=`. */
  withValue?: readonly string[];
  /** All from the first operand on is an operand, as for `sudo` and for `git` before its subcommand. */
  stopAtOperand?: boolean;
}

export interface Flags {
  /** In order, with `-rf` as `-r` and `-f`. */
  given: { name: string; value?: string }[];
  operands: string[];
  /** Whether one of these is given. As for GNU programs and git, `--rec` counts as `--recursive`. */
  has(...names: string[]): boolean;
  /** The values of these flags, in order. */
  values(...names: string[]): string[];
}

/** Reads arguments as getopt does: in any order, joined or apart, up to a `--`. */
export function parseFlags(args: readonly string[], { withValue = [], stopAtOperand }: FlagOptions = {}): Flags {
  const given: Flags["given"] = [];
  const operands: string[] = [];
  let index = 0;
  while (index < args.length) {
    const arg = args[index] as string;
    const isOperand = arg.length < 2 || arg[0] !== "-";
    if (isOperand && stopAtOperand) break;
    index++;
    if (isOperand) operands.push(arg);
    else if (arg === "--") break;
    else if (arg[1] === "-") {
      const equals = arg.indexOf("=");
      if (equals > 0) given.push({ name: arg.slice(0, equals), value: arg.slice(equals + 1) });
      else given.push(standsFor(arg, withValue) ? { name: arg, value: args[index++] } : { name: arg });
    } else {
      // Each letter counts once, so that a word of a million letters is no more work than the alphabet.
      for (const letter of lettersIn(arg)) {
        const name = `-${letter}`;
        if (!withValue.includes(name)) given.push({ name });
        else {
          given.push({ name, value: arg.slice(arg.indexOf(letter, 1) + 1) || args[index++] });
          break;
        }
      }
    }
  }
  return {
    given,
    operands: operands.concat(args.slice(index)),
    has: (...names) => given.some(({ name }) => standsFor(name, names)),
    values: (...names) =>
      given.flatMap(({ name, value }) => (value !== undefined && standsFor(name, names) ? value : [])),
  };
}

function standsFor(written: string, names: readonly string[]): boolean {
  return written[1] === "-" && written.length > 2
    ? names.some((name) => name.startsWith(written))
    : names.includes(written);
}

/** No program has more short flags than this. */
const MAX_LETTERS = 64;

function* lettersIn(cluster: string): Iterable<string> {
  let rest = cluster.slice(1);
  for (let count = 0; rest !== "" && count < MAX_LETTERS; count++) {
    const letter = rest[0] as string;
    yield letter;
    rest = rest.replaceAll(letter, "");
  }
}
