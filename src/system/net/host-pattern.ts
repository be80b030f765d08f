/** Where a request goes, with the host as `URL` spells it. */
export interface Destination {
  hostname: string;
  port: number;
}

const PATTERN = /^(?<anySubdomain>\*\.)?(?<host>\[[\da-f:.]+\]|[^\s:/@?#\\[\]]+)(?::(?<port>\d+))?$/i;

/** Whether a pattern covers a destination: `example.com`, `*.example.com`, `[::1]` or `*`, each with a port or any. */
export function matchesHost(pattern: string, { hostname, port }: Destination): boolean {
  const parts = PATTERN.exec(pattern)?.groups;
  if (!parts || (parts.port !== undefined && Number(parts.port) !== port)) return false;
  if (parts.host === "*") return true;
  if (!URL.canParse(`http://${parts.host}`)) return false;
  const named = destinationOf(new URL(`http://${parts.host}`)).hostname;
  return parts.anySubdomain ? hostname.endsWith(`.${named}`) : hostname === named;
}

export function destinationOf(url: URL): Destination {
  return {
    hostname: url.hostname.replace(/\.$/, ""),
    port: Number(url.port || (url.protocol === "https:" ? 443 : 80)),
  };
}

/** The address that a host is written as, if it is one. */
export function literalAddress(hostname: string): string | undefined {
  if (hostname.startsWith("[")) return hostname.slice(1, -1);
  return /^[\d.]+$/.test(hostname) ? hostname : undefined;
}
