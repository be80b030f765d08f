// Secrets that have no shape of their own, and are known by what stands before them.
import type { Effort } from "./effort.js";
import { isPlaceholder, looksRandom } from "./looks.js";
import { type Named, readName } from "./names.js";

export const KINDS = {
  privateKey: "a private key",
  url: "a password in a URL",
  login: "a password in a command",
  header: "an authorization header",
  aws: "an AWS secret key",
  named: "a named secret",
} as const;

export interface Value {
  kind: string;
  start: number;
  end: number;
}

const PEM_GAP = String.raw`[\s"'+,#*]|\\[rn]`;
const PEM_BODY = new RegExp(
  String.raw`(?: BLOCK)?-----(?:${PEM_GAP}|[A-Z][\w-]{2,20}: [^\n\\]{1,80}(?=[\n\\])){0,200}([A-Za-z\d+/]{40}(?:[A-Za-z\d+/=]{1,99}|(?:${PEM_GAP}){1,40}(?=[A-Za-z\d+/]{40})){0,200})`,
  "y",
);

/** The private key that a long word is near the start of. Its header has no long word. */
export function privateKeyAround(text: string, start: number, effort: Effort): Value | undefined {
  // In QuickJS, `split` finds a text four times as fast as `indexOf`.
  const parts = text.slice(Math.max(0, start - 300), start + 3).split("PRIVATE KEY");
  if (parts.length === 1) return undefined;
  effort.spend("value");
  const body = matchAt(PEM_BODY, text, start + 3 - (parts.at(-1) as string).length)?.[1];
  const isKey = body && PEM_BODY.lastIndex > start && !isPlaceholder(body);
  return isKey ? valueBefore(PEM_BODY.lastIndex, KINDS.privateKey, body) : undefined;
}

