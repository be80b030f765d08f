// `export -p` is the only way for bash to tell its environment without making a process.
const DECLARATION = /^(?:declare -\w+|export) (\w+)=(?:"([^"\\]*(?:\\.[^"\\]*)*)"|\$'([^'\\]*(?:\\.[^'\\]*)*)')$/gms;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", E: "\x1b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The variables in what `export -p` printed in the C locale. */
export function parseExports(printed: Buffer): [name: string, value: string][] {
  // Escapes stand for bytes, so a value is decoded only after they are gone.
  return Array.from(printed.toString("latin1").matchAll(DECLARATION), ([, name = "", quoted, ansi = ""]) => {
    const bytes = quoted?.replace(/\\([\\"$`])/g, "$1") ?? ansi.replace(/\\([0-7]{3}|.)/gs, unescaped);
    return [name, Buffer.from(bytes, "latin1").toString()];
  });
}

function unescaped(_escape: string, code: string): string {
  return code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (CONTROLS[code] ?? code);
}
