// Nearly every ES module turns its URL into a path, so this does without the URL parser.

export function fileUrlOf(absolutePath: string): string {
  return `file://${encodeURI(absolutePath).replace(/[#?]/g, encodeURIComponent)}`;
}

export function fileURLToPath(url: unknown): string {
  const [, path] = /^file:\/\/(?:localhost)?(\/[^?#]*)/.exec(String(url)) ?? [];
  if (path !== undefined) return decodeURIComponent(path);
  throw Object.assign(new TypeError("The URL must be of scheme file"), { code: "ERR_INVALID_URL_SCHEME" });
}
