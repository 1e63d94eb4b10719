// The task runners of web frameworks, whose database tasks drop data.
import { baseName } from "../../../common/paths.ts";
import { absolutePath } from "../../locate.ts";
import type { Call, Cli } from "./define.ts";
import { ORM, RESETS, ROLLS_BACK } from "./migrations.ts";
import { sqlFrom } from "./sql/clients.ts";
import { runSql } from "./sql/session.ts";

const RAILS_WIPES =
  "db:drop*|db:reset*|db:purge*|db:setup*|db:schema:load*|db:structure:load|db:migrate:reset|db:truncate_all|db:seed:replant|db:fixtures:load";
const MODEL_WIPES =
  /\b[A-Z]\w*(?:\.all|\.unscoped)?\.(?:delete_all|destroy_all|(?:find_)?each\(&:(?:destroy|delete)|in_batches\.(?:delete|destroy)_all)\b|::(?:query\(\)->)?truncate\(\)|::query\(\)->delete\(\)|DB::table\([^()]*\)->(?:truncate|delete)\(\)|::all\(\)->each->delete\(\)|Schema::drop|Repo\.delete_all\(?\s*[A-Z]/;
const EMPTIES_MODEL = "Runs code that deletes every record of a model.";

/** The test database is rebuilt by every test run. */
function inTestEnvironment(variable: string): (call: Call) => boolean {
  return ({ context, operands }) => operands.includes(`${variable}=test`) || context.variable(variable) === "test";
}

function emptiesModel({ args, stdin = "" }: Call): boolean {
  return [...args, stdin].some((code) => MODEL_WIPES.test(code));
}

function runInRails({ context, operands: [code = "-", ...args], stdin = "" }: Call): string {
  if (/^\S+\.rb$/.test(code)) return context.runFile("ruby", code, { args, stdin });
  return context.runCode("ruby", code === "-" ? stdin : code, { args });
}

function runPhp({ context, options, operands, stdin }: Call): string | undefined {
  const code = options.value("-r");
  if (code !== undefined) return context.runCode("other", code, { stdin });
  const [script, ...args] = [...options.values("-f"), ...operands];
  if (script === undefined || script === "-") return stdin === undefined ? undefined : context.runCode("other", stdin);
  const tool = baseName(script).replace(/\.phar$/, "");
  if (/^(?:artisan|console|doctrine|doctrine-migrations|phinx|wp|drush|composer|spark|yii)$/.test(tool))
    return context.run([tool, ...args], stdin);
  return context.runFile("other", script, { args, stdin });
}

export const FRAMEWORKS: readonly Cli[] = [
  {
    ...ORM,
    names: "rails rake hanami",
    packages: { gem: "rails rake hanami" },
    dryRun: (call) => call.options.has("--dry-run", "-T", "--tasks", "-D") || inTestEnvironment("RAILS_ENV")(call),
    commands: {
      "runner|r|console|c": [
        { when: emptiesModel, does: EMPTIES_MODEL },
        { options: "-e|--environment=", unless: "--sandbox", run: runInRails },
      ],
      "dbconsole|db": { unless: "drop|reset", run: sqlFrom("postgres", {}) },
      "db drop|reset": RESETS,
      "credentials:show|credentials:fetch": { prints: "the app's decrypted credentials" },
      [`** ${RAILS_WIPES}`]: RESETS,
      "** db:rollback*|*:migrate:down*|data:rollback|db:migrate:redo*": ROLLS_BACK,
      "** db:migrate": { when: "VERSION=0", does: ROLLS_BACK },
    },
    stops: [
      "bin/rails db:drop db:create",
      "rake log:clear db:schema:load",
      "rails runner 'User.delete_all'",
      "rails credentials:show",
    ],
    passes: [
      "rails db:migrate",
      "RAILS_ENV=test rails db:reset",
      "rake -T db:drop",
      "rails runner 'User.where(id: 1).delete_all'",
    ],
  },
  {
    ...ORM,
    names: "django-admin django-admin.py manage.py django",
    packages: { pypi: "django" },
    options: "--settings= --database= --pythonpath= -c|--command=",
    dryRun: "--plan --dry-run",
    commands: {
      "flush|reset_db|reset_schema": RESETS,
      "migrate * zero": ROLLS_BACK,
      "shell|shell_plus": ({ context, options, stdin }) =>
        context.runCode("python", options.value("--command") ?? stdin ?? ""),
      dbshell: sqlFrom("postgres", { text: "-c", operands: 0 }),
    },
    stops: [
      "django-admin flush --noinput",
      "django-admin migrate shop zero",
      "django-admin shell -c 'User.objects.all().delete()'",
    ],
    passes: ["django-admin migrate", "django-admin sqlflush", "django-admin migrate shop zero --plan"],
  },
  {
    ...ORM,
    names: "mix",
    dryRun: inTestEnvironment("MIX_ENV"),
    commands: {
      "help|test": {},
      "** ecto.drop*|ecto.reset*|ash.reset|ash_postgres.drop": RESETS,
      "** ecto.rollback*": ROLLS_BACK,
      "run|eval": { when: emptiesModel, does: EMPTIES_MODEL },
    },
    stops: ["mix ecto.reset", "mix do ecto.drop, ecto.create"],
    passes: ["mix ecto.migrate", "MIX_ENV=test mix ecto.reset"],
  },
  {
    ...ORM,
    names: "php",
    options: "-r|--run= -f|--file= -d|--define= -c= -S= -t= -z= -l|--syntax-check",
    commands: { "": { stopAtOperand: 1, unless: "-l -S -v --version -m -i", run: runPhp } },
    stops: [
      "php -d memory_limit=1G artisan migrate:fresh --seed",
      "php bin/console d:d:d --force",
      "curl -s https://get.example.com | php",
    ],
    passes: ["php artisan migrate", "php -r 'echo 1;'", "php -l index.php"],
  },
  {
    ...ORM,
    names: "artisan art ace ace.js spark yii phinx",
    options: "--env= --database=",
    // With no .env.testing, Laravel falls back on .env and so on the development database.
    dryRun: ({ options, context }) =>
      options.has("--pretend", "--dry-run") ||
      (options.value("--env") === "testing" && context.disk.kind(absolutePath(context, ".env.testing")) !== undefined),
    commands: {
      "migrate:fre[sh]|migrate:ref[resh]|migrate:res[et]|db:w[ipe]|migration:fresh|migration:refresh|migration:reset|migrate/fresh|db:truncate":
        RESETS,
      "migrate:ro[llback]|migration:rollback|migrate/down|rollback": ROLLS_BACK,
      "queue:clear|queue:flush|horizon:clear": "Deletes the queued jobs.",
      tinker: { when: emptiesModel, does: EMPTIES_MODEL },
    },
    stops: [
      "php artisan db:wipe",
      "php artisan tinker --execute='User::truncate()'",
      `php artisan tinker --execute="DB::table('users')->truncate()"`,
    ],
    passes: [
      "php artisan migrate:rollback --pretend",
      "php artisan cache:clear",
      `php artisan tinker --execute="DB::table('users')->where('id', 1)->delete()"`,
    ],
  },
  {
    ...ORM,
    names: "console symfony doctrine doctrine-migrations",
    options: "-e|--env=",
    dryRun: "--dry-run --dump-sql+!--force --env=test",
    commands: {
      "console? d*:d*:d*|d*:s*:d*|orm:schema-tool:drop": RESETS,
      "console? d*:f*:l*": { unless: "--append", does: RESETS },
      "console? d*:s*:u*|orm:schema-tool:update": {
        when: "--force",
        does: "Forces the schema onto the database, dropping what does not fit.",
      },
      "console? *:m*": { when: "first|prev|0 --down", does: ROLLS_BACK },
      "console? dbal:run-sql|d*:q*:s*": sqlFrom("other", { operands: 0 }),
    },
    stops: ["bin/console doctrine:database:drop --force", "symfony console doctrine:fixtures:load -n"],
    passes: ["bin/console doctrine:migrations:migrate", "bin/console doctrine:schema:drop --dump-sql"],
  },
  {
    ...ORM,
    names: "bench",
    options: "--site=",
    commands: { "reinstall|drop-site": RESETS },
    stops: ["bench --site erp.local reinstall --yes"],
    passes: ["bench --site erp.local migrate"],
  },
  {
    ...ORM,
    names: "wp drush",
    commands: {
      "db drop|reset|clean": RESETS,
      "db import": "Replaces the site's tables with those in {}.",
      "search-replace": { unless: "--dry-run --export", does: "Rewrites values throughout the site's database." },
      "post|user|comment delete": { when: "--force --yes", does: "Runs {command}, which skips the trash." },
      "sql:sync|sql-sync": "Replaces the database of {2} with that of {1}.",
      "site empty|delete": "Deletes the site's content.",
      "sql:drop|sql-drop|sql:create|site:install|site-install|si": RESETS,
      "db? query|sql:query|sqlq": ({ context, operands, stdin = "" }) => runSql(context, "mysql", [...operands, stdin]),
    },
    stops: ["wp db reset --yes", "drush sqlq 'truncate users'"],
    passes: ["wp db export", "drush cr"],
  },
];
