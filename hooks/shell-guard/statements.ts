// What a line tells a database's client to do, in its arguments or its input.
import type { Allowance } from "../shared/allowance.js";
import type { Command } from "../shared/commands.js";
import type { Rule } from "../shared/rules.js";
import { byName } from "../shared/words.js";
import { type Report, SERVICES } from "./rules.js";

type Finder = (text: string) => Rule | undefined;

const SQL_NOISE = /'[^']*'|\/\*.*?(?:\*\/|$)|--(?=\s)[^\n]*/gs;
const SQL_DROP =
  /(?:^|[;\n]|\bbegin\b)[ \t]{0,40}(?:drop\s+(?!temp|(?:materialized\s+)?view|index|trigger|function|procedure)\w+\s|truncate\s|alter\s+table\s[^;]{0,400}\b(?:drop\s+(?!constraint|default|not\s|index|foreign|primary)|delete\s+where))/;
const SQL_CHANGE = /(?:^|[;\n])[ \t]{0,40}(?:delete\s+from|update\s+\S+\s+set)\s[^;]*/g;
const NO_CONDITION = /\bwhere\s+(?:1\s*=\s*1|true|1)\s*$/;

function inSql(text: string): Rule | undefined {
  const bare = text.replace(SQL_NOISE, " ").toLowerCase();
  if (SQL_DROP.test(bare)) return SERVICES.sqlDrop;
  const takesAll = (statement: string): boolean =>
    !/\b(?:where|limit)\b/.test(statement) || NO_CONDITION.test(statement.slice(-40));
  return bare.match(SQL_CHANGE)?.some(takesAll) ? SERVICES.sqlAll : undefined;
}

function by(...patterns: [RegExp, Rule][]): Finder {
  return (text) => patterns.find(([pattern]) => pattern.test(text))?.[1];
}

// biome-ignore format: a table
const CLIENTS = byName<Finder>([
  ["psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cqlsh ysqlsh cockroach clickhouse clickhouse-client", inSql],
  ["snowsql snow bq trino presto beeline spark-sql influx turso wrangler prisma pscale wp", inSql],
  ["mongosh mongo", by([/\.drop(?:Database|AllUsers|User)?\s*\(|\bdropDatabase\s*:/, SERVICES.sqlDrop], [/\.(?:deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}|\))/, SERVICES.sqlAll])],
  ["redis-cli valkey-cli keydb-cli", by([/^flush(?:all|db)\b[^\n]*\n/im, SERVICES.sqlAll])],
  ["cypher-shell", by([/\bdrop\s+database\b/i, SERVICES.sqlDrop], [/\bmatch\s*\(\w+\)\s*(?:detach\s+)?delete\b/i, SERVICES.sqlAll])],
  ["rails manage.py artisan", by([/\b[A-Z]\w*(?:\.all)?\.(?:delete|destroy)_all\b|\.objects\.all\(\)\.delete\(|::truncate\(/, SERVICES.sqlAll])],
  ["nsupdate", by([/^(?:update +)?del(?:ete)? /im, SERVICES.dns])],
]);

export function checkStatements({ program, args, input }: Command, allowance: Allowance, report: Report): void {
  const find = CLIENTS.get(program);
  if (!find || args.some((arg) => /^(?::memory:|--local|--dry.run)$/.test(arg))) return;
  for (const text of [...args.map((arg) => arg.replace(/^(?:--[\w-]+=|-[ceqQ](?=\w+ ))/, "")), input ?? ""]) {
    allowance.spend(text.length / 2);
    const rule = find(text);
    if (rule) report(rule);
  }
}
