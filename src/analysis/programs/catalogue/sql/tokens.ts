// Cuts SQL into statements and the client's own commands. It knows quoting and comments, and nothing of meaning.

export type Dialect = "postgres" | "mysql" | "sqlite" | "sqlserver" | "other";

export interface Token {
  /** A `name` is a quoted identifier. */
  readonly kind: "word" | "name" | "string" | "symbol";
  /** Without its quotes. */
  readonly text: string;
  /** Upper case for a word, the text of a symbol, and empty for anything quoted. */
  readonly key: string;
}

/** A statement, or a line for the client itself such as `\i file` or `.shell ls`. */
export type Piece = readonly Token[] | string;

const WORD = /[\w$@\u0080-\uffff]+/y;
const DOLLAR_QUOTE = /\$(?:[A-Za-z_]\w{0,62})?\$/y;
const MYSQL_LIVE_COMMENT = /\/\*M?!\d*/y;
const MYSQL_TERMINATOR = /\\[gG]/y;
/** To the end of the line, or to the two backslashes after which psql reads SQL again. A shell escape takes it all. */
const REST_OF_COMMAND = /\\(?!!)[^\n]*?(?=\\\\|\n|$)|[^\n]+/y;
const LINE_COMMENT: Readonly<Record<Dialect, RegExp>> = {
  postgres: /--/y,
  mysql: /#|--(?=\s|$)/y,
  sqlite: /--/y,
  sqlserver: /--/y,
  other: /--|\/\/|#/y,
};
/** What starts a client's command where a statement could start. */
const CLIENT_COMMAND: Readonly<Record<Dialect, RegExp>> = {
  postgres: /\\/y,
  mysql: /\\|(?:system|source|delimiter)\s/iy,
  sqlite: /\./y,
  sqlserver: /:|!!/y,
  other: /[!@\\]|(?:source|host)\s/iy,
};

export function* splitSql(sql: string, dialect: Dialect): Generator<Piece> {
  let tokens: Token[] = [];
  let at = 0;
  const ahead = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(sql)?.[0];
  };
  const takeUntil = (end: string): string => {
    const found = sql.indexOf(end, at);
    const text = sql.slice(at, found < 0 ? undefined : found);
    at += text.length + end.length;
    return text;
  };
  const takeQuoted = (quote: string, escapes: boolean): string => {
    const start = ++at;
    while (at < sql.length && (sql[at] !== quote || sql[at + 1] === quote)) {
      at += sql[at] === quote || (escapes && sql[at] === "\\") ? 2 : 1;
    }
    return sql.slice(start, at++).replaceAll(quote + quote, quote);
  };
  const backslashEscapes = dialect === "mysql" || dialect === "other";

  while (at < sql.length) {
    const character = sql[at] ?? "";
    if (/\s/.test(character)) at++;
    else if (ahead(LINE_COMMENT[dialect])) takeUntil("\n");
    else if (dialect === "mysql" && ahead(MYSQL_LIVE_COMMENT)) at = MYSQL_LIVE_COMMENT.lastIndex;
    else if (sql.startsWith("/*", at)) {
      at += 2;
      takeUntil("*/");
    } else if (character === ";" || (dialect === "mysql" && ahead(MYSQL_TERMINATOR))) {
      at += character === ";" ? 1 : 2;
      yield tokens;
      tokens = [];
    } else if ((tokens.length === 0 || character === "\\") && ahead(CLIENT_COMMAND[dialect])) {
      yield tokens;
      tokens = [];
      yield ahead(REST_OF_COMMAND)?.trim() ?? "";
      at = REST_OF_COMMAND.lastIndex + (sql[REST_OF_COMMAND.lastIndex] === "\\" ? 2 : 0);
    } else if (character === "'") {
      tokens.push({ kind: "string", key: "", text: takeQuoted("'", backslashEscapes || tokens.at(-1)?.key === "E") });
    } else if (character === '"' || character === "`" || (character === "[" && dialect.startsWith("sql"))) {
      const text = takeQuoted(character === "[" ? "]" : character, backslashEscapes && character === '"');
      tokens.push({ kind: "name", key: "", text });
    } else if (dialect !== "mysql" && ahead(DOLLAR_QUOTE)) {
      const quote = sql.slice(at, DOLLAR_QUOTE.lastIndex);
      at += quote.length;
      tokens.push({ kind: "string", key: "", text: takeUntil(quote) });
    } else {
      const word = ahead(WORD);
      const text = word ?? character;
      at += text.length;
      tokens.push({ kind: word ? "word" : "symbol", text, key: text.toUpperCase() });
    }
  }
  yield tokens;
}
