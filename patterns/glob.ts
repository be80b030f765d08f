/**
 * Matchers disagree on `**`. By the `usual` reading it crosses folders where it is a whole name, and is a `*` elsewhere.
 * By the `wide` one it always does. The `narrow` one is the usual, but one that opens a choice takes at least one folder.
 */
export type Reading = "narrow" | "usual" | "wide";

/** A text after a gap, one character, or a choice. */
type Step = Text | RegExp | Step[][];

interface Text {
  gap: "" | "*" | "**";
  /** A slash can only end it, so that each folder ends a step. */
  text: string;
}

/** Hears, after each step, of the places in the path that the glob has reached. */
type Watcher = (places: readonly number[]) => void;

const TOKEN = /\\.|\/\*\*$|\*+\/?|\[[!^]?(?:\\.|[^\\])(?:\\.|[^\\\]])*\]|[^\\*?[{},/]+|./gs;
const MAX_NESTING = 32;

/**
 * A pattern for paths, with `*`, `**`, `?`, `[a-z]`, `[!a-z]`, nested `{a,b}` and `\` as the escape. A dot is not special.
 * Each step maps the places reached so far to the next ones, so the time is at most the glob's length times the path's.
 */
export class Glob {
  readonly #steps: Step[];
  /** Every match has it, so most paths are turned down by one search. */
  readonly #longestText: string = "";

  /** Throws a `SyntaxError` that says what is wrong. */
  constructor(
    readonly source: string,
    reading: Reading = "usual",
  ) {
    this.#steps = parse(source.replace(/(?:\/\*\*){2,}(?=\/|$)/g, "/**"), reading);
    for (const step of this.#steps) {
      if ("text" in step && step.text.length > this.#longestText.length) this.#longestText = step.text;
    }
  }

  matches(path: string): boolean {
    return path.includes(this.#longestText) && follow(this.#steps, path, [0]).at(-1) === path.length;
  }

  /** Whether it matches the path, or a folder above it. */
  covers(path: string, watch?: Watcher): boolean {
    if (!path.includes(this.#longestText)) return false;
    return follow(this.#steps, path, [0], watch).some((end) => end === path.length || path[end] === "/");
  }

  /** Whether something in this folder could match. */
  leadsInto(folder: string): boolean {
    let leads = false;
    follow(this.#steps, `${folder}/`, [0], (places) => {
      leads ||= places.at(-1) === folder.length + 1;
    });
    return leads;
  }
}

/** Places are offsets in the path, in rising order. */
function follow(steps: Step[], path: string, starts: number[], watch?: Watcher): number[] {
  let places = starts;
  for (const step of steps) {
    if (places.length === 0) break;
    const from = places;
    if ("text" in step) places = afterText(step, path, from);
    else if (step instanceof RegExp) places = from.filter((at) => step.test(path[at] ?? "/")).map((at) => at + 1);
    else places = step.reduce((all: number[], choice) => union(all, follow(choice, path, from, watch)), []);
    watch?.(places);
  }
  return places;
}

function afterText({ gap, text }: Text, path: string, starts: number[]): number[] {
  const ends: number[] = [];
  // Both only move forwards, so no part of the path is searched twice.
  let found = -1;
  let gapEnd = gap === "**" ? path.length : -1;
  for (const start of starts) {
    if (gapEnd < start) gapEnd = gap === "" ? start : path.indexOf("/", start);
    if (gapEnd < 0) gapEnd = path.length;
    if (found < start) found = path.indexOf(text, start);
    while (found >= 0 && found <= gapEnd) {
      ends.push(found + text.length);
      found = found < path.length ? path.indexOf(text, found + 1) : -1;
    }
    if (found < 0) break;
  }
  return ends;
}

function union(some: number[], others: number[]): number[] {
  if (some.length === 0 || others.length === 0) return some.length === 0 ? others : some;
  const all: number[] = [];
  let next = 0;
  for (const place of some) {
    while (next < others.length && (others[next] as number) < place) all.push(others[next++] as number);
    if (others[next] !== place) all.push(place);
  }
  return all.concat(others.slice(next));
}

function parse(glob: string, reading: Reading): Step[] {
  const open: { outer: Step[]; choices: Step[][] }[] = [];
  let steps: Step[] = [];
  let [end, previous] = [0, "/"];
  for (const token of glob.match(TOKEN) ?? []) {
    const braces = open.at(-1);
    end += token.length;
    if (token === "{") {
      if (open.push({ outer: steps, choices: [] }) > MAX_NESTING) throw new SyntaxError("Its braces nest too deeply.");
      steps = [];
    } else if (token === "," && braces) {
      braces.choices.push(steps);
      steps = [];
    } else if (token === "}" && braces) {
      const { outer, choices } = braces;
      if (choices.length > 0) outer.push([...choices, steps]);
      else outer.push({ gap: "", text: "{" }, ...steps, { gap: "", text: "}" });
      steps = outer;
      open.pop();
    } else if (token === "/**") {
      // `a/**` takes `a` too. A star keeps its slash, so `*/**` doesn't take the files beside the folders.
      steps.push([[], [literal("/"), { gap: "**", text: "" }]]);
    } else if (token[0] === "*") {
      const hasSlash = token.endsWith("/");
      const opensChoice = braces !== undefined && (previous === "{" || previous === ",");
      const endsName = hasSlash || end === glob.length || (braces !== undefined && /[,}]/.test(glob[end] as string));
      const isName = (opensChoice || previous.endsWith("/")) && endsName && /^\*\*\/?$/.test(token);
      const gap = isName || (reading === "wide" && token[1] === "*") ? "**" : "*";
      const step: Text = { gap, text: hasSlash ? "/" : "" };
      steps.push(gap === "**" && hasSlash && !(reading === "narrow" && opensChoice) ? [[], [step]] : step);
    } else if (token === "?") steps.push(/[^/]/);
    else if (/^[[}\\]$/.test(token)) throw new SyntaxError(`Its "${token}" stands alone. Complete it, or escape it.`);
    else if (token[0] === "[") steps.push(parseClass(token));
    else {
      const [last, text] = [steps.at(-1), token[0] === "\\" ? token.slice(1) : token];
      if (last && "text" in last && last.gap !== "**" && !last.text.endsWith("/")) last.text += text;
      else steps.push(literal(text));
    }
    previous = token;
  }
  if (open.length > 0) throw new SyntaxError('Its "{" stands alone. Complete it, or escape it.');
  return steps;
}

function parseClass(token: string): Step {
  const [, not = "", members = ""] = /^\[([!^]?)(.+)\]$/s.exec(token) ?? [];
  if (/\[:|\//.test(members)) throw new SyntaxError(`${token} can't hold a "/" or a named class. List its characters.`);
  const source = members.replace(/\\(.)|[\]^]/gs, (mark, escaped = mark) => escaped.replace(/\W/, "\\$&"));
  const set = new RegExp(`(?!/)[${not && "^"}${source}]`);
  // Web frameworks have folders with names such as `[id]`.
  return /^[^-*+?.^${}(|)[\]\\]+$/.test(not + members) ? [[set], [literal(token)]] : set;
}

function literal(text: string): Text {
  return { gap: "", text };
}
