import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { missingFiles } from "./errors.js";

// This module runs from src/system/ under test, and from a bundle directly in dist/ otherwise.
const ROOT = new URL(import.meta.url.endsWith(".ts") ? "../../" : "../", import.meta.url);

/** The path of a file that ships with the package, such as `wit` or `dist/cli.cjs`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, ROOT));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}

/** Throws if code is missing that is loaded only when a hook runs, where each guard would fail open. */
export function checkPackageFiles(): void {
  try {
    const present = new Set(readdirSync(packageFile("dist")));
    const needed: string[] = JSON.parse(readFileSync(packageFile("dist/contents.json"), "utf8"));
    const missing = needed.find((name) => !present.has(name));
    if (missing) throw new Error(`${packageFile(`dist/${missing}`)} is missing`);
    createRequire(packageFile("package.json")).resolve("piscina");
  } catch (error) {
    throw missingFiles(error);
  }
}
