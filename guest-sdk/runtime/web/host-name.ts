// Stands in for tr46 in whatwg-url, whose Unicode tables are 200 KB. The engine's normalisation covers the usual cases.
import punycode from "punycode/punycode.es6.js";

export function toASCII(domain: string): string {
  const mapped = domain
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u00ad\u200b\u2060\ufeff]|[\ufe00-\ufe0f]/g, "");
  return punycode.toASCII(mapped);
}
