// What a run of SQL statements would destroy.
import { nameSome } from "../../../../common/display.ts";
import { isAlwaysTrue, splitOutsideBrackets } from "./conditions.ts";
import type { Dialect, Token } from "./tokens.ts";

type Tokens = readonly Token[];

interface Loss {
  /** Starts the sentence that the names finish. */
  readonly action: string;
  readonly names: readonly string[];
  /** The statement says `IF EXISTS`, as set-up scripts do. */
  readonly tentative?: boolean;
  readonly rowsOnly?: boolean;
}

const HOLDS_DATA = /^(?:TABLES?|DATABASE|SCHEMA|KEYSPACE|TABLESPACE|CATALOG|MEASUREMENT|SERIES|STAGE|USER|ROLE|LOGIN)$/;
const TAKES_COLUMNS_WITH_IT = /^(?:TYPE|DOMAIN|EXTENSION)$/;
const NOT_A_COLUMN =
  /^(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|DEFAULT|NOT|IDENTITY|EXPRESSION|PROJECTION|TRIGGER|SYSTEM|ROW|MASKING|CLUSTERING)$/;
/** After these a verb names an event or a lock, as in `ON DELETE CASCADE` and `FOR UPDATE`. */
const BEFORE_A_MENTION = /^(?:ON|FOR|DO|KEY|AFTER|BEFORE|OF|OR|SELECT|WHERE|AND|\.|,|=)$/;
const ONLY_DESCRIBES = /^(?:GRANT|REVOKE|DENY|COMMENT|SHOW|PRAGMA|MERGE|HELP|DESCRIBE)$/;
const FILLER = /^(?:IF|NOT|EXISTS|ONLY|FROM|TABLE|COLUMN|BY|LOW_PRIORITY|QUICK|IGNORE|\*)$/;
const ROUTINE = /^(?:TRIGGER|PROCEDURE|PROC|FUNCTION|EVENT|RULE|POLICY|PUBLICATION|TASK)$/;
const VERB = /^(?:DROP|TRUNCATE|DELETE|UPDATE|ALTER|CREATE)$/;
const ENDS_A_CLAUSE = /^(?:RETURNING|ORDER|GO|SELECT|INSERT|COMMIT|ROLLBACK|END|PRINT|EXEC)$/;

/** Follows one session, so that it knows which tables are its own and which changes are rolled back. */
export class SqlLosses {
  private readonly dialect: Dialect;
  private readonly made = new Set<string>();
  private losses: Loss[] = [];
  private transactionStart: number | undefined;
  private insideRoutine = false;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  /** One sentence for each kind of loss. A database that is `new` has nothing for `DROP ... IF EXISTS` to find. */
  sentences(isNew = false): string[] {
    const byAction = new Map<string, Set<string>>();
    for (const { action, names, tentative } of this.losses) {
      if (isNew && tentative) continue;
      const all = byAction.get(action) ?? new Set();
      for (const name of names) all.add(name);
      byAction.set(action, all);
    }
    return [...byAction].map(([action, names]) => `${action} ${nameSome([...names], "name")}.`);
  }

  read(statement: Tokens): void {
    const [first = "", second = ""] = statement.slice(0, 2).map(({ key }) => key);
    if (this.insideRoutine) this.insideRoutine = first !== "END" || /^(?:IF|LOOP|WHILE|CASE|REPEAT)$/.test(second);
    else if (first === "CREATE" && definesRoutine(statement)) {
      this.insideRoutine = has(statement, "BEGIN") && !has(statement.slice(-3), "END");
    } else if (first === "ROLLBACK" && !has(statement, "TO")) this.rollBack();
    else if (first === "COMMIT" || first === "END") this.transactionStart = undefined;
    else if (/^(?:BEGIN|START)$/.test(first) && statement.length <= 2) this.transactionStart ??= this.losses.length;
    else if (!ONLY_DESCRIBES.test(first) && (first !== "EXPLAIN" || has(statement, "ANALYZE"))) {
      for (const clause of clausesOf(statement)) this.readClause(clause);
    }
  }

  private rollBack(): void {
    const undone = this.losses.splice(this.transactionStart ?? this.losses.length);
    // These servers commit as soon as a table is dropped or truncated.
    const commitsEarly =
      (this.dialect === "mysql" || this.dialect === "other") && undone.some((loss) => !loss.rowsOnly);
    if (commitsEarly) this.losses = this.losses.concat(undone);
    this.transactionStart = undefined;
  }

  private readClause(clause: Tokens): void {
    const verb = clause[0]?.key;
    if (verb === "CREATE") {
      const kind = clause.slice(0, 5).findIndex(({ key }) => HOLDS_DATA.test(key));
      const mayExist = clause[kind + 1]?.key === "IF" && !/^TEMP/.test(clause[1]?.key ?? "");
      if (kind > 0 && !mayExist) this.made.add(nameAt(clause, kind + 1).toLowerCase());
      return;
    }
    for (const loss of verb === "ALTER" ? lossesOfAlter(clause) : lossOf(clause)) {
      const names = loss.names.filter((name) => name !== "" && !this.isOwn(name));
      if (names.length > 0) this.losses.push({ ...loss, names });
    }
  }

