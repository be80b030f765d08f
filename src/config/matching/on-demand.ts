import { createRequire } from "node:module";

export function unbash(): typeof import("unbash") {
  return createRequire(import.meta.url)("unbash");
}
