// Programs that run the SQL they are given.
import { isScratch } from "../../../../common/places.ts";
import { isKnown } from "../../../../common/unknown.ts";
import type { Context } from "../../../context.ts";
import { readFile, readInputs } from "../../../files.ts";
import { absolutePath } from "../../../locate.ts";
import type { Call, Cli, Handler } from "../define.ts";
import { DATABASE, runSql, type Stake } from "./session.ts";
import type { Dialect } from "./tokens.ts";

/** Where a client finds its statements, besides standard input. */
interface Sources {
  readonly text?: string;
  readonly file?: string;
  /** The operands from this one on, counting from 0. */
  readonly operands?: number;
}

function scriptsOf({ options, operands, stdin, context }: Call, sources: Sources): string[] {
  const texts = options.values(...(sources.text?.split(" ") ?? []));
  const files = options.values(...(sources.file?.split(" ") ?? [])).map((path) => readInputs(context, [path], stdin));
  return [...texts, ...files, ...operands.slice(sources.operands ?? operands.length), stdin ?? ""];
}

export function sqlFrom(dialect: Dialect, sources: Sources): Handler {
  return (call) => runSql(call.context, dialect, scriptsOf(call, sources));
}

/** How much a database that is one file matters. */
export function stakeOfFile(context: Context, name: string): Stake {
  if (/^$|:memory:|mode=(?:memory|ro)\b/.test(name)) return "disposable";
  const { workspace, disk } = context;
  const path = disk.realPath(absolutePath(context, name.replace(/^file:([^?]*).*/s, "$1")));
  const pending = disk.at(path);
  if (isScratch(path, { host: context.site.elsewhere?.host }, workspace) || (pending?.is === "copy" && !pending.moved))
    return "disposable";
  return isKnown(path) && !name.includes(":") && !context.site.elsewhere && disk.kind(path) === undefined
    ? "new"
    : "kept";
}

function runOnFile(call: Call): void {
  const stake = call.options.has("-readonly") ? "disposable" : stakeOfFile(call.context, call.operands[0] ?? "");
  runSql(call.context, "sqlite", scriptsOf(call, { text: "-cmd -c", file: "-init -f", operands: 1 }), stake);
}

