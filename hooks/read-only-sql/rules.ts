import { type Rule, unreadableRule } from "../shared/rules.js";

// biome-ignore format: a table
export const RULES = {
  write: { id: "sql.write", decision: "deny", catches: "SQL that is not known to only read, and tools such as `dropdb`", harm: "may change one", safer: "Give the user the statement to run" },
  unclear: { id: "sql.unclear", decision: "ask", catches: "SQL from a file, a pipe or a variable", harm: "can't judge it", safer: "Write the query out in full" },
  unreadable: unreadableRule("sql.unreadable"),
} as const satisfies Record<string, Rule>;
