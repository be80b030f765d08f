// A grant names a program and its arguments, not a shell. So the simple command lines that scripts pass to `exec` are
// taken apart here. A full parser would be larger than all the rest of this runtime.

export interface SimpleCommand {
  words: string[];
  /** Where stdout and stderr go: to one of the two, or nowhere. */
  targets: { 1: 1 | 2 | undefined; 2: 1 | 2 | undefined };
  /** What joins it to the next. */
  joint: string;
}

const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;\n])|([12&]?)>[ \t]*(\/dev\/null|&[12])(?![^\s|;&])|((?:'[^']*'|"(?:[^"\\`]|\\.)*"|\\.|[^\s'"\\`|&;<>()*?[])+)(?![<>]))/sy;
const PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)/gs;
const NEEDS_SHELL = /^(?:\w+=|[#!{]|(?:if|for|while|until|case|command|type|export|set|source|\.|exec|exit|eval)$)/;

/** `undefined` for a line that needs a real shell: globs, substitutions, redirection to files and the like. */
export function parseLine(line: string, variable: (name: string) => string | undefined): SimpleCommand[] | undefined {
  const next = (): SimpleCommand => ({ words: [], targets: { 1: 1, 2: 2 }, joint: ";" });
  const commands = [next()];
  const text = line.trim();
  for (let position = 0; position < text.length; position = TOKEN.lastIndex) {
    TOKEN.lastIndex = position;
    const [, joint, descriptor, target, word] = TOKEN.exec(text) ?? [];
    const command = commands.at(-1) as SimpleCommand;
    if (joint && command.words.length > 0) {
      command.joint = joint;
      commands.push(next());
    } else if (target) {
      const to = target === "/dev/null" ? undefined : command.targets[target === "&1" ? 1 : 2];
      if (descriptor !== "2") command.targets[1] = to;
      if (descriptor === "2" || descriptor === "&") command.targets[2] = to;
    } else {
      const isPlain = word && !/^[#~]/.test(word) && !(command.words.length === 0 && NEEDS_SHELL.test(word));
      const value = isPlain && !/[*?[]/.test(text[TOKEN.lastIndex] ?? "") ? unquote(word, variable) : undefined;
      if (value === undefined) return undefined;
      command.words.push(value);
    }
  }
  return commands.filter(({ words }) => words.length > 0);
}

function unquote(word: string, variable: (name: string) => string | undefined): string | undefined {
  let needsShell = false;
  const expand = (text: string, isQuoted: boolean): string =>
    text.replace(/\\([$"\\`])|\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\}|[^\s/])/g, (_, escaped, bare, braced) => {
      if (escaped) return escaped;
      const value = (bare ?? braced) && (variable(bare ?? braced) ?? "");
      needsShell ||= value === undefined || (!isQuoted && /^$|[\s*?[]/.test(value));
      return value;
    });
  const value = word.replace(PART, (_, single, double, escaped, plain) => {
    return single ?? escaped?.replace("\n", "") ?? expand(double ?? plain, double !== undefined);
  });
  return needsShell ? undefined : value;
}
