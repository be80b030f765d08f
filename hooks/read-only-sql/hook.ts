import { defineHook, type ShellCommand, type Tool } from "barbless/guest";
import { fitsWildcard } from "../../patterns/wildcard.js";
import { Allowance } from "../shared/allowance.js";
import { forEachCommand, mayName } from "../shared/commands.js";
import { choice, guard, list, type Settings } from "../shared/config.js";
import { brief } from "../shared/objections.js";
import { Ruling, rulesSetting } from "../shared/rules.js";
import { clientRun, isClient, NAMES, WRITING_TOOLS } from "./clients.js";
import { RULES } from "./rules.js";
import { type Dialect, findWrite } from "./sql.js";

const FIELDS = {
  decision: choice("deny", "ask"),
  unclear: choice("ask", "deny", "pass"),
  writable: list("*test.db"),
  mcpServers: list("warehouse"),
  rules: rulesSetting(Object.values(RULES)),
};

const DATABASE_NAME =
  /sql|postgres|maria|supabase|neon|snowflake|bigquery|redshift|clickhouse|duckdb|database|(?:^|[_-])(?:db|pg)(?:$|[_-])/i;

export default defineHook({
  preToolUse: ({ tool, config }) =>
    guard(FIELDS, config, (settings) => {
      const review = new Review(settings);
      if (tool.kind === "shell") review.line(tool.command);
      else if (tool.kind === "mcp") review.mcp(tool);
      return review.ruling.verdict;
    }),
});

class Review {
  readonly ruling: Ruling;
  readonly #settings: Settings<typeof FIELDS>;
  readonly #allowance = new Allowance();

  constructor(settings: Settings<typeof FIELDS>) {
    this.ruling = new Ruling(settings.rules);
    this.#settings = settings;
  }

  line(line: string): void {
    if (!mayName(line, NAMES)) return;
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

  #command(command: ShellCommand): void {
    const { program, args } = command;
    if (WRITING_TOOLS.test(program)) {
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
    this.ruling.object(RULES.write, `Databases are read-only here, and ${brief(what, 40)}`, {
      decision: this.#settings.decision,
    });
  }

  #unclear(what: string): void {
    const harm = `can't judge ${brief(what)}`;
    this.ruling.object(RULES.unclear, "Databases are read-only here, and read-only-sql", {
      harm,
      decision: this.#settings.unclear,
    });
  }

  #unread(problem: string): void {
    this.ruling.unread(RULES.unreadable, "read-only-sql", problem, this.#settings.unclear);
  }
}