  private isOwn(name: string): boolean {
    const lower = name.toLowerCase();
    return this.made.has(lower) || /^(?:#|pg_temp\.)/.test(lower);
  }
}

function has(tokens: Tokens, word: string): boolean {
  return tokens.some(({ key }) => key === word);
}

function definesRoutine(statement: Tokens): boolean {
  const kind = statement.slice(0, 10).find(({ key }) => ROUTINE.test(key) || HOLDS_DATA.test(key));
  return kind !== undefined && ROUTINE.test(kind.key);
}

/** Each part that starts with a verb. There may be several: in a `WITH`, in a block, or where semicolons are optional. */
function clausesOf(statement: Tokens): Token[][] {
  const clauses: Token[][] = [];
  let current: Token[] | undefined;
  let depth = 0;
  for (const [at, token] of statement.entries()) {
    const { key } = token;
    const isAlteration =
      current?.[0]?.key === "ALTER" && !(key === "DROP" && HOLDS_DATA.test(statement[at + 1]?.key ?? ""));
    const isVerb =
      VERB.test(key) && !BEFORE_A_MENTION.test(statement[at - 1]?.key ?? "") && statement[at + 1]?.key !== "(";
    if (isVerb && !isAlteration) {
      current = [];
      clauses.push(current);
      depth = 0;
    } else if (key === "(") depth++;
    else if (
      key === ")"
        ? --depth < 0
        : depth === 0 && ENDS_A_CLAUSE.test(key) && !(key === "END" && current && isInCase(current))
    ) {
      current = undefined;
    }
    current?.push(token);
  }
  return clauses;
}

function isInCase(clause: Tokens): boolean {
  return clause.findLast(({ key }) => key === "THEN" || key === "CASE") !== undefined;
}

/** The dotted name that starts here, after any filler words. */
function nameAt(tokens: Tokens, start: number): string {
  let at = start;
  while (FILLER.test(tokens[at]?.key ?? "")) at++;
  let name = "";
  for (let joins = true; at < tokens.length; at++) {
    const { kind, text } = tokens[at] as Token;
    const isJoiner = kind === "symbol" && ".#:-".includes(text);
    if (!isJoiner && (!joins || kind === "symbol")) break;
    name += text;
    joins = isJoiner;
  }
  return name;
}

function namesFrom(tokens: Tokens, start: number): string[] {
  return splitOutsideBrackets(tokens.slice(start), ",").map((part) => nameAt(part, 0));
}

function touchesEveryRow(clause: Tokens): boolean {
  const [head = [], condition] = splitOutsideBrackets(clause, "WHERE");
  if (has(clause.slice(-3), "LIMIT") || clause[1]?.key === "TOP") return false;
  return condition ? isAlwaysTrue(condition) : !has(head, "JOIN");
}

function lossOf(clause: Tokens): Loss[] {
  const [verb, next = "", third] = clause.slice(0, 3).map(({ key }) => key);
  if (verb === "TRUNCATE") return [{ action: "Deletes every row of", names: namesFrom(clause, 1) }];
  if (verb === "DELETE" || verb === "UPDATE") {
    if ((verb === "UPDATE" && !has(clause, "SET")) || !touchesEveryRow(clause)) return [];
    const action = `${verb === "DELETE" ? "Deletes" : "Overwrites values in"} every row of`;
    return [{ action, names: [nameAt(clause, 1)], rowsOnly: true }];
  }
  if (next === "OWNED") return [{ action: "Drops everything owned by", names: namesFrom(clause, 2) }];
  if (!HOLDS_DATA.test(next) && !(TAKES_COLUMNS_WITH_IT.test(next) && has(clause, "CASCADE"))) return [];
  return [{ action: `Drops the ${next.toLowerCase()}`, names: namesFrom(clause, 2), tentative: third === "IF" }];
}

function lossesOfAlter(clause: Tokens): Loss[] {
  if (clause[1]?.key !== "TABLE") return [];
  const names = [nameAt(clause, 2)];
  return splitOutsideBrackets(clause, ",").flatMap((change) => {
    const at = change.findIndex(({ key }) => /^(?:DROP|TRUNCATE|DELETE)$/.test(key));
    const [verb, next = ""] = at < 0 ? [] : change.slice(at, at + 2).map(({ key }) => key);
    if (verb === "DELETE")
      return next === "WHERE" && touchesEveryRow(change) ? [{ action: "Deletes every row of", names }] : [];
    if (next === "PARTITION") return [{ action: "Deletes a partition of", names }];
    return verb === "DROP" && !NOT_A_COLUMN.test(next)
      ? [{ action: `Drops the column ${nameAt(change, at + 1)} of`, names }]
      : [];
  });
}
