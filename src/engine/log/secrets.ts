// Finds secrets by their shape or their name. Every repeat that can fail has a bound, so each search is linear.

import { TokenFinder } from "../../../patterns/find-tokens.js";
import type { Handler } from "../../config/hook.js";
import type { Environment } from "../../system/user-folders.js";

const NAME =
  "(?:secret|token(?!s|iz)|pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd?|pat|key|dsn)(?![a-z])|apikey|credential|auth(?!or(?!iz))|cookie|webhook)";
const SECRET_NAME = new RegExp(NAME, "i");
const NAMES_A_PLACE = /^PWD$|_(?:file|path|dir|sock)$/i;
const VALUE = String.raw`(?:"([^"\n]{1,999})|'([^'\n]{1,999})|([^\s"'&,;]+))`;

/** The secret is the group that matched, or else the whole. */
const SHAPES: RegExp[] = [
  /PRIVATE KEY(?: BLOCK)?-----([^-]{16,})/g,
  /\beyJ[\w-]{8,}(?:\.[\w-]+){0,4}/g,
  /\b(?:Bearer|Basic) +(?![a-z]{1,15}\b)([\w.~+/=-]{6,})/g,
  new RegExp(String.raw`${NAME}[\w-]{0,40}(?:\\?["'])? {0,3}[:=] {0,3}(?:(?:bearer|basic|token) )?\\?${VALUE}`, "gi"),
  new RegExp(String.raw`(?:(?<![\w-])--?(?:[\w-]{0,40}${NAME}|user)|sshpass -p) ${VALUE}`, "gi"),
  / -u ?["']?[^\s:]{1,99}:([^\s"']+)/g,
  // In a URL: who logs in, each value of the query, and a long part of the path, as a webhook has.
  /:\/\/([^\s/"']{1,999})@/g,
  /[?&][\w.-]{1,64}=([^\s&"']{4,})/g,
  /\/(?<=:\/\/\S{1,300})(?=[a-z_:-]{0,99}[A-Z\d])([\w:-]{16,})/g,
  // A key of an unknown kind, or what a cut has left of one.
  /(?<![A-Za-z\d])(?=[A-Za-z]{0,99}\d)(?=\d{0,99}[A-Za-z])[A-Za-z\d]{20,}/g,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xai-|xox[abpr]-|AIza|A[KS]IA)[\w-]{4,255}(?=…|$)/g,
];

/** A token has a long run with a capital or a digit in it. Few hooks' names do, so most processes build no finder. */
const MAY_HOLD_TOKEN = /(?=[a-z_+~-]{0,15}[A-Z\d])[\w+~-]{16}/;
let tokens: TokenFinder | undefined;

function tokenSpans(text: string): [start: number, end: number][] {
  if (!MAY_HOLD_TOKEN.test(text)) return [];
  tokens ??= new TokenFinder();
  return tokens.find(text).map(({ start, end }) => [start, end]);
}

/** Where secrets stand in a text. `$NAME` is none. */
export function secretSpans(text: string): [start: number, end: number][] {
  const spans = tokenSpans(text);
  for (const shape of SHAPES) {
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      const secret = match.findLast((group) => group !== undefined) as string;
      const start = match.index + match[0].lastIndexOf(secret);
      if (!/^\$\{?[A-Z_]+\}?$/.test(secret)) spans.push([start, start + secret.length]);
    }
  }
  return spans;
}

/** The values of variables that are named like secrets, and the passwords in the addresses that others hold. */
export function secretValues(variables: Environment): string[] {
  return Object.entries(variables).flatMap(([name, value = ""]) => {
    if (!SECRET_NAME.test(name)) return /:\/\/[^\s/:@]{0,99}:([^\s/]{1,999})@/.exec(value)?.[1] ?? [];
    return NAMES_A_PLACE.test(name) || /^(?:true|false|none|)$/i.test(value) ? [] : value;
  });
}

/** The secrets in a hook's definition, and the variables that it sends. Its name may hold a mere piece of one. */
export function secretsOf(handler: Handler, env: Environment): string[] {
  const within = (text: string): string[] => secretSpans(text).map((span) => text.slice(...span));
  switch (handler.type) {
    case "command":
      return [...within([handler.command, ...(handler.args ?? [])].join(" ")), ...secretValues(handler.env ?? {})];
    case "http":
      return [
        ...within([handler.url, ...Object.entries(handler.headers ?? {}).map((pair) => pair.join(": "))].join("\n")),
        ...secretValues(handler.env ?? {}),
        ...(handler.allowedEnvVars ?? []).flatMap((name) => handler.env?.[name] ?? env[name] ?? []),
      ];
    case "wasm":
      return [...within(JSON.stringify([handler.config, handler.args?.join(" ")])), ...secretValues(handler.env ?? {})];
    case "unsupported":
      return [];
    default:
      return within(handler.prompt);
  }
}
