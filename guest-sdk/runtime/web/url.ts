// The parser is whatwg-url's. Its own classes are left out: their generated argument checks are twice its size.
import parser from "whatwg-url/lib/url-state-machine.js";
import form from "whatwg-url/lib/urlencoded.js";

type Pair = [name: string, value: string];

interface UrlRecord {
  scheme: string;
  username: string;
  password: string;
  host: unknown;
  port: number | null;
  path: string | string[];
  query: string | null;
  fragment: string | null;
}

const RECORD = Symbol("record");

export class URLSearchParams {
  /** The URL whose query this is, if any. It alone then holds the pairs. */
  [RECORD]?: URL;
  #own: Pair[];

  constructor(init: string | Iterable<Pair> | Record<string, unknown> = "") {
    if (typeof init !== "object") this.#own = form.parseUrlencodedString(String(init).replace(/^\?/, ""));
    else this.#own = Array.from(Symbol.iterator in init ? init : Object.entries(init), ([a, b]) => [`${a}`, `${b}`]);
  }

  get #pairs(): Pair[] {
    return this[RECORD] ? form.parseUrlencodedString(this[RECORD][RECORD].query ?? "") : this.#own;
  }

  set #pairs(pairs: Pair[]) {
    if (this[RECORD]) this[RECORD][RECORD].query = form.serializeUrlencoded(pairs) || null;
    else this.#own = pairs;
  }

  get size(): number {
    return this.#pairs.length;
  }

  get [Symbol.toStringTag](): string {
    return "URLSearchParams";
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): string[] {
    return this.#pairs.filter(([key]) => key === name).map(([, value]) => value);
  }

  has(name: string, value?: string): boolean {
    return this.getAll(name).some((each) => value === undefined || each === value);
  }

  append(name: string, value: unknown): void {
    this.#pairs = [...this.#pairs, [name, String(value)]];
  }

  set(name: string, value: unknown): void {
    const first = this.#pairs.findIndex(([key]) => key === name);
    const others = this.#pairs.filter(([key]) => key !== name);
    this.#pairs = others.toSpliced(first < 0 ? others.length : first, 0, [name, String(value)]);
  }

  delete(name: string, value?: string): void {
    this.#pairs = this.#pairs.filter(([key, each]) => key !== name || (value !== undefined && each !== value));
  }

  sort(): void {
    this.#pairs = this.#pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b));
  }

  forEach(visit: (value: string, name: string) => void): void {
    for (const [name, value] of this) visit(value, name);
  }

  keys(): Iterable<string> {
    return this.#pairs.map(([name]) => name).values();
  }

  values(): Iterable<string> {
    return this.#pairs.map(([, value]) => value).values();
  }

  entries(): IterableIterator<Pair> {
    return this.#pairs.values();
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return form.serializeUrlencoded(this.#pairs);
  }
}

export class URL {
  [RECORD]: UrlRecord;
  #searchParams?: URLSearchParams;

  constructor(input: unknown, base?: unknown) {
    this[RECORD] = parse(input, base === undefined ? undefined : parse(base));
  }

  static parse(input: unknown, base?: unknown): URL | null {
    try {
      return new URL(input, base);
    } catch {
      return null;
    }
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return URL.parse(input, base) !== null;
  }

  get searchParams(): URLSearchParams {
    this.#searchParams ??= Object.assign(new URLSearchParams(), { [RECORD]: this });
    return this.#searchParams;
  }

  toString(): string {
    return parser.serializeURL(this[RECORD]);
  }

  toJSON(): string {
    return this.toString();
  }
}

function parse(input: unknown, baseURL?: UrlRecord): UrlRecord {
  const record = parser.basicURLParse(String(input), { baseURL });
  if (!record) throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input });
  return record;
}

type Setter = (url: UrlRecord, value: string) => void;

/** Parses a value as one part of a URL, after `prepare` has emptied that part and said that there is more to do. */
const reparse =
  (stateOverride: string, prepare: (url: UrlRecord, value: string) => unknown, strip = /^$/): Setter =>
  (url, value) =>
    prepare(url, value) && parser.basicURLParse(value.replace(strip, ""), { url, stateOverride });

const hasPath = (url: UrlRecord): boolean => !parser.hasAnOpaquePath(url);
const hasAuthority = (url: UrlRecord): boolean => !parser.cannotHaveAUsernamePasswordPort(url);
const hostOf = (url: UrlRecord): string => (url.host === null ? "" : parser.serializeHost(url.host));
const emptying = (part: "port" | "query" | "fragment") => (url: UrlRecord, value: string) =>
  Object.assign(url, { [part]: value && part !== "port" ? "" : value ? url.port : null }) && value;

const PARTS: Record<string, [get: (url: UrlRecord) => string, set?: Setter]> = {
  href: [(url) => parser.serializeURL(url), (url, value) => Object.assign(url, parse(value))],
  origin: [(url) => parser.serializeURLOrigin(url)],
  protocol: [(url) => `${url.scheme}:`, (url, value) => reparse("scheme start", () => true)(url, `${value}:`)],
  username: [(url) => url.username, (url, value) => hasAuthority(url) && parser.setTheUsername(url, value)],
  password: [(url) => url.password, (url, value) => hasAuthority(url) && parser.setThePassword(url, value)],
  host: [(url) => hostOf(url) + (url.port === null ? "" : `:${url.port}`), reparse("host", hasPath)],
  hostname: [hostOf, reparse("hostname", hasPath)],
  port: [
    (url) => `${url.port ?? ""}`,
    reparse("port", (url, value) => hasAuthority(url) && emptying("port")(url, value)),
  ],
  pathname: [
    (url) => parser.serializePath(url),
    reparse("path start", (url) => hasPath(url) && Object.assign(url, { path: [] })),
  ],
  search: [(url) => (url.query ? `?${url.query}` : ""), reparse("query", emptying("query"), /^\?/)],
  hash: [(url) => (url.fragment ? `#${url.fragment}` : ""), reparse("fragment", emptying("fragment"), /^#/)],
};

for (const [name, [get, set]] of Object.entries(PARTS)) {
  Object.defineProperty(URL.prototype, name, {
    enumerable: true,
    get(this: URL) {
      return get(this[RECORD]);
    },
    set(this: URL, value: unknown) {
      set?.(this[RECORD], String(value));
    },
  });
}
