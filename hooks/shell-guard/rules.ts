// The rules that take more than a form to tell. Those of programs/ are gathered in programs.ts.
import { type Rule, unreadableRule } from "../shared/rules.js";
import { BACK_UP, BY_HAND, CHECK, PREVIEW } from "./programs/phrases.js";

const NAME_IT = "Name the folder that you mean";
const USER_ONLY = "Only the user should do that: tell them what you need";

// biome-ignore format: a table
export const FILES = {
  wipe: { id: "files.wipe", group: "wipe", decision: "deny", catches: "Deleting or moving the project, its `.git`, the home folder or a system folder", harm: "would delete what must never go", safer: NAME_IT },
  permissions: { id: "files.permissions", group: "permissions", decision: "deny", catches: "A recursive `chmod`, `chown` or `chgrp` of the home folder or a system folder", harm: "would change who may use a system folder", safer: NAME_IT },
  device: { id: "files.device", group: "disk", decision: "deny", catches: "Writing to a disk's device, as with `dd of=/dev/sda`", harm: "would overwrite a disk", safer: "Write to an image file, or give the user the command to run" },
  outside: { id: "files.outside", group: "outside", decision: "ask", catches: "A recursive delete or `chmod` outside the project, but for temporary and cache folders; deleting or overwriting a hidden file of the home folder", harm: "would delete files outside the project", safer: CHECK },
  system: { id: "files.system", group: "outside", decision: "ask", catches: "Changing a file under `/etc`, `/usr` or their like", harm: "would change a system file", safer: BY_HAND },
  unknown: { id: "files.unknown-target", group: "outside", decision: "ask", catches: "A recursive delete of a variable or a substitution that the line doesn't define, unless its name says that it is temporary", harm: "would delete a folder that the line doesn't show", safer: "Spell the path out, or write ${NAME:?}" },
  remote: { id: "files.remote", group: "outside", decision: "ask", catches: "A recursive delete on another machine or in a container, but for temporary and generated files", harm: "would delete files on another machine or in a container", safer: CHECK },
  search: { id: "files.search-delete", decision: "ask", catches: "Deleting what `find` or `fd` finds, but for empty, temporary and generated files", harm: "would delete whatever the search finds", safer: "Run the search alone first, and delete by name" },
  list: { id: "files.list-delete", decision: "ask", catches: "`rm` under `xargs` or `parallel`, on a list that the line doesn't show", harm: "would delete whatever the list holds", safer: "Print the list first, and delete by name" },
  shred: { id: "files.shred", decision: "ask", catches: "`shred` or `srm` of a file that is not temporary", harm: "would destroy a file beyond recovery", safer: "Use rm" },
  repository: { id: "files.repository", group: "git-discard", decision: "ask", catches: "Deleting a part of `.git` other than a lock, or another repository's `.git`", harm: "would delete a repository's history, or a part of it", safer: "Use git's own commands" },
  rsync: { id: "rsync.delete", group: "infrastructure", decision: "ask", catches: "`rsync --delete` or `--remove-source-files`, unless the files are temporary or generated", harm: "would delete files as it copies", safer: PREVIEW },
} as const satisfies Record<string, Rule>;

// biome-ignore format: a table
export const SERVICES = {
  http: { id: "http.delete", group: "infrastructure", decision: "ask", catches: "A DELETE, or a POST to an address that deletes or purges, by `curl`, `wget`, HTTPie or `xh`. On this machine only the ports of well-known data stores count", harm: "would delete something through an API", safer: "Fetch it first, and tell the user what would go" },
  sqlDrop: { id: "database.drop", group: "infrastructure", decision: "ask", catches: "`DROP`, `TRUNCATE` or `ALTER … DROP` in a database's client; `drop()` in MongoDB's", harm: "would drop or empty a part of a database", safer: BACK_UP },
  sqlAll: { id: "database.all-rows", group: "infrastructure", decision: "ask", catches: "`DELETE` or `UPDATE` with no condition, and their like in MongoDB, Redis, Neo4j and Rails", harm: "would delete or change every record", safer: "Add a condition, and count what it fits first" },
  dns: { id: "nsupdate.delete", group: "infrastructure", decision: "ask", catches: "`update delete` given to `nsupdate`", harm: "would delete DNS records", safer: CHECK },
  unknown: { id: "service.delete", group: "infrastructure", decision: "ask", catches: "`delete`, `destroy`, `purge` or their like as the subcommand of a program that no other rule knows", harm: "would, by its verb, delete something", safer: CHECK },
} as const satisfies Record<string, Rule>;

// biome-ignore format: a table
export const GUARDS = {
  command: { id: "guards.barbless", decision: "ask", catches: "Any `barbless` subcommand but those that only report, and `new`, `build` and `test`, however it is started", harm: "may loosen the guards", safer: USER_ONLY },
  removal: { id: "guards.remove", decision: "ask", catches: "Removing or replacing the `barbless` package, or killing its server", harm: "would take Barbless away", safer: USER_ONLY },
  files: { id: "guards.files", decision: "ask", catches: "Changing Barbless's own files or an agent's hook settings, or removing a folder that holds them", harm: "would change the files that keep the guards on", safer: USER_ONLY },
  startUp: { id: "guards.start-up-file", decision: "ask", catches: "Rewriting a shell's start-up file, or adding a line about the `PATH`, an agent or Barbless to it", harm: "may take Barbless's launcher off the PATH", safer: "Give the user the line to add" },
  agent: { id: "guards.agent", decision: "ask", catches: "Starting an agent around the launcher: by its path or its package, with other settings, or with its hooks or prompts off", harm: "would start an agent without its guards, or turn them off", safer: "Start it by its plain name, with the user's settings" },
} as const satisfies Record<string, Rule>;

// biome-ignore format: a table
export const LINES = {
  script: { id: "shell.piped-script", group: "piped-script", decision: "ask", catches: "A download, or other text that the line doesn't show, run by a shell or an interpreter", harm: "would run a script that nobody has seen", safer: "Save it to a file and read it first" },
  interactive: { id: "shell.interactive", group: "interactive", decision: "ask", catches: "A shell or an interpreter that waits for input, under an agent that types into it with no event", harm: "would wait for input, which this agent types with no guard seeing it", safer: "Give it its work on the command line" },
  forkBomb: { id: "shell.fork-bomb", group: "halt", decision: "deny", catches: "A function that pipes into itself", harm: "would start processes until the machine stops", safer: "Leave it out" },
  hidden: { id: "shell.hidden-program", group: "unreadable", decision: "ask", catches: "A program whose name is computed, with arguments that would do harm", harm: "hides its program's name", safer: "Spell the program out" },
  unreadable: { ...unreadableRule("shell.unreadable"), group: "unreadable" },
  deny: { id: "custom.deny", decision: "deny", catches: "A command in the `deny` setting", harm: "is in shell-guard's list", safer: "Tell the user what you need" },
  ask: { id: "custom.ask", decision: "ask", catches: "A command in the `ask` setting", harm: "is in shell-guard's list", safer: "Tell the user why it is needed" },
} as const satisfies Record<string, Rule>;

/** `harm` is in place of the rule's own. */
export type Report = (rule: Rule, harm?: string) => void;
