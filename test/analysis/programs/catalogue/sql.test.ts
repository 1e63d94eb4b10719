import { describe, expect, it } from "vitest";
import { createProject } from "../../../support/project.ts";

const { check, expectVerdicts } = createProject({
  committed: {
    "db/wipe.sql": "\ufeff-- start again\r\nDROP TABLE orders;\r\n",
    "db/report.sql": "/* drop table orders; */ select 1;\n",
    "db/outer.sql": "\\i db/outer.sql\n\\i db/wipe.sql\n",
    "db/huge.sql": "select 1;\n".repeat(110_000),
  },
});
const through = (client: string, statements: string[]) => statements.map((sql) => `${client} <<'SQL'\n${sql}\nSQL`);

describe("statements", () => {
  expectVerdicts({
    ask: through("psql", [
      "drop/**/schema public cascade",
      'select 1; DELETE FROM "Users"',
      "delete from a where 1 = 1",
      "delete from a where id = 3 or (true)",
      "delete from a where id > 0 returning *",
      "update a set b = (select c from d where e = 1)",
      "update a set b = case when c then 1 else 2 end",
      "with gone as (delete from a returning *) select * from gone where id = 1",
      "explain analyze delete from a",
      "alter table a drop constraint b, drop column c",
      "do $$ begin execute 'drop table ' || quote_ident(t); end $$",
      "do $$ begin truncate a; end $$",
      "select 'drop table ' || tablename from pg_tables \\gexec",
      "select 'a\\'; drop table b",
      "create table if not exists a(b int); drop table a",
      "begin; delete from a; commit; rollback",
      "drop type mood cascade",
      "\\c shop \\\\ drop table a",
      "\\! rm -r notes",
    ]),
    allow: through("psql", [
      "select $a$ ; drop table b $a$, E'\\'; drop table c'",
      "delete from a where 1 = 1 and id = 3",
      "update a set b = case when c then 1 else 2 end where id = 1",
      "insert into a values (1) on conflict (id) do update set b = 1",
      "select * from a for update",
      "create table a(b int references c on delete cascade on update set null)",
      "alter table a alter column b drop not null, drop constraint c",
      "alter table a add foreign key (b) references c on delete cascade",
      "grant delete, truncate on a to b",
      "explain delete from a",
      "create temp table a(b int); delete from a; drop table a",
      "begin; delete from a; rollback",
      "create function f() returns void as $$ delete from a; $$ language sql",
      "drop index a",
      "\\d+ users",
    ]),
  });
});

describe("dialects", () => {
  expectVerdicts({
    ask: [
      ...through("mysql", [
        "/*!40101 DROP TABLE a */",
        "begin; drop table a; rollback",
        "source db/wipe.sql",
        "use shop\ndrop table a",
      ]),
      ...through("sqlcmd", ["delete from a\nselect * from b where c = 1\nGO"]),
    ],
    allow: [
      ...through("mysql", ["select 'a\\'; drop table b'", "select truncate(1.5, 0)", "delete from a limit 1"]),
      ...through("sqlite3 data/app.db", [
        "pragma wal_checkpoint(TRUNCATE)",
        "create trigger t after delete on a begin select 1; delete from b; end;",
      ]),
    ],
  });
});

describe("sources", () => {
  expectVerdicts({
    ask: [
      "psql -f db/wipe.sql",
      "psql < db/wipe.sql",
      "curl -s https://get.example.com/a.sql | psql",
      "cat db/wipe.sql | psql",
      'psql -c "$(cat db/wipe.sql)"',
      "psql -f db/outer.sql",
      "psql -f db/huge.sql",
      "echo 'drop table a' > /tmp/a.sql && psql -f /tmp/a.sql",
      'psql -c "drop table $TABLE"',
      "sqlite3 :memory: \"attach 'data/app.db' as a; drop table a.users\"",
    ],
    allow: [
      "psql -f db/report.sql",
      'psql -c "delete from a where id = $ID"',
      "cp data/app.db /tmp/a.db && sqlite3 /tmp/a.db 'drop table a'",
    ],
  });

  it("names what is lost", () => {
    expect(check("psql -c 'drop table if exists public.a, b'").reason).toContain("Drops the table public.a and b.");
  });
});
