/** Whether `path` is `folder` or lies under it. Both are absolute. It goes by name alone: resolve links first. */
export function isInside(folder: string, path: string): boolean {
  const outer = normalPath(folder);
  const inner = normalPath(path);
  return inner.startsWith(outer) && (outer === "/" || inner.length === outer.length || inner[outer.length] === "/");
}

/** An absolute path without `.`, `..` or a needless slash. */
export function normalPath(path: string): string {
  if (!/\/\.{0,2}(?:\/|$)/.test(path)) return path;
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}
