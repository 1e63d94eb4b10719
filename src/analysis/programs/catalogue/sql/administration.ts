// Programs that drop, dump and restore whole SQL databases.
import { UNKNOWN } from "../../../../common/unknown.ts";
import type { Cli } from "../define.ts";
import { DATABASE } from "./session.ts";

/** Such a dump drops each table before it makes it again. */
function dumpThatDrops(): string {
  return `DROP TABLE IF EXISTS ${UNKNOWN};\n`;
}

export const SQL_ADMINISTRATION: readonly Cli[] = [
  {
    ...DATABASE,
    names: "dropdb dropuser pg_dropcluster",
    options: "-h|--host= -p|--port= -U|--username= --maintenance-db=",
    dryRun: "-V --version -?",
    commands: { "": "Drops {|a database} from PostgreSQL." },
    stops: ["dropdb -h db --if-exists orders"],
    passes: ["dropdb --help", "dropdb --version"],
  },
  {
    ...DATABASE,
    names: "pg_resetwal",
    dryRun: "-n --dry-run -V --version",
    commands: { "": "Discards PostgreSQL's write-ahead log, which can lose or corrupt committed data." },
    stops: ["pg_resetwal -f /var/lib/postgresql/data"],
    passes: ["pg_resetwal -n /var/lib/postgresql/data"],
  },
  {
    ...DATABASE,
    names: "pg_restore",
    options: "-c|--clean -d|--dbname= -h|--host= -p|--port= -U|--username= -f|--file= -j= -F= -n= -t= -L= -l|--list",
    dryRun: "--list",
    commands: { "": { when: "--clean+--dbname", does: "Drops what is in {--dbname} before restoring over it." } },
    stops: ["pg_restore -cd shop shop.dump"],
    passes: ["pg_restore -d shop shop.dump", "pg_restore --clean -l shop.dump"],
  },
  {
    ...DATABASE,
    names: "pg_dump pg_dumpall",
    options: "-c|--clean -d= -h= -p= -U= -f= -F= -n= -t= -T=",
    commands: { "": { when: "--clean", run: dumpThatDrops } },
    stops: ["pg_dump -c shop | psql -h db shop"],
    passes: ["pg_dump -c shop > /tmp/shop.sql", "pg_dump shop | psql copy"],
  },
  {
    ...DATABASE,
    names: "mysqldump mariadb-dump",
    options: "-h= -P= -u= -p=? -t|--no-create-info",
    commands: { "": { unless: "--skip-add-drop-table --skip-opt --compact -t", run: dumpThatDrops } },
    stops: ["mysqldump shop | mysql -h db shop"],
    passes: ["mysqldump shop > /tmp/shop.sql"],
  },
  {
    ...DATABASE,
    names: "mysqladmin mariadb-admin",
    options: "-h|--host= -P|--port= -u|--user= -p|--password=? -S|--socket=",
    commands: {
      "** dr[op]": "Drops the database {1}.",
      "sh[utdown]": { subject: "service", does: "Stops the database server." },
    },
    stops: ["mysqladmin -u root -f drop shop"],
    passes: ["mysqladmin -h db ping"],
  },
];
