// Programs whose output is the contents of a database, or of the shell's history. What they can destroy is in the catalogue.
import { readFile } from "../files.ts";
import type { Program, ProgramTable } from "./program.ts";

const WHOLE_TABLES = /(?:^|\n)\.dump\b|\bto\s+stdout\b|\.find\(\s*(?:\{\s*\}\s*)?\)/i;
const SELECTS = /\bselect\b[^;]{1,500}\bfrom\b/i;
const FEW_ROWS = /\b(?:where|limit|top|count|sum|avg|min|max)\b/i;

const dumps =
  (isDump: (text: string) => boolean): Program =>
  ({ name, args, stdin = "", context }) =>
    !args.includes("--version") && !args.includes("--help") && isDump([...args, stdin].join("\n"))
      ? context.placeholders.from([{ kind: "records", program: name }])
      : undefined;

export const DUMPS: ProgramTable = {
  "pg_dump pg_dumpall pg_basebackup mysqldump mariadb-dump mysqlpump mariabackup xtrabackup mongodump mongoexport slapcat":
    dumps(() => true),
  "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cqlsh mongosh mongo": dumps(
    (text) => WHOLE_TABLES.test(text) || (SELECTS.test(text) && !FEW_ROWS.test(text)),
  ),
  "redis-cli valkey-cli keydb-cli": dumps((text) => /^--rdb\n(?:-|\/dev\/stdout)$/m.test(text)),
  "django-admin": dumps((text) => /^dumpdata$/m.test(text)),
  history: ({ context }) => context.placeholders.opaque(readFile(context, `${context.workspace.home}/.bash_history`)),
  wp: dumps((text) => /^db\n(?:export|dump)\n-$/m.test(text)),
};
