import { type ExecResult, exec, parseShell } from "barbless/guest";

/** There is no shell, so a command in a config is one program with plain or quoted arguments. */
export function isPlainCommand(line: unknown): boolean {
  return (
    typeof line === "string" &&
    /^(?:[\w@%+=:,./ -]|'[^']*'|"[^"$`\\]*")+$/.test(line) &&
    !/^\s*(?:\w+=|$)/.test(line) &&
    parseShell(line).ok
  );
}

export function run(line: string, more: string[] = []): ExecResult {
  const parsed = parseShell(line);
  const [program = "", ...args] = (parsed.ok ? (parsed.commands[0]?.words ?? []) : []).map(({ text }) => text);
  return exec(program, [...args, ...more]);
}

/** The end of each stream, where the verdict usually is, without colours. */
export function outputOf({ stdout, stderr }: ExecResult, length: number): string {
  const streams = [stdout, stderr].filter((text) => text !== "");
  const share = Math.floor(length / streams.length);
  return (
    streams
      .map((text) => (text.length > share ? `…${text.slice(-share)}` : text))
      // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with an escape.
      .map((text) => text.replace(/\x1b\[[\d;]*[A-Za-z]/g, "").trim())
      .join("\n")
  );
}