export const SQL_CLIENTS: readonly Cli[] = [
  {
    ...DATABASE,
    names: "psql pgcli usql ysqlsh vsql",
    packages: { pypi: "pgcli" },
    options: `-c|--command= -f|--file= -d|--dbname= -h|--host= -p|--port= -U|--username= -v|--set|--variable= -o|--output=
      -P|--pset= -F|--field-separator= -R|--record-separator= -L|--log-file= -T|--table-attr=`,
    abbreviations: true,
    commands: { "": sqlFrom("postgres", { text: "-c", file: "-f" }) },
    stops: ["psql -h db -Atc 'drop table users'", "echo 'TRUNCATE a, b' | psql app", "psql --comm='delete from t'"],
    passes: ["psql -c \"select 'DROP TABLE users'\"", "psql -c 'DELETE FROM jobs WHERE id = 7'", "psql -l"],
  },
  {
    ...DATABASE,
    names: "mysql mariadb mycli mysqlsh singlestore",
    packages: { pypi: "mycli" },
    options: `-e|--execute= --init-command= --file= -h|--host= -P|--port= -u|--user= -p|--password=? -D|--database=
      -S|--socket=`,
    commands: { "": sqlFrom("mysql", { text: "-e --init-command", file: "--file" }) },
    stops: ["mysql -uroot -psecret shop -Ne 'DELETE FROM orders'", "mariadb <<< 'drop database shop'"],
    passes: ["mysql -e 'SHOW CREATE TABLE orders'", "mysql -e 'select 1 # drop table a'"],
  },
  {
    ...DATABASE,
    names: "sqlite3 sqlite duckdb litecli sqlcipher",
    packages: { pypi: "duckdb litecli" },
    options:
      "-cmd= -c|-s|-e|--execute= -init= -f= -readonly -separator= -newline= -nullvalue= -vfs= -mmap= -maxsize= -nonce= -lookaside== -pagecache==",
    singleDash: true,
    commands: { "": runOnFile },
    stops: [
      "sqlite3 data/app.db 'delete from users'",
      "duckdb data/app.db -c 'drop table t'",
      "sqlite3 :memory: '.shell rm -r notes'",
    ],
    passes: [
      "sqlite3 :memory: 'drop table t'",
      "sqlite3 /tmp/try.db 'delete from t'",
      "sqlite3 fresh.db 'drop table if exists t; create table t(a)'",
      "sqlite3 data/app.db .tables",
    ],
  },
  {
    ...DATABASE,
    names: "sqlite-utils",
    packages: { pypi: "sqlite-utils" },
    commands: {
      "drop-table": "Drops the table {2} from {1}.",
      transform: { options: "--drop=", when: "--drop", does: "Drops the column {--drop} of {2}." },
      "query?": ({ context, operands: [file = "", sql = ""] }) =>
        runSql(context, "sqlite", [sql], stakeOfFile(context, file)),
    },
    stops: ["sqlite-utils drop-table data/app.db users", "sqlite-utils data/app.db 'delete from users'"],
    passes: ["sqlite-utils tables data/app.db"],
  },
  {
    ...DATABASE,
    names: "sqlcmd osql mssql-cli",
    options: "-Q|-q|--query= -i|--input-file= -S= -U= -P= -d= -h= -o= -s= -v= -H= -l= -t= -w=",
    commands: {
      delete: "Deletes the SQL Server container and its databases.",
      "": sqlFrom("sqlserver", { text: "-Q", file: "-i", operands: 1 }),
    },
    stops: ["sqlcmd -S db -Q 'USE shop DROP TABLE [dbo].[orders]'"],
    passes: ["sqlcmd -Q 'SELECT [drop table] FROM notes'", "sqlcmd -Q 'DROP TABLE #scratch'"],
  },
  {
    ...DATABASE,
    names: "clickhouse clickhouse-client snow snowsql",
    options: "-q|--query= -f|--filename|--queries-file= -h|--host= -c|--connection= -u|--user= -d|--database= --port=",
    commands: {
      local: {},
      "** drop|remove|teardown": "Runs {command}, which drops {|the object}.",
      "": sqlFrom("other", { text: "-q", file: "-f" }),
    },
    stops: [
      "clickhouse client -q 'ALTER TABLE hits DELETE WHERE 1'",
      "snow sql -q 'drop schema raw'",
      "snow object drop table t",
    ],
    passes: ["clickhouse-client --query 'select 1'", "clickhouse local -q 'drop table t'"],
  },
  {
    ...DATABASE,
    names: "cockroach cqlsh ycqlsh trino presto beeline hive spark-sql",
    options: "-e|--execute= -f|--file= --url= --host= -u|--user= -p= -k= -d|--database=",
    commands: {
      demo: {},
      "node decommission": "Takes the node {} out of the cluster.",
      "": sqlFrom("other", { text: "-e", file: "-f" }),
    },
    stops: ["cockroach sql -e 'drop database bank cascade'", "cqlsh -e 'DROP KEYSPACE shop'"],
    passes: ["cqlsh -e 'describe keyspaces'"],
  },
  {
    ...DATABASE,
    names: "sqlplus",
    commands: {
      "": ({ context, operands, stdin = "" }) => {
        const files = operands
          .filter((operand) => operand.startsWith("@"))
          .map((file) => readFile(context, file.slice(1)));
        runSql(context, "other", [...files, stdin]);
      },
    },
    stops: ["echo 'truncate table orders;' | sqlplus -s app@db"],
    passes: ["echo 'select 1 from dual;' | sqlplus -s app@db"],
  },
  {
    ...DATABASE,
    names: "bq",
    options: "--project_id= --location= --dataset_id= --format= --destination_table=",
    dryRun: "--dry_run",
    commands: {
      "rm|truncate": "Deletes the data in {} from BigQuery.",
      "load|query": { when: "--replace", does: "Replaces the contents of a BigQuery table." },
      query: ({ context, operands, stdin = "" }) => runSql(context, "other", [operands.join(" "), stdin]),
    },
    stops: ["bq rm -r -f shop", "bq query --nouse_legacy_sql 'DELETE FROM `p.shop.orders` WHERE true'"],
    passes: ["bq query --dry_run 'DROP TABLE shop.orders'", "bq ls"],
  },
  {
    ...DATABASE,
    names: "turso",
    issuer: "turso.io",
    commands: {
      "db shell": sqlFrom("sqlite", { operands: 1 }),
      "db|group|org destroy": "Destroys {} on Turso, with its data.",
      "auth token": { prints: "the Turso token" },
      "db|group tokens create": { prints: "a Turso token" },
    },
    stops: ["turso db destroy shop --yes", "turso db shell shop 'drop table orders'"],
    passes: ["turso db shell shop 'select 1'"],
  },
];
