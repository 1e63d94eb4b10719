// ORMs and migration tools. Going forward is ordinary work; resets and rollbacks drop tables with their rows.
import type { Call, Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { copies } from "./transfers.ts";

export const ORM = {
  subject: "database",
  instead: "Write a forward migration, or back up the database first.",
} as const;
export const RESETS = "Runs {command}, which wipes the database's tables.";
export const ROLLS_BACK = "Runs {command}, which undoes migrations and drops the data that they hold.";
const FORCES_SCHEMA = "Forces the schema onto the database, dropping any data that does not fit.";

/** Prisma empties the shadow database before it replays migrations there. */
function shadowsRealDatabase({ options, context }: Call): boolean {
  const url = options.value("--shadow-database-url");
  const variables = context.placeholders
    .originsOf(url)
    .map((origin) => (origin.kind === "variable" ? origin.name : ""));
  return url !== undefined && !/shadow|scratch|te?mp|test|diff/i.test([url, ...variables].join(" "));
}

export const MIGRATIONS: readonly Cli[] = [
  {
    ...ORM,
    names: "prisma zenstack",
    packages: { npm: "prisma zenstack" },
    options: "--schema= --config= --url= --file=",
    commands: {
      "migrate reset": RESETS,
      "dev rm": "Deletes the local database {}.",
      "db push": { when: "--force-reset --accept-data-loss", does: FORCES_SCHEMA },
      "db execute": sqlFrom("postgres", { file: "--file" }),
      "migrate diff": {
        options: "--shadow-database-url=",
        when: shadowsRealDatabase,
        does: "Wipes the database given as --shadow-database-url, which does not look like a spare one.",
        instead: "Give it an empty database of its own.",
      },
    },
    stops: [
      "prisma migrate reset --force",
      "prisma db push --force-reset",
      "echo 'drop table a' | prisma db execute --stdin",
      "prisma dev rm shop",
    ],
    passes: ["prisma migrate dev --name reset", "prisma db push", "prisma migrate reset --help"],
  },
  {
    ...ORM,
    names: "drizzle-kit",
    packages: { npm: "drizzle-kit" },
    commands: { "push|push:*": { when: "--force", does: FORCES_SCHEMA }, drop: "Deletes a generated migration." },
    stops: ["drizzle-kit push --force"],
    passes: ["drizzle-kit push", "drizzle-kit generate"],
  },
  {
    ...ORM,
    names:
      "knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm mikro-orm-esm kysely payload",
    packages: { npm: "knex sequelize sequelize-cli typeorm mikro-orm kysely payload" },
    options: "-d|--dataSource= --env= --knexfile= --config=",
    dryRun: "--dump",
    commands: {
      "db:drop|schema:drop|schema:fresh|migration:fresh|migrate:fresh|migrate:reset|migrate:refresh": RESETS,
      "migrate:rollback|migrate:down|db:migrate:undo*|db:seed:undo:all|migration:revert|migration:down": ROLLS_BACK,
      "migrate rollback|down": ROLLS_BACK,
      "schema:sync": FORCES_SCHEMA,
      query: sqlFrom("postgres", { operands: 0 }),
    },
    stops: [
      "knex migrate:rollback --all",
      "sequelize db:drop",
      "typeorm -d src/db.ts schema:drop",
      "typeorm query 'truncate a'",
    ],
    passes: ["knex migrate:latest", "sequelize db:migrate", "mikro-orm schema:drop --dump"],
  },
  {
    ...ORM,
    names: "alembic aerich yoyo pw_migrate",
    packages: { pypi: "alembic aerich" },
    options: "-c|--config= -n|--name= -x=",
    dryRun: "--sql",
    commands: { "downgrade|rollback|reapply": ROLLS_BACK },
    stops: ["alembic -c db.ini downgrade base", "alembic downgrade -1"],
    passes: ["alembic upgrade head", "alembic downgrade head:base --sql"],
  },
  {
    ...ORM,
    names: "flask airflow",
    packages: { pypi: "flask" },
    options: "-A|--app=",
    dryRun: "--sql --dry-run --show-sql-only",
    commands: {
      "db downgrade": ROLLS_BACK,
      "db reset|drop|clean": RESETS,
      "dags delete": "Deletes the run history of {}.",
      "connections|variables|pools|users delete": "Runs {command} on {}.",
    },
    stops: ["flask --app shop db downgrade", "airflow db reset -y"],
    passes: ["flask db upgrade"],
  },
  {
    ...ORM,
    names: "flyway liquibase",
    commands: {
      "** *-sql|*SQL": { unless: "--sql" },
      "** clean|drop-all|dropAll": RESETS,
      "** undo|rollback*": ROLLS_BACK,
      "execute-sql": { options: "--sql= --sql-file=", run: sqlFrom("other", { text: "--sql", file: "--sql-file" }) },
    },
    stops: ["flyway -url=jdbc:postgresql://db/shop clean migrate", "liquibase dropAll", "liquibase rollback-count 2"],
    passes: ["flyway migrate", "liquibase rollback-count-sql 2"],
  },
  {
    ...ORM,
    names: "mvn mvnw gradle gradlew sbt",
    dryRun: "--dry-run",
    commands: {
      "": { when: "flyway:clean|*flywayClean|liquibase:dropAll|dropAll", does: "Drops every table in the database." },
    },
    stops: ["mvn flyway:clean", "gradle :app:flywayClean"],
    passes: ["mvn clean test", "gradle flywayMigrate"],
  },
  {
    ...ORM,
    names: "dotnet dotnet-ef",
    options: "-p|--project= -s|--startup-project= -c|--context= --connection=",
    dryRun: "--dry-run",
    commands: {
      "ef? database drop": RESETS,
      "ef? database update 0": ROLLS_BACK,
      "ef? migrations remove": { when: "-f --force", does: ROLLS_BACK },
    },
    stops: ["dotnet ef database drop -f", "dotnet ef database update 0"],
    passes: ["dotnet ef database update", "dotnet build"],
  },
  {
    ...ORM,
    names:
      "goose migrate dbmate sql-migrate db-migrate node-pg-migrate migrate-mongo graphile-migrate sqitch tern soda buffalo cake",
    packages: { npm: "dbmate db-migrate node-pg-migrate migrate-mongo graphile-migrate" },
    options: "-dir= -path= -source= -database= -table= -u|--url= -e|--env= -d|--migrations-dir= -config=",
    singleDash: true,
    dryRun: "-dryrun --dry-run",
    commands: {
      "create|new|add": {},
      "** drop|reset|db:drop": RESETS,
      "** down|down-to|rollback|redo|revert": ROLLS_BACK,
    },
    stops: ['goose -dir db postgres "$DB" reset', 'migrate -path db -database "$DB" down -all', "dbmate drop"],
    passes: ["goose up", "dbmate new reset", 'migrate -path db -database "$DB" up'],
  },
  {
    ...ORM,
    names: "sqlx diesel sea-orm-cli cargo",
    dryRun: "--dry-run",
    commands: {
      "sqlx? database|db drop|reset": RESETS,
      "migrate fresh|refresh|reset": RESETS,
      "run|r|t|bench|nextest": {},
      "sqlx? migrate|migration revert|redo|down": ROLLS_BACK,
    },
    stops: ["sqlx database reset -y", "cargo sqlx db drop", "diesel migration revert --all"],
    passes: ["sqlx migrate run", "diesel setup"],
  },
  {
    ...ORM,
    names: "atlas",
    dryRun: "--dry-run",
    commands: {
      "schema clean": RESETS,
      "schema apply": { when: "--auto-approve", does: FORCES_SCHEMA },
      "migrate down": ROLLS_BACK,
      "** delete": "Runs {command}, which deletes {|it} from MongoDB Atlas.",
    },
    stops: ['atlas schema clean -u "$DB"', "atlas clusters delete shop --force"],
    passes: ["atlas migrate apply", "atlas clusters list"],
  },
  {
    ...ORM,
    names: "supabase",
    packages: { npm: "supabase" },
    issuer: "supabase.com",
    options: "--workdir= --project-ref= --db-url= -f|--file=",
    dryRun: "--dry-run",
    commands: {
      "db reset": RESETS,
      "db query": sqlFrom("postgres", { file: "--file", operands: 0 }),
      "migration|migrations repair": {
        options: "--status=",
        when: "--status=reverted",
        does: "Deletes {} from the database's migration history.",
      },
      "migration|migrations down": ROLLS_BACK,
      "backups restore": "Rolls the database back, losing later writes.",
      "encryption update-root-key": "Replaces the root key, after which what the old one encrypted cannot be read.",
      "storage cp": {
        when: "--linked --remote",
        run: copies({ hostOf: (path) => (path.startsWith("ss://") ? "supabase.co" : undefined) }),
      },
      stop: { when: "--no-backup", does: "Deletes the local Supabase data volumes." },
      "projects|branches|encryption api-keys|get|get-root-key": { prints: "the project's Supabase keys" },
      "network-bans remove": {},
      "* delete|rm|remove|unset": {
        subject: "infrastructure",
        does: "Runs {command}, which deletes {|it} from Supabase.",
        instead: "Check the target first.",
      },
    },
    stops: [
      "supabase db reset --linked",
      "supabase stop --no-backup",
      "supabase projects delete abc",
      "supabase migrations down",
      "supabase backups restore -t 1700000000",
      "supabase branches get preview",
      "supabase storage cp .env ss:///media/a --linked",
      "supabase sso remove 1",
    ],
    passes: [
      "supabase migration up --local",
      "supabase stop",
      "supabase db push",
      "supabase storage cp notes/draft.md ss:///media/a --local",
    ],
  },
  {
    ...ORM,
    names: "hasura",
    dryRun: "--dry-run",
    commands: {
      "migrate apply": { when: "--down", does: ROLLS_BACK },
      "migrate delete": "Deletes migrations and their record on the server.",
      "metadata clear": "Clears the server's Hasura metadata.",
    },
    stops: ["hasura migrate apply --down all"],
    passes: ["hasura migrate apply"],
  },
];
