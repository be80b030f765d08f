import { fileURLToPath, fileUrlOf } from "./file-url.js";
import path from "./path.js";

/** The build adds the URL classes to the globals only for a script that names them. */
const { URL, URLSearchParams } = globalThis;

function pathToFileURL(name: string): object {
  const href = fileUrlOf(path.resolve(name) + (/.\/$/.test(name) ? "/" : ""));
  if (URL) return new URL(href);
  return { href, protocol: "file:", pathname: href.slice("file://".length), toString: () => href, toJSON: () => href };
}

/** The old interface, on the new parser. */
function parse(text: string, parsesQuery: boolean = false): object {
  const isWhole = URL.canParse(text);
  const { protocol, host, hostname, port, pathname, search, hash, href, searchParams } = new URL(text, "x://x");
  const orNull = (parts: object): object =>
    Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, value || null]));
  return {
    ...orNull(isWhole ? { protocol, host, hostname, port } : { protocol: "", host: "", hostname: "", port: "" }),
    ...orNull({ pathname, search, hash, path: pathname + search, href: isWhole ? href : text }),
    query: parsesQuery ? Object.fromEntries(searchParams) : search.slice(1) || null,
  };
}

export default { fileURLToPath, pathToFileURL, ...(URL && { URL, URLSearchParams, parse }) };
