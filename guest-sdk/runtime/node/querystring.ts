function stringify(fields: Record<string, unknown> = {}): string {
  const text = (value: unknown): string => (typeof value === "object" ? "" : encodeURIComponent(String(value ?? "")));
  return Object.entries(fields)
    .flatMap(([name, values]) => [values].flat().map((value) => `${text(name)}=${text(value)}`))
    .join("&");
}

function parse(query: string = ""): object {
  const fields: Record<string, string | string[]> = Object.create(null);
  for (const [name, value] of new URLSearchParams(query)) {
    const earlier = fields[name];
    fields[name] = earlier === undefined ? value : [earlier, value].flat();
  }
  return fields;
}

export default {
  stringify,
  parse,
  encode: stringify,
  decode: parse,
  escape: encodeURIComponent,
  unescape: decodeURIComponent,
};
