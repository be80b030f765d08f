import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

// This module runs from src/system/ under test, and from a bundle directly in dist/ otherwise.
const ROOT = new URL(import.meta.url.endsWith(".ts") ? "../../" : "../", import.meta.url);

/** The path of a file that ships with the package, such as `wit` or `dist/cli.cjs`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, ROOT));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}
