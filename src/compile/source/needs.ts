import type { Uses } from "./bundle-author.js";
import type { Needs } from "./records.js";

export function needsOf(_uses: Uses, unresolved: ReadonlySet<string>): Needs {
  return { missing: [...unresolved], grants: {} };
}
