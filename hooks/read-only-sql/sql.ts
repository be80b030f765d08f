export type Dialect = "postgres" | "mysql" | "sqlite" | "sqlserver";

/** `writes` is sure, and `unclear` is not. */
export interface Finding {
  kind: "writes" | "unclear";
  what: string;
}

const NAME = /[A-Za-z_\x80-\uffff][\w$\x80-\uffff]*/;
const BLOCK_COMMENT = /\/\*.*?(?:\*\/|$)/s;
const STANDARD = [/'[^']*'?/, /"[^"]*"?/, BLOCK_COMMENT];
const oneOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "gs");

/** Strings, comments and a client's own commands. To read one as another database would is how a statement hides. */
const TOKENS: Record<Dialect, RegExp> = {
  postgres: oneOf(
    /\$((?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?)\$.*?(?:\$\1\$|$)/s,
    /[eE]'(?:[^'\\]|\\.|''|'[ \t]*[\r\n]\s*')*'?/s,
    NAME,
    ...STANDARD,
    /--[^\r\n]*|\\[^\n]*/,
  ),
  mysql: oneOf(/'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|`[^`]*`?/s, BLOCK_COMMENT, /(?:#|--(?=[ \t\r\n]))[^\n]*|\\./s),
  sqlite: oneOf(...STANDARD, /`[^`]*`?|\[[^\]]*\]?|--[^\n]*|(?<=^|\n)\.[^\n]*/),
  sqlserver: oneOf(...STANDARD, /\[(?:[^\]]|\]\])*\]?|--[^\r\n]*/),
};

const HARMLESS_CLIENT_COMMAND =
  /^(?:\\(?:[Ggq]|(?:d[a-zA-Z]{0,3}|l|list|z|sf|sv|x|a|t|c|connect|conninfo|timing|pset|echo)\+?(?: [\w .*"+-]*)?;?)|\.(?:tables|schema|fullschema|indexes|indices|databases|dbinfo|headers?|mode|width|timer|nullvalue|dump|show|quit|exit)(?: (?:[\w .%]|-(?!-)|--(?=\w+\s*$))*)?)\s*$/;
const READING =
  /^(?:select|with|values|table|from|show|describe|desc|explain|summarize|use|begin|start transaction|commit|rollback|end|go|exit|quit)\b/;
const HARMLESS_SETTING =
  /^set (?:local |session )?(?:search_path|statement_timeout|time ?zone|nocount|transaction read only)\b/;
const READING_PRAGMA =
  /^pragma (?:\w+\.)?(?:(?:table|index|foreign_key|database)_(?:x?info|list|check)\b|(?:integrity|quick)_check\b|(?:\w+_(?:version|count|size)|journal_mode|foreign_keys|encoding)$)/;
const WRITING =
  /(?<![a-z_]|[a-z_]\.)(?:(?:update|delete|merge|into|drop|alter|create|grant|revoke|exec|execute|shutdown|dbcc)(?![\w$])|(?:insert|truncate)(?![\w$]| ?\())/;
const WRITING_FUNCTION =
  /\b(?:setval|nextval|set_config|pg_(?:terminate|cancel)_backend|pg_(?:reload|rotate|promote|switch|create|drop|stat_reset|file_)\w*|lo_(?:import|export|unlink|creat|put|from)\w*|dblink\w*|query_to_xml\w*|writefile|load_extension|edit|sys_exec|sys_eval|openrowset|openquery)(?= ?\()/;

/** The first thing in a script that is not known to only read. */
export function findWrite(sql: string, dialect: Dialect): Finding | undefined {
  let unclear: Finding | undefined;
  const bare = sql.replace(TOKENS[dialect], (token) => {
    if (/^[\\.]/.test(token)) {
      if (!HARMLESS_CLIENT_COMMAND.test(token)) unclear ??= { kind: "unclear", what: `the command ${token}` };
      return /^\\[Gg]/.test(token) ? ";" : " ";
    }
    // MySQL runs what is in `/*! … */`, and some databases let comments nest.
    if (/^\/\*(?:M?!|.*\/\*)/s.test(token)) unclear ??= { kind: "unclear", what: "a comment that may hold code" };
    if (/^(?:\/\*|--|#)/.test(token)) return " ";
    // A quoted name may be a function's.
    const quotedName = /^["`[](\w+)["`\]]$/.exec(token)?.[1];
    if (quotedName && WRITING_FUNCTION.test(`${quotedName.toLowerCase()}(`)) return ` ${quotedName}`;
    return /^[eE]?['"`[$]/.test(token) ? " ? " : token;
  });
  for (const written of bare.toLowerCase().replace(/\s+/g, " ").split(";")) {
    const word = writingWord(written.replace(/^[ (]+| $/g, ""));
    if (word?.[0] === "$") unclear ??= { kind: "unclear", what: "SQL with a variable in it" };
    else if (word) return { kind: "writes", what: word.toUpperCase() };
  }
  return unclear;
}

function writingWord(statement: string): string | undefined {
  if (statement === "") return undefined;
  const isKnown =
    READING.test(statement) ||
    HARMLESS_SETTING.test(statement) ||
    READING_PRAGMA.test(statement) ||
    /^copy (?:\(.*\)|[\w.? ]+) ?to stdout\b[^)]*\)?$/.test(statement);
  if (!isKnown) return statement.split(/[ (]/, 1)[0];
  return (WRITING.exec(statement.replace(/^show create /, "")) ?? WRITING_FUNCTION.exec(statement))?.[0];
}
