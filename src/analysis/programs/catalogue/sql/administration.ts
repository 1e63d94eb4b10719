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
    names: "pg_rewind",
    options: "-D|--target-pgdata=",
    dryRun: "-n --dry-run -V --version -?",
    commands: { "": "Discards what was written to {-D|the target} since it parted from the source server." },
    stops: ["pg_rewind -D /var/lib/postgresql/data --source-server host=db"],
    passes: ["pg_rewind -n -D /var/lib/postgresql/data --source-server host=db"],
  },
  {
    ...DATABASE,
    names: "mysqlimport mariadb-import",
    options: "-h= -P= -u= -p=? -S= -c= -L -d|--delete",
    commands: { "": { when: "--delete", does: "Empties each table in {1} before it loads the file." } },
    stops: ["mysqlimport --delete shop users.txt"],
    passes: ["mysqlimport -udev shop users.txt"],
  },
  {
    ...DATABASE,
    names: "pg_restore",
    options: "-c|--clean -d|--dbname= -h|--host= -p|--port= -U|--username= -f|--file= -j= -F= -n= -t= -L= -l|--list",
    dryRun: "--list",
    commands: {
      "": [
        { when: "--clean+--dbname", does: "Drops what is in {--dbname} before restoring over it." },
        { when: "--clean", run: dumpThatDrops },
      ],
    },
    stops: ["pg_restore -cd shop shop.dump", "pg_restore --clean -f - shop.dump | psql shop"],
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
      "flush-*|refresh|reload? sh[utdown]": { subject: "service", does: "Stops the database server." },
    },
    stops: ["mysqladmin -u root -f drop shop", "mysqladmin flush-logs shutdown"],
    passes: ["mysqladmin -h db ping"],
  },
];
