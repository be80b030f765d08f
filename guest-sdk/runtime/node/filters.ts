// What scripts pipe a program's output through. These forms read only their input, so they need no grant.

/** Takes the input and the platform's name. */
export type Filter = (input: string, platform: string) => { text: string; exitCode?: number };

/** Text that means the same to `grep`, to `grep -E` and to JavaScript. */
const PLAIN_PATTERN = /^\^?(?:[\w /:=@,#-]|\\\.|\.\*?)*\$?$/;

/** `undefined` unless the result is sure to be that of the real program. */
export function filterFor(program: string, args: string[]): Filter | undefined {
  const options = args.join(" ");
  if (program === "cat" && options === "") return (text) => ({ text });
  if (program === "wc" && options === "-l") {
    return (input, platform) => ({
      text: `${`${input.split("\n").length - 1}`.padStart(platform === "darwin" ? 8 : 0)}\n`,
    });
  }
  const count = /^(?:-(?:n ?)?([1-9]\d*))?$/.exec(options);
  if (count && (program === "head" || program === "tail")) {
    const kept = Number(count[1] ?? 10);
    return (input) => ({
      text: (program === "head" ? linesOf(input).slice(0, kept) : linesOf(input).slice(-kept)).join(""),
    });
  }
  return program === "grep" ? grep(args) : undefined;
}

function grep(args: string[]): Filter | undefined {
  const flags = args.slice(0, -1).join("");
  const pattern = args.at(-1) ?? "-";
  const isPlain = (flags.includes("E") ? pattern.split("|") : [pattern]).every((each) => PLAIN_PATTERN.test(each));
  if (!isPlain || pattern.startsWith("-") || !args.slice(0, -1).every((flag) => /^-[cvqiE]+$/.test(flag)))
    return undefined;
  return (input) => {
    const wanted = new RegExp(pattern, flags.includes("i") ? "sui" : "su");
    const lines = linesOf(input).map((line) => line.replace("\n", ""));
    const found = lines.filter((line) => wanted.test(line) !== flags.includes("v"));
    const printed = flags.includes("q") ? [] : flags.includes("c") ? [found.length] : found;
    return { text: printed.map((line) => `${line}\n`).join(""), exitCode: found.length > 0 ? 0 : 1 };
  };
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
