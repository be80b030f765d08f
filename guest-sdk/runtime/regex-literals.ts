/** Every match holds one of these ASCII texts: at its very start, if `atStart`. */
export interface Literals {
  needles: string[];
  atStart: boolean;
}

const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const QUANTIFIER = /^(?:[*+?]|\{\d)/;
const OPTIONAL = /^(?:[*?]|\{0+[,}])/;
const ASSERTION = /^(?:[$^]|\\[bB]|\(\?<?[=!])$/;
const LITERAL = /^(?:[^$.^[(\\\x7f-\uffff]|\\[ -/:-@[-`{-~])$/;
/** An escape that goes on past its letter, a brace that is no count, and flags for a group. */
const NOT_FOLLOWED = /\\[^ -/:-@[-`{-~bBdDsSwWfnrtv]|^\{$/;

/** What a regular expression can't match without. It gives up on what it doesn't know, such as `\x41` or `(?i:a)`. */
export function literalsOf(source: string, flags: string): Literals | undefined {
  const tokens = source.match(TOKEN) ?? [];
  const isUnknown = (token: string, index: number): boolean =>
    (token[0] !== "[" && NOT_FOLLOWED.test(token)) || (token === "(" && tokens[index + 1]?.[0] === "?");
  if (flags.includes("v") || tokens.some(isUnknown)) return undefined;
  return alternatives(tokens.reverse());
}

/** Takes tokens from the end of the list, up to and with the bracket that closes the group. */
function alternatives(tokens: string[]): Literals | undefined {
  const each = [sequence(tokens)];
  while (tokens.pop() === "|") each.push(sequence(tokens));
  if (!each.every((literals) => literals !== undefined)) return undefined;
  return { needles: each.flatMap(({ needles }) => needles), atStart: each.every(({ atStart }) => atStart) };
}

function sequence(tokens: string[]): Literals | undefined {
  const found: Literals[] = [];
  let run: string[] | undefined;
  let atStart = true;
  while (tokens.length > 0 && tokens.at(-1) !== "|" && tokens.at(-1) !== ")") {
    const token = tokens.pop() as string;
    const inner = token[0] === "(" ? alternatives(tokens) : undefined;
    const quantifier = QUANTIFIER.test(tokens.at(-1) ?? "") ? (tokens.pop() as string) : "";
    const isAssertion = ASSERTION.test(token);
    const isNeeded = !isAssertion && !OPTIONAL.test(quantifier);
    const isLiteral = isNeeded && LITERAL.test(token);
    if (isLiteral && run) run[0] += token.slice(-1);
    else if (isLiteral) {
      run = [token.slice(-1)];
      found.push({ needles: run, atStart });
    } else if (isNeeded && inner) found.push({ needles: inner.needles, atStart: atStart && inner.atStart });
    if (!isLiteral || quantifier) run = undefined;
    atStart &&= isAssertion;
  }
  return found.sort((a, b) => worthOf(b) - worthOf(a))[0];
}

/** A long needle is found seldom, and one at the start also tells where to look. */
function worthOf({ needles, atStart }: Literals): number {
  return Math.min(...needles.map(({ length }) => length)) * (atStart ? 3 : 1);
}
