import { type Rule, unreadableRule } from "../shared/rules.js";

// biome-ignore format: a table
export const RULES = {
  secret: { id: "protected.secret", decision: "deny", catches: "Reading or changing a secret file: by a file tool, a file command, git, a search with a filter, or inline code", harm: "holds secrets, and is not to be read or changed", safer: "Ask the user for what you need" },
  load: { id: "protected.secret-load", decision: "ask", catches: "`source` of a secret file, which shows nothing by itself", harm: "holds secrets, which any later command could print", safer: "Let the program load the file itself" },
  seed: { id: "protected.secret-overwrite", decision: "ask", catches: "Copying an example over a secret file that is there, or may be", harm: "may be there already, and its secrets would be lost", safer: "Copy with cp -n" },
  readOnly: { id: "protected.read-only", decision: "deny", catches: "Changing a lock file, `.git`, Barbless's files or an agent's hook settings, or removing a folder that holds those settings", harm: "is protected from changes", safer: "Use the tool that owns it, or ask the user" },
  lock: { id: "protected.lock-removal", decision: "ask", catches: "Removing a lock file, unless the same line then runs a package manager", harm: "pins the project's dependencies", safer: "Have the package manager write it anew in the same line" },
  launcher: { id: "protected.launcher", decision: "ask", catches: "An edit that replaces a shell's start-up file, or touches Barbless's line in it", harm: "puts Barbless's launcher on the PATH", safer: "Give the user the line to change" },
  unreadable: unreadableRule("protected.unreadable"),
} as const satisfies Record<string, Rule>;
