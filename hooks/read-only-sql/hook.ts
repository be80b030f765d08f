import { defineHook, type ShellCommand, type Tool } from "barbless/guest";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, unreadable } from "../shared/commands.js";
import { choice, guard, list, type Settings } from "../shared/config.js";
import { brief, Objections } from "../shared/objections.js";
import { clientRun, inContainer, isClient, WRITING_TOOLS } from "./clients.js";
import { type Dialect, findWrite } from "./sql.js";

const FIELDS = {
  decision: choice("deny", "ask"),
  unclear: choice("ask", "deny", "pass"),
  writable: list("*test.db"),
  mcpServers: list("warehouse"),
};

const DATABASE_NAME =
  /sql|postgres|maria|supabase|neon|snowflake|bigquery|redshift|clickhouse|duckdb|database|(?:^|[_-])(?:db|pg)(?:$|[_-])/i;
const SHELL = /^(?:ba|z|da)?sh$/;
const SSH_VALUES = /^-[bcDEeFIiJLlmOopQRSWw]$/;
/** Each inner line has the parser's whole budget. */
const MAX_INNER_LINES = 2;

export default defineHook({
  preToolUse: ({ tool, config }) =>
    guard(FIELDS, config, (settings) => {
      const review = new Review(settings);
      if (tool.kind === "shell") review.line(tool.command);
      else if (tool.kind === "mcp") review.mcp(tool);
      return review.objections.verdict;
    }),
});

class Review {
  readonly objections = new Objections();
  readonly #settings: Settings<typeof FIELDS>;
  readonly #allowance = new Allowance();
  #innerLines = 0;

  constructor(settings: Settings<typeof FIELDS>) {
    this.#settings = settings;
  }

  line(line: string): void {
    const problem = forEachCommand(line, this.#allowance, (command) => this.#command(command));
    if (problem) this.#unread(problem);
  }

  mcp({ server, tool, input }: Extract<Tool, { kind: "mcp" }>): void {
    const { writable, mcpServers } = this.#settings;
    if (writable.includes(server)) return;
    // Elsewhere a `query` is a search.
    const isDatabase =
      (mcpServers.includes(server) || DATABASE_NAME.test(`${server}_${tool}`)) && !/search|docs/i.test(tool);
    const keys = isDatabase ? ["sql", "query", "queries", "statement", "statements", "sqlStatements"] : ["sql"];
    const dialects: Dialect[] = /postgres|supabase|neon/i.test(server)
      ? ["postgres"]
      : ["postgres", "mysql", "sqlite", "sqlserver"];
    const finished = this.#allowance.covers(() => {
      for (const sql of keys.flatMap((key) => input[key] ?? [])) {
        this.#allowance.spend();
        if (typeof sql === "string") for (const dialect of dialects) this.#script(sql, dialect);
        else this.#unclear("SQL in a form that it doesn't know");
      }
    });
    if (!finished) this.#unread("it is too long");
  }

  #command(outer: ShellCommand): void {
    const command =
      inContainer(outer, (name) => isClient(name) || WRITING_TOOLS.test(name) || SHELL.test(name)) ?? outer;
    const { program, args } = command;
    if (program === "ssh") {
      const host = args.findIndex((arg, index) => arg[0] !== "-" && !SSH_VALUES.test(args[index - 1] ?? ""));
      this.#innerLine(args.slice(host + 1).join(" "), command);
    } else if (command !== outer && SHELL.test(program))
      this.#innerLine(args[args.findIndex((arg) => /^-\w*c$/.test(arg)) + 1] ?? "", command);
    else if (WRITING_TOOLS.test(program)) {
      if (!this.#isWritable(args) && !args.some((arg) => /^(?:--help|--version|--list|-l)$/.test(arg)))
        this.#writes(program);
    } else if (isClient(program)) {
      for (const source of command.pipedFrom) this.#allowance.spend(source.words.length * 8);
      this.#allowance.spend((command.input?.length ?? 0) / 4);
      const run = clientRun(command);
      if (!run || this.#isWritable(run.connection)) return;
      if (run.unseen) this.#unclear(run.unseen);
      for (const sql of run.scripts) this.#script(sql, run.dialect);
    }
  }

  /** A line for a shell on another machine or in a container. */
  #innerLine(line: string, { input, pipedFrom, redirects }: ShellCommand): void {
    this.#allowance.spend(line.length + (input?.length ?? 0));
    const text = line || (input ?? "");
    if (!/sql|pgcli|mycli|maria|duckdb|dropdb|createdb|(?:drop|create)user|pg_restore/.test(text)) return;
    if (line && (pipedFrom.length > 0 || redirects.some(({ operator }) => operator[0] === "<")))
      this.#unclear("SQL from its input");
    if (++this.#innerLines > MAX_INNER_LINES) this.#unread("it runs too many remote commands");
    else this.line(text);
  }

  #script(sql: string, dialect: Dialect): void {
    this.#allowance.spend(sql.length);
    const finding = findWrite(sql, dialect);
    if (finding?.kind === "writes") this.#writes(finding.what);
    else if (finding) this.#unclear(finding.what);
  }

  #isWritable(connection: string[]): boolean {
    return this.#settings.writable.some((pattern) =>
      connection.some((each) => {
        this.#allowance.spend(each.length);
        return fitsWildcard(pattern, each);
      }),
    );
  }

  #writes(what: string): void {
    this.objections.add(
      this.#settings.decision,
      `Databases are read-only here, and ${brief(what, 40)} may change one. Give the user the statement to run.`,
    );
  }

  #unclear(what: string): void {
    this.objections.add(
      this.#settings.unclear,
      `Databases are read-only here, and read-only-sql can't judge ${brief(what)}. Write the query out in full.`,
    );
  }

  #unread(problem: string): void {
    this.objections.add(this.#settings.unclear, unreadable("read-only-sql", problem));
  }
}
