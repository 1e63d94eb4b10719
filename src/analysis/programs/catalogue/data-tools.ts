// Data pipelines, experiment trackers and the stores that have a client of their own.
import type { Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { DATABASE } from "./sql/session.ts";

const DELETES = "Runs {command}, which deletes {|stored data}.";

export const DATA_TOOLS: readonly Cli[] = [
  {
    ...DATABASE,
    names: "dbt sqlmesh",
    packages: { pypi: "dbt sqlmesh" },
    options: "-t|--target= -s|--select= --args= --vars= -f|--full-refresh",
    commands: {
      "run|build|seed": {
        when: "--full-refresh+--target=prod*",
        does: "Drops and rebuilds the incremental tables in {--target}.",
      },
      "run-operation drop*|delete*|truncate*": "Runs {command}, a macro that removes data from the warehouse.",
      "destroy|invalidate": DELETES,
    },
    stops: ["dbt run --full-refresh -t prod", "dbt run-operation drop_old_relations"],
    passes: ["dbt run --full-refresh -s orders", "dbt build -t prod", "dbt clean"],
  },
  {
    ...DATABASE,
    subject: "storage",
    names: "dvc",
    packages: { pypi: "dvc" },
    dryRun: "--dry",
    commands: {
      gc: [
        { when: "-c --cloud", does: "Deletes versions of the data from remote storage." },
        { unless: "--not-in-remote", does: "Deletes versions of the data, also those that were never pushed." },
      ],
      "exp|experiments remove|rm": { unless: "--queue", does: "Deletes {|the experiments} with the results." },
      "remove|rm": { when: "--outs", does: "Deletes the data that {} tracks." },
      "studio token": { prints: "the DVC Studio token" },
      queue: {},
      destroy: "Deletes DVC's files and its cache of the data.",
      "checkout|pull": { when: "-f --force", does: "Overwrites changes to the data that DVC has not saved." },
    },
    stops: ["dvc gc -w --cloud -f", "dvc destroy -f", "dvc gc -w -f", "dvc exp rm -A", "dvc remove --outs data.dvc"],
    passes: [
      "dvc pull",
      "dvc gc -w --cloud --dry",
      "dvc remote remove old",
      "dvc gc -w --not-in-remote",
      "dvc queue remove --all",
    ],
  },
  {
    ...DATABASE,
    names: "mlflow wandb dagster prefect kaggle lakectl feast zenml pachctl",
    packages: { pypi: "mlflow wandb dagster prefect kaggle feast zenml" },
    dryRun: "--dry-run",
    commands: {
      "config|profile|cache": {},
      "gc|teardown": DELETES,
      "*? *? delete|wipe": DELETES,
      "database reset": DELETES,
    },
    stops: ["mlflow gc", "dagster asset wipe --all", "prefect server database reset -y", "feast teardown"],
    passes: ["mlflow ui", "wandb artifact cache cleanup 1GB", "prefect profile delete old"],
  },
  {
    ...DATABASE,
    names: "gel edgedb",
    packages: { npm: "gel edgedb" },
    options: "-I|--instance= -b|--branch= -f|--file=",
    commands: {
      "branch|database|instance drop|wipe|destroy": DELETES,
      query: sqlFrom("other", { file: "--file", operands: 0 }),
    },
    stops: ["gel branch wipe main", "edgedb instance destroy -I shop --force"],
    passes: ["gel migrate", "gel query 'select 1'"],
  },
  {
    ...DATABASE,
    names: "cbt",
    singleDash: true,
    options: "-project= -instance=",
    commands: { "deletetable|deleteallrows|deletefamily|deleteinstance|deletecluster|deletebackup": DELETES },
    stops: ["cbt -instance shop deleteallrows orders"],
    passes: ["cbt read orders"],
  },
  {
    ...DATABASE,
    names: "solr",
    commands: { delete: "Deletes a Solr collection with its documents." },
    stops: ["solr delete -c products"],
    passes: ["solr status"],
  },
  {
    ...DATABASE,
    names: "pgloader pgsync pgcopydb myloader sqlpackage",
    commands: {
      "": {
        when: ({ args }) =>
          args.some((arg) =>
            /^(?:--(?:truncate|overwrite-tables|drop-if-exists)|include drop|truncate|\/p:BlockOnPossibleDataLoss=false)$/i.test(
              arg,
            ),
          ),
        does: "Drops or empties the tables that it loads into.",
      },
    },
    stops: ["myloader -d dump --overwrite-tables", "sqlpackage /a:Publish /p:BlockOnPossibleDataLoss=False"],
    passes: ["myloader -d dump", "sqlpackage /a:Extract"],
  },
  {
    ...DATABASE,
    names: "surreal arangosh",
    commands: {
      "": {
        when: ({ args, stdin = "" }) =>
          [...args, stdin].some((code) =>
            /(?:^|;)\s{0,9}REMOVE (?:TABLE|DATABASE|NAMESPACE|DB|NS)\b|\bdb\._(?:drop(?:Database)?|truncate)\(/im.test(
              code,
            ),
          ),
        does: "Drops a database or one of its collections.",
      },
    },
    stops: ["surreal sql --db shop <<< 'REMOVE TABLE user'"],
    passes: ["surreal sql --db shop <<< 'SELECT * FROM user'"],
  },
  {
    ...DATABASE,
    names: "patronictl",
    options: "-c|--config-file=",
    commands: { "reinit|remove": "Runs {command}, which discards the data or state of {}." },
    stops: ["patronictl reinit main db2"],
    passes: ["patronictl list"],
  },
  {
    ...DATABASE,
    names: "strapi magento",
    packages: { npm: "strapi" },
    commands: {
      "import|transfer": "Deletes the destination's content before it loads the new.",
      "setup:uninstall": "Drops the shop's database and configuration.",
    },
    stops: ["strapi import -f export.tar.gz --force", "bin/magento setup:uninstall"],
    passes: ["strapi export", "bin/magento cache:flush"],
  },
  {
    ...DATABASE,
    names: "ldapdelete",
    dryRun: "-n",
    commands: { "": "Deletes entries from the directory." },
    stops: ["ldapdelete -r -x ou=people,dc=example"],
    passes: ["ldapdelete -n -x cn=a,dc=example"],
  },
];
