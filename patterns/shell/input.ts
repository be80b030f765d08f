import type { Effort } from "./effort.js";
import { unescaped } from "./escapes.js";
import type { ShellCommand, ShellRedirect } from "./types.js";

/** A command's standard input, if the line spells all of it out. Those that pipe into it must have theirs. */
export function inputOf({ redirects, pipedFrom }: ShellCommand, effort: Effort): string | undefined {
  const redirect = redirects.findLast(isOfInput);
  if (redirect?.operator === "<<") return redirect.target.text;
  if (redirect) return redirect.operator === "<<<" ? `${redirect.target.text}\n` : undefined;
  if (pipedFrom.length === 0) return undefined;
  const outputs = pipedFrom.map((command) => outputOf(command, effort));
  return outputs.includes(undefined) ? undefined : outputs.join("");
}

export function isOfInput({ operator, descriptor = "0" }: ShellRedirect): boolean {
  return operator[0] === "<" && Number(descriptor) === 0;
}

function outputOf({ program, args, input }: ShellCommand, effort: Effort): string | undefined {
  effort.spend(1 + args.length / 4, input?.length);
  if (program === "tee" || (program === "cat" && args.every((arg) => arg === "-"))) return input;
  if (program === "printf") return printed(args[0] === "--" ? args.slice(1) : args, effort);
  if (program !== "echo") return undefined;
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const text = start < 0 ? "" : args.slice(start).join(" ");
  effort.spend(0, text.length);
  const flags = args.slice(0, start).join("");
  return (flags.includes("e") ? unescaped(text, effort) : text) + (flags.includes("n") ? "" : "\n");
}

/** Only for a format that has nothing but `%s`. */
function printed([format = "", ...values]: string[], effort: Effort): string | undefined {
  effort.spend(0, format.length);
  if (/%(?!s)|^-/.test(format)) return undefined;
  const parts = format.split("%s");
  const rounds = parts.length > 1 ? Math.max(1, Math.ceil(values.length / (parts.length - 1))) : 1;
  let [text, next] = ["", 0];
  for (let round = 0; round < rounds; round++) {
    for (const [index, part] of parts.entries()) {
      const piece = (index > 0 ? (values[next++] ?? "") : "") + unescaped(part, effort);
      effort.spend(1, piece.length);
      text += piece;
    }
  }
  return text;
}
