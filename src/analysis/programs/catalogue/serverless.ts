import { writeFile } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import { CLOUD, namesSecret, REMOVES, removingVerbs, SETTINGS } from "./cloud-rows.ts";
import { RUNS_OPERANDS } from "./container-commands.ts";
import type { Cli, Row } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { upload } from "./transfers.ts";

const PUSHES_IMAGE: Row = { subject: "publication", does: "Pushes the image {} to a registry." };

export const SERVERLESS: readonly Cli[] = [
  {
    ...CLOUD,
    names: "vercel vc",
    packages: { npm: "vercel" },
    options: "-t|--token= -S|--scope= --cwd= --environment= -A|--local-config= -Q|--global-config=",
    commands: {
      "env run": { ...RUNS_OPERANDS, options: "-e= --git-branch=" },
      api: {
        options: "-X|--method= -F|--field= -f|--raw-field= -H|--header= --input=",
        when: "--method",
        run: ({ context, options, operands: [path = ""] }) =>
          sendRequest(context, {
            url: `https://api.vercel.com${path}`,
            method: options.value("--method")?.toUpperCase(),
          }),
      },
      "blob put|put-image": (call) => upload(call, call.operands.slice(0, 1), "blob.vercel-storage.com"),
      "vcr push": PUSHES_IMAGE,
      "ai-gateway? tokens|api-keys create|add": { prints: "a Vercel token" },
      "project|connect|blob token|signed-token": { prints: "a Vercel token" },
      "domains? buy": { subject: "api", does: "Buys {} with the account's money." },
      "domains move": "Moves the domain {1} to another owner.",
      "project pause": "Takes {|the project} offline.",
      "*? inspect|logs|list|ls|add|set": {},
      "*? *? *? remove|rm|del|delete|delete-*|remove-grant|revoke-*|empty-store|dangerously-delete*": REMOVES,
      "env pull": ({ context, operands: [file = ".env.local"] }) =>
        writeFile(
          context,
          file,
          "replace",
          context.placeholders.from([{ kind: "credential", name: "the project's Vercel variables" }]),
        ),
    },
    stops: [
      "vercel rm shop --yes",
      "vercel env rm API_KEY production",
      "vercel env pull .env",
      "vercel env pull /dev/stdout",
      "vercel env pull /tmp/pulled && cat /tmp/pulled",
      "vercel firewall rules rm bots",
      "vercel blob empty-store",
      "vercel blob put notes/draft.md",
      "vercel api /v9/projects/shop -X DELETE",
      "vercel tokens add ci",
      "vercel domains buy example.com",
      "vercel env run -- prisma migrate reset",
    ],
    passes: ["vercel ls", "vercel deploy", "vercel env run -- rm -rf dist", "vercel api /v9/projects"],
  },
  {
    ...CLOUD,
    names: "netlify ntl netlify-cli",
    packages: { npm: "netlify" },
    commands: {
      "*:delete|env:unset|env:remove": REMOVES,
      "api delete*": REMOVES,
      "dev:exec": { ...RUNS_OPERANDS, options: "--context=" },
      "database|db connect": [
        { options: "-q|--query=", when: "--json+!--query", prints: "the database password" },
        { options: "-q|--query=", run: sqlFrom("postgres", { text: "--query" }) },
      ],
      "database|db status": { when: "--show-credentials", prints: "the database password" },
      "env:import": { when: "-r --replace-existing", does: "Deletes all the site's variables before it imports {}." },
      "env:get": { when: namesSecret, prints: "the setting {1}" },
      "env:list": { when: "--plain --json", prints: SETTINGS },
    },
    stops: [
      "netlify sites:delete -f abc",
      "netlify env:list --plain",
      "netlify db reset",
      "netlify db connect -q 'drop table a'",
      "netlify db status --show-credentials",
      "netlify dev:exec rm -rf notes",
    ],
    passes: ["netlify status", "netlify env:get NODE_VERSION", "netlify db connect -q 'select 1' --json"],
  },
  {
    ...CLOUD,
    names: "wrangler",
    packages: { npm: "wrangler" },
    issuer: "cloudflare.com",
    options: "-c|--config= -e|--env= --cwd= --command= -f|--file=",
    // Local state is a development copy under .wrangler.
    dryRun: "--dry-run --local",
    commands: {
      // KV and R2 commands are local by default only from version 4, so they count as remote.
      "d1 execute": { when: "--remote --preview", run: sqlFrom("sqlite", { text: "--command", file: "--file" }) },
      "kv|kv:key key? put": {
        options: "--path=",
        when: "--path",
        run: (call) => upload(call, call.options.values("--path"), "api.cloudflare.com"),
      },
      "r2 bucket dev-url enable": "Opens the bucket {} to everyone.",
      "r2 bucket lifecycle add": {
        when: "--expire-days --expire-date",
        does: "Sets objects in {1} to be deleted as they age.",
      },
      "r2 bucket lock|domain remove": REMOVES,
      "email routing|sending disable": "Runs {command}, which stops the domain's mail.",
      "containers|cloudchamber push": PUSHES_IMAGE,
      "containers|cloudchamber registries credentials": { prints: "a registry password" },
      "d1 time-travel restore": { subject: "database", does: "Rolls the database {} back, losing later writes." },
      "r2 object put": (call) =>
        upload(call, call.options.has("--file") ? call.options.values("--file") : ["-"], "r2.cloudflarestorage.com"),
      "auth token": { prints: "the Cloudflare token" },
      ...removingVerbs("delete|delete-vectors|delete-metadata-index|purge|terminate-all"),
    },
    stops: [
      "wrangler delete",
      "wrangler d1 execute shop --remote --command 'DROP TABLE a'",
      "wrangler kv namespace delete --binding A",
      "wrangler kv key put settings --path .env --remote",
      "wrangler r2 bucket dev-url enable media",
      "wrangler r2 bucket lifecycle add media old --expire-days 1",
      "wrangler workflows instances terminate-all orders",
      "wrangler containers registries credentials --pull",
    ],
    passes: [
      "wrangler deploy",
      "wrangler d1 execute shop --local --command 'DROP TABLE a'",
      "wrangler delete --dry-run",
      "wrangler d1 execute shop --command 'DROP TABLE a'",
    ],
  },
  {
    ...CLOUD,
    names: "firebase firebase-tools",
    packages: { npm: "firebase" },
    issuer: "googleapis.com",
    options: "-P|--project= --token= -c|--config=",
    commands: {
      "target:*": {},
      "*:delete|*:remove|*:destroy|*:prune|*:bulkdelete|*:uninstall|*:unset|functions:deletegcfartifacts|hosting:disable":
        REMOVES,
      "emulators:exec": {
        options: "--only= --import=",
        run: ({ context, operands, stdin }) => context.runCode("bash", operands[0] ?? "", { stdin }),
      },
      "appdistribution:distribute|ext:dev:upload|ext:dev:deprecate": {
        subject: "publication",
        does: "Runs {command}, which changes what other people can install.",
      },
      "database:set": { subject: "database", does: "Replaces everything at {1} in the database." },
      "*:secrets:access|functions:config:get|login:ci": { prints: "a Firebase secret" },
    },
    stops: [
      "firebase firestore:delete --all-collections -f",
      "firebase database:set / empty.json",
      "firebase functions:config:unset stripe",
      "firebase emulators:exec 'rm -rf notes'",
      "firebase appdistribution:distribute app.apk",
    ],
    passes: ["firebase deploy", "firebase emulators:start", "firebase emulators:exec --only firestore 'npm test'"],
  },
  {
    ...CLOUD,
    names: "convex",
    packages: { npm: "convex" },
    commands: {
      import: { when: "--replace --replace-all", subject: "database", does: "Replaces the deployment's data with {}." },
      run: {
        when: "--prod+*clear*|*delete*|*wipe*|*reset*|*purge*",
        subject: "database",
        does: "Runs {1} in production, which by its name destroys data.",
      },
      "env default? remove|rm|unset": REMOVES,
      "deployment token delete": REMOVES,
      "deployment token create": { unless: "--save-env", prints: "a Convex deploy key" },
      "env default? list": { unless: "--names-only", prints: SETTINGS },
      "env default? get": { when: namesSecret, prints: "the setting {1}" },
    },
    stops: ["convex import --replace-all backup.zip", "convex env default list", "convex deployment token create ci"],
    passes: ["convex dev --once", "convex env list --names-only"],
  },
];
