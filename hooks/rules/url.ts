import type { ShellCommand } from "barbless/guest";
import { normalPath } from "../../patterns/paths.js";
import { fitsWildcard } from "../../patterns/wildcard.js";

export interface Address {
  scheme?: string;
  host: string;
  port?: string;
  path: string;
}

/** As browsers read it: a backslash ends the host, and all up to the last `@` is a login. */
const ADDRESS =
  /^(?:([a-z][a-z\d+.-]*):[/\\]+)?(?:[^/\\?#]*@)?(\[[^\]]*\]|[^/\\?#:]+)(?::(\d*))?([/\\][^?#]*)?(?=[?#]|$)/i;
const USUAL_PORTS: Record<string, string> = { http: "80", https: "443" };

export function addressOf(url: string): Address | undefined {
  const [, scheme, host, port, path = "/"] = ADDRESS.exec(url.trim().replace(/[\t\n\r]/g, "")) ?? [];
  if (!host) return undefined;
  const plain = (text: string): string =>
    text.replace(/%([2-7][\da-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).toLowerCase();
  return {
    scheme: scheme?.toLowerCase(),
    host: plain(host).replace(/\.$/, ""),
    port: port || undefined,
    path: normalPath(plain(path).replaceAll("\\", "/")),
  };
}

export function isUrlPattern(pattern: string): boolean {
  return !/[\s?#@]/.test(pattern) && addressOf(pattern.replace(/^!/, "")) !== undefined;
}

/** A host covers those under it, and so does a path. */
export function fitsAddress(pattern: string, { scheme = "http", host, port, path }: Address): boolean {
  const wanted = addressOf(pattern) as Address;
  return (
    (wanted.scheme ?? scheme) === scheme &&
    (wanted.port === undefined || wanted.port === (port ?? USUAL_PORTS[scheme])) &&
    (fitsWildcard(wanted.host, host) || fitsWildcard(`*.${wanted.host}`, host)) &&
    (wanted.path === "/" || fitsWildcard(wanted.path, path) || fitsWildcard(`${wanted.path}/*`, path))
  );
}

/** To these an address is only text. */
const PRINTS = /^(?:echo|printf|[ef]?grep|rg|ag|g?sed|[gm]?awk|jq|yq|test|\[\[?|export|local)$/;
/** These take an address without its scheme too. */
const FETCHES = /^(?:curl|wget|https?|xh)$/;
const TAKES_VALUE =
  /^(?:-[A-Za-z]*[odHAuFTeXbcmw]|--(?:output|data|header|user|form|upload|cookie|config|cacert|cert|key|json)[\w-]*)$/;
const WITH_SCHEME = /^(?:--?[\w-]+=)?([a-z][a-z\d+.-]*:\/\/\S+)$/i;

export function addressesIn({ program, args }: ShellCommand): Address[] {
  if (PRINTS.test(program)) return [];
  const fetches = FETCHES.test(program);
  return args.flatMap((arg, index) => {
    const isBare = fetches && /^(?:[\w-]+(?:\.[\w-]+)+|localhost)(?:[:/?]|$)/.test(arg);
    const before = args[index - 1] ?? "";
    const isValue = isBare && (TAKES_VALUE.test(before) || (program === "wget" && /^-[a-z]*O$/.test(before)));
    const url = WITH_SCHEME.exec(arg)?.[1] ?? (isBare && !isValue ? arg : undefined);
    return (url && addressOf(url)) || [];
  });
}