const URL_LOGIN = /:\/\/([^\s/:@"'`]{0,64})(?::([^\s/@"'`<>{}[\]]{8,128}))?@(?=([\w.-]{1,255}))/y;
const FLAG_LOGIN = /(?<=(?: -u ?|--user[ =])["']?[\w.@+-]{1,64}):([^\s"'`]{8,128})/y;
const MADE_UP_HOST = /^(?:localhost|127\.|0\.0\.0\.0|host\.docker\.internal)|example|\.(?:test|invalid|localhost)$/i;
const STAND_IN = /^[A-Z_]+$|[Pp]ass|PASS|word|[Ss]ecret|[Tt]oken/;
const VARIABLE = /^\$[A-Za-z_]\w*$|\$\(|\*{3}/;

/** The password of `scheme://user:password@host` or `curl -u user:password`, from the first colon. */
export function loginAt(text: string, colon: number, effort: Effort): Value | undefined {
  const [, user = "", password, host] = matchAt(URL_LOGIN, text, colon) ?? [];
  if (host === undefined) {
    const given = matchAt(FLAG_LOGIN, text, colon)?.[1];
    if (given) effort.spend("value");
    return given && isPassword(given) ? valueBefore(FLAG_LOGIN.lastIndex, KINDS.login, given) : undefined;
  }
  if (!password || password === user || MADE_UP_HOST.test(host) || VARIABLE.test(password)) return undefined;
  effort.spend("value");
  // A host without a dot is most often a container beside the program, with a password to match.
  const isTyped = host.includes(".") && !isPlaceholder(password) && !STAND_IN.test(password);
  return isTyped || looksRandom(password) ? valueBefore(URL_LOGIN.lastIndex - 1, KINDS.url, password) : undefined;
}

const QUOTE = String.raw`\\?["'\`]`;
const NAME = String.raw`((?:(?:API|[Aa]pi|[Aa]ccess|[Ss]ecret|[Ll]icense) )?[\w.-]{2,64})`;
const TYPE = String.raw`(?:: ?&?[A-Za-z]{3,9}\??| string|\[\])`;
/** Each ends where a value, or its opening quote, starts. */
const GIVINGS = [
  // <add key="ApiKey" value="…">, and a variable in Kubernetes
  String.raw`${NAME}(?:${QUOTE})?,?\s{1,40}(?:${QUOTE})?[Vv]alue(?:${QUOTE})? ?[:=] ?`,
  // const apiKey: string = "…"
  `${NAME}${TYPE} ?= ?`,
  // name = …, "name": …, name := …, 'name' => …, ${NAME:-…}, env.NAME ?? …
  String.raw`${NAME}(?:${QUOTE})?[\])]?[ \t]{0,40}(?::-|:{0,3}=|\?=|=>|<-|:|\|\||\?\?| or)(?:[ \t]{0,40}|\s{1,40}(?=["'\`]))`,
  // setApiKey("…"), header("X-Api-Key", "…"), #define API_KEY "…"
  String.raw`${NAME}(?:\(|(?:${QUOTE})?, ?| )(?=[bru@]?["'\`])`,
  // <password>…, --token …, ENV API_KEY …
  `<${NAME}>`,
  String.raw`(?:\s--|\bENV |\bset |\b(?=password ))${NAME} (?!["'\`])`,
];
const GIVEN_TO = new RegExp(`(?<=${GIVINGS.join("|")})`, "y");
const CONVERSION = String.raw`(?:\[\]byte\(|Buffer\.from\(|String::from\()?`;
const OPENING = new RegExp(
  `(?<=(${CONVERSION}[bru@]?(?:${QUOTE}){1,3})?((?:Bearer|Basic|[Tt]oken|Bot|SSWS|Api-?Key) )?)`,
  "y",
);
const QUOTED = /[^\s"'`\\]{8,999}(?=\\?["'`])/y;
/** Not where a call or an index follows, as in code. */
const BARE = /[\w+/=.~!@#$%^*-]{8,999}(?![^\s"'`\\,;&<>)\]}])/y;

/** Publishable keys, public keys and certificates, addresses on a blockchain, hashes of passwords, and links. */
const NO_SECRET =
  /^(?:pk[_.-]|pub[_k-]|phc_|sb_publishable_|age1|MII|MF[kw]|AAAA[BCE]|LS0tLS1CRUdJTi|0x[\da-fA-F]{40}$|\$\w{1,13}\$|sha\d{1,3}[:-]|[a-z][a-z\d+]{1,20}:|[.~]{0,2}\/\w+\/.*[._-])|\.(?:[a-z]{2,4})$/;
const TOKEN = /^[\w+/=.~|:-]+$/;
/** A member of an object, as minified code spells it. */
const CODE = /^(?!.*[\w-]{16})[!+~-]*[A-Za-z_$][\w$]{0,15}[.=][A-Za-z_$]/;

/** The value that starts at a place, if what stands before it calls it a secret. */
export function namedValueAt(text: string, start: number, effort: Effort): Value | undefined {
  const [, quote = "", scheme = ""] = matchAt(OPENING, text, start) as RegExpExecArray;
  const name = matchAt(GIVEN_TO, text, start - scheme.length - quote.length)?.findLast(Boolean);
  const isHeader = scheme === "Bearer " || (scheme !== "" && /authorization$/i.test(name ?? ""));
  const named = isHeader ? "token" : name && readName(name, effort);
  if (!named) return undefined;
  effort.spend("value");
  const value = (quote && matchAt(QUOTED, text, start)?.[0]) || matchAt(BARE, text, start)?.[0];
  if (!value || NO_SECRET.test(value) || (!quote && !scheme && CODE.test(value))) return undefined;
  const end = start + value.length;
  if (scheme === "Basic ") return isBasicLogin(value) ? { kind: KINDS.header, start, end } : undefined;
  if (!fits(named, value)) return undefined;
  const isAws = /secret_?access_?key$|aws_?secret(?:_?key)?$/i.test(name ?? "") && /^[A-Za-z\d+/]{40}$/.test(value);
  return { kind: isHeader ? KINDS.header : isAws ? KINDS.aws : KINDS.named, start, end };
}

function fits(named: Named, value: string): boolean {
  if (named === "password") return isPassword(value);
  // A bare `key` is most often a row's or a component's, and those are hashes or UUIDs.
  if (named === "bareKey" && !/^(?=.*[A-Z])(?=.*[a-z])(?=.*\d).{24}/.test(value)) return false;
  return value.length >= (named === "token" ? 12 : 16) && TOKEN.test(value) && looksRandom(value);
}

function isPassword(value: string): boolean {
  return (
    /^[!-~]+$/.test(value) && (value.length >= 16 || /\d|[a-z][A-Z].*[a-z][A-Z]/.test(value)) && looksRandom(value)
  );
}

/** Any login looks random in base64, so it is the password in it that is judged. */
function isBasicLogin(encoded: string): boolean {
  const bare = /^[A-Za-z\d+/]*/.exec(encoded)?.[0] ?? "";
  const [, user, password] = /^([ -9;-~]*):([ -~]*)$/.exec(bare.length % 4 === 1 ? "" : atob(bare)) ?? [];
  if (user === undefined) return looksRandom(encoded);
  // Some services take their key as the user.
  const secret = password && password.length >= 8 ? password : user;
  return secret.length >= 8 && looksRandom(secret);
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function valueBefore(end: number, kind: string, secret: string): Value {
  return { kind, start: end - secret.length, end };
}
