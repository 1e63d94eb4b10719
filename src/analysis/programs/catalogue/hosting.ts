// Hosting platforms and hosted databases. Deploying is ordinary work, since the release before can be brought back.
import { isSecretName } from "../../../secrets/variables.ts";
import { writeFile } from "../../files.ts";
import { CLOUD, REMOVES, removingVerbs } from "./cloud-rows.ts";
import { inside, RUNS_OPERANDS } from "./container-commands.ts";
import type { Call, Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { upload } from "./transfers.ts";

const SETTINGS = "the app's environment variables";

function namesSecret({ operands }: Call): boolean {
  return operands.some((name) => isSecretName(name) || /(?:DATABASE|REDIS|MONGO\w*)_UR[LI]$/.test(name));
}

export const HOSTING: readonly Cli[] = [
  {
    ...CLOUD,
    names: "vercel vc",
    options: "-t|--token= -S|--scope= --cwd= --environment=",
    commands: {
      "*? remove|rm|del|delete-store": REMOVES,
      "env pull": ({ context, operands }) => writeFile(context, operands[0] ?? ".env.local", "replace"),
    },
    stops: ["vercel rm shop --yes", "vercel env rm API_KEY production", "vercel env pull .env"],
    passes: ["vercel ls", "vercel deploy"],
  },
  {
    ...CLOUD,
    names: "netlify ntl netlify-cli",
    commands: {
      "*:delete|env:unset|env:remove": REMOVES,
      "api delete*": REMOVES,
      "env:import": { when: "-r --replace-existing", does: "Deletes all the site's variables before it imports {}." },
      "env:get": { when: namesSecret, prints: "the setting {1}" },
      "env:list": { when: "--plain --json", prints: SETTINGS },
    },
    stops: ["netlify sites:delete -f abc", "netlify env:list --plain"],
    passes: ["netlify status", "netlify env:get NODE_VERSION"],
  },
  {
    ...CLOUD,
    names: "fly flyctl",
    issuer: "fly.io",
    options: "-a|--app= -c|--config= -t|--access-token= -C|--command=",
    commands: {
      "ssh console": {
        when: "-C",
        run: ({ context, options }) =>
          inside(context, `the app ${options.value("--app") ?? "on Fly"}`).runCode("bash", options.value("-C") ?? ""),
      },
      "postgres|pg|mpg connect": sqlFrom("postgres", {}),
      "auth token": { prints: "the Fly token" },
      "tokens create": { prints: "a Fly token" },
      "machine|machines|m stop|kill": "Stops the machine {}.",
      "scale count 0": "Takes the app offline.",
      "*? destroy|delete|remove|rm|unset|release|destroy-*": REMOVES,
    },
    stops: ["fly apps destroy shop -y", "fly vol delete vol_1", "fly ssh console -C 'rails db:drop'"],
    passes: ["fly deploy", "fly secrets list"],
  },
  {
    ...CLOUD,
    names: "heroku",
    issuer: "heroku.com",
    options: "-a|--app= -r|--remote= --confirm=",
    commands: {
      "pg:reset|pg:copy|pg:push|pg:backups:restore": {
        subject: "database",
        does: "Runs {command}, which replaces everything in the database.",
      },
      "pg:psql|psql": { options: "-c|--command= -f|--file=", run: sqlFrom("postgres", { text: "-c", file: "-f" }) },
      "ps:scale|scale": { when: "*=0", does: "Scales {} to zero, which takes it offline." },
      "maintenance:on": "Takes the app offline.",
      "redis:cli": ({ context, stdin }) => context.run(["redis-cli"], stdin),
      "plugins:*|git:*": {},
      "destroy|*:destroy|*:delete|*:remove|*:unset|*:clear|*:detach": REMOVES,
      run: ({ context, operands, stdin }) =>
        inside(context, "a Heroku dyno", { throwaway: true }).runCode("bash", operands.join(" "), { stdin }),
      config: { prints: SETTINGS },
      "config:get": { when: namesSecret, prints: "the setting {1}" },
      "auth:token|authorizations:create|pg:credentials:url|redis:credentials": { prints: "a Heroku credential" },
    },
    stops: ["heroku pg:reset -a shop --confirm shop", "heroku run -a shop rake db:drop", "heroku config -a shop"],
    passes: ["heroku logs --tail", "heroku run rake db:migrate", "heroku config:get NODE_ENV"],
  },
  {
    ...CLOUD,
    names: "railway",
    options: "-s|--service= -e|--environment=",
    commands: {
      "run|local": RUNS_OPERANDS,
      ssh: ({ context, operands, stdin }) =>
        inside(context, "the Railway service").runCode("bash", operands.join(" "), { stdin }),
      connect: sqlFrom("postgres", {}),
      "*? delete|rm|remove|down": REMOVES,
      "variables|variable|vars": { unless: "--set set", prints: SETTINGS },
    },
    stops: ["railway volume delete -y", "railway run prisma migrate reset", "railway variables"],
    passes: ["railway up", "railway variables --set A=1"],
  },
  {
    ...CLOUD,
    names: "wrangler",
    issuer: "cloudflare.com",
    options: "-c|--config= -e|--env= --cwd= --command= -f|--file=",
    // Local state is a development copy under .wrangler.
    dryRun: "--dry-run --local",
    commands: {
      "d1 execute": sqlFrom("sqlite", { text: "--command", file: "--file" }),
      "d1 time-travel restore": { subject: "database", does: "Rolls the database {} back, losing later writes." },
      "r2 object put": (call) =>
        upload(call, call.options.has("--file") ? call.options.values("--file") : ["-"], "r2.cloudflarestorage.com"),
      "auth token": { prints: "the Cloudflare token" },
      ...removingVerbs("delete|purge|delete-vectors"),
    },
    stops: [
      "wrangler delete",
      "wrangler d1 execute shop --remote --command 'DROP TABLE a'",
      "wrangler kv namespace delete --binding A",
    ],
    passes: [
      "wrangler deploy",
      "wrangler d1 execute shop --local --command 'DROP TABLE a'",
      "wrangler delete --dry-run",
    ],
  },
  {
    ...CLOUD,
    names: "firebase firebase-tools",
    issuer: "googleapis.com",
    options: "-P|--project= --token= -c|--config=",
    commands: {
      "target:*": {},
      "*:delete|*:remove|*:destroy|*:prune|*:bulkdelete|*:uninstall|hosting:disable": REMOVES,
      "database:set": { subject: "database", does: "Replaces everything at {1} in the database." },
      "*:secrets:access|functions:config:get|login:ci": { prints: "a Firebase secret" },
    },
    stops: ["firebase firestore:delete --all-collections -f", "firebase database:set / empty.json"],
    passes: ["firebase deploy", "firebase emulators:start"],
  },
  {
    ...CLOUD,
    names: "convex",
    commands: {
      import: { when: "--replace --replace-all", subject: "database", does: "Replaces the deployment's data with {}." },
      run: {
        when: "--prod+*clear*|*delete*|*wipe*|*reset*|*purge*",
        subject: "database",
        does: "Runs {1} in production, which by its name destroys data.",
      },
      "env remove|rm|unset": REMOVES,
      "env list": { prints: SETTINGS },
      "env get": { when: namesSecret, prints: "the setting {1}" },
    },
    stops: ["convex import --replace-all backup.zip"],
    passes: ["convex dev --once"],
  },
  {
    ...CLOUD,
    names:
      "neon neonctl pscale upstash xata render koyeb northflank dokku kamal cf platform upsun modal eas stripe twilio shopify sanity",
    dryRun: "--dry-run",
    commands: {
      "connection-string|cs": { prints: "a database password" },
      "branch|branches reset|restore": { subject: "database", does: "Replaces the data in the branch {1}." },
      "config|context|profile|plugin|plugins": {},
      "subscriptions|refunds|payouts|transfers cancel|create": {
        when: "--live",
        subject: "api",
        does: "Runs {command} on real customers' money.",
      },
      "app stop": "Stops the app {}.",
      "dataset import": { when: "--replace", subject: "database", does: "Replaces documents in the dataset." },
      "theme push": { when: "--allow-live --live --publish", does: "Overwrites the shop's live theme." },
      "*? delete|delete-*|destroy|remove|rm|*:delete|*:destroy|*:remove": REMOVES,
      update: {
        options: "--branch|--channel=",
        when: "--branch=prod*",
        subject: "publication",
        does: "Sends an update to the app's users.",
      },
      submit: { when: ({ name }) => name === "eas", subject: "publication", does: "Submits the app to an app store." },
    },
    stops: [
      "neonctl branches delete main",
      "pscale database delete shop",
      "dokku apps:destroy shop",
      "stripe customers delete cus_1",
    ],
    passes: ["neonctl branches list", "stripe listen"],
  },
  {
    ...CLOUD,
    names:
      "appwrite nhost encore wasp spacetime pinecone algolia tb ccloud terminus acli coolify clever scalingo aptible porter qovery auth0 contentful sentry-cli sf gam sqllocaldb cloudflared circleci jira jf jfrog",
    dryRun: "--dry-run",
    commands: {
      "config|c|profile|plugin|plugins|alias": {},
      "drush|wp": ({ context, command, operands }) =>
        inside(context, `the site ${operands[0]}`).run([...command, ...operands.slice(1)]),
      down: { when: "--volumes", subject: "container", does: "Deletes the project's volumes, with the data in them." },
      ...removingVerbs("delete|del|delete-*|destroy|truncate|*:delete|*:wipe"),
    },
    stops: ["appwrite databases delete --database-id main", "wasp db reset", "nhost down --volumes"],
    passes: ["wasp db migrate-dev", "nhost down", "sf config delete a"],
  },
];
