import { parseFlags, type ShellCommand } from "barbless/guest";
import type { Dialect } from "./sql.js";

/** What one run of a database's client is told to do. */
export interface ClientRun {
  dialect: Dialect;
  scripts: string[];
  /** Why there may be more than `scripts`. */
  unseen?: string;
  /** The arguments that say which database it is. */
  connection: string[];
}

interface Client {
  dialect: Dialect;
  /** The flags that hold SQL, that name a file of SQL, that say which database, and the others with a value. */
  sql: string;
  file: string;
  connection: string;
  other: string;
}

const POSTGRES: Client = {
  dialect: "postgres",
  sql: "-c --command",
  file: "-f --file",
  connection: "-h -d --host --dbname",
  other: "-U -p -P -F -R -T -o -L -v --username --port --pset --set --variable",
};
const MYSQL: Client = {
  dialect: "mysql",
  sql: "-e --execute --init-command",
  file: "",
  connection: "-h -D --host --database",
  other: "-u -P -S --user --port --socket",
};
const SQLITE: Client = {
  dialect: "sqlite",
  sql: "--cmd -c -s",
  file: "--init -f",
  connection: "",
  other: "--separator --nullvalue --newline --vfs",
};
const CLIENTS = new Map<string, Client>([
  ["psql", POSTGRES],
  ["pgcli", POSTGRES],
  ["mysql", MYSQL],
  ["mariadb", MYSQL],
  ["mycli", MYSQL],
  ["sqlite3", SQLITE],
  ["sqlite", SQLITE],
  ["duckdb", { ...SQLITE, dialect: "postgres" }],
  ["sqlcmd", { dialect: "sqlserver", sql: "-Q -q", file: "-i", connection: "-S -d", other: "-U -P -o -s -h -v" }],
]);

export const WRITING_TOOLS: RegExp = /^(?:dropdb|createdb|dropuser|createuser|pg_restore|mysqlimport)$/;

export const NAMES: RegExp = new RegExp([...CLIENTS.keys(), WRITING_TOOLS.source.slice(1, -1)].join("|"));

export function isClient(program: string): boolean {
  return CLIENTS.has(program);
}

export function clientRun({ program, args, words, input, redirects, pipedFrom }: ShellCommand): ClientRun | undefined {
  const client = CLIENTS.get(program);
  if (!client) return undefined;
  const [sql = [], file = [], connection = [], other = []] = [
    client.sql,
    client.file,
    client.connection,
    client.other,
  ].map((names) => names.split(" "));
  const hasSqlOperands = client.sql === SQLITE.sql;
  // SQLite's long flags have one dash, and MySQL's password is joined to its flag.
  const plain = hasSqlOperands
    ? args.map((arg) => arg.replace(/^-(?=\w\w)/, "--"))
    : args.filter((arg) => client !== MYSQL || !/^-p./.test(arg));
  const flags = parseFlags(plain, { withValue: [...sql, ...file, ...connection, ...other] });
  const given = [...flags.values(...sql), ...(hasSqlOperands ? flags.operands.slice(1) : [])];
  const fed = redirects.findLast(({ operator }) => operator[0] === "<");
  const scripts = input === undefined ? given : [...given, input];

  const sources = [
    ...words,
    ...(fed ? [fed.target] : []),
    ...pipedFrom.flatMap((source) => [...source.words, ...source.redirects.map(({ target }) => target)]),
  ];
  const computed = sources.flatMap(({ text, expands }) =>
    expands && /[$`]/.test(text) ? text.replace(/^--[\w-]+=|^-\w/, "") : [],
  );
  const whole = scripts.join("\n");
  const unseen = flags.values(...file).some((path) => path !== "-")
    ? "SQL from a file"
    : input === undefined && (fed || pipedFrom.length > 0) && fed?.target.text !== "/dev/null"
      ? "SQL from its input"
      : computed.length > 20 ||
          computed.some((text) => whole.includes(text)) ||
          flags.values("-v", "--set", "--variable").some((each) => !each.startsWith("ON_ERROR_STOP="))
        ? "SQL with a variable in it"
        : undefined;
  return {
    dialect: client.dialect,
    scripts,
    unseen,
    connection: [...flags.values(...connection), ...flags.operands.slice(0, 1)],
  };
}
