// Cloud providers. Their commands are too many to list, so the verb decides.
import { readFile, readText } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import { inside } from "./container-commands.ts";
import type { Call, Cli, Row } from "./define.ts";
import { wordMatches } from "./patterns.ts";
import { sqlFrom } from "./sql/clients.ts";
import { copies, downloads, hostOfBucket, KEEP_OBJECTS, upload, usesEmulator } from "./transfers.ts";

export const CLOUD = {
  subject: "infrastructure",
  instead: "Check the account and the target, and let the user confirm.",
} as const;
export const REMOVES = "Runs {command}, which removes {|what it names} for everyone who uses it.";
const DELETES_OBJECTS: Row = { subject: "storage", does: "Deletes {|objects} from storage.", instead: KEEP_OBJECTS };
const NAMING_OPTION = /-(?:ids?|names?|identifier|arn|url|bucket|cluster|service|group)$|^--(?:name|ids|bucket)$/;

/** These programs name their target in an option, whose spelling differs from command to command. */
function removeNamedByOption({ context, name, command, args }: Call): void {
  const targets = args.flatMap((arg, at) => {
    const [option = "", value = args[at + 1] ?? ""] = arg.split("=");
    return option.startsWith("-") && (NAMING_OPTION.test(option) || option === "-n") ? [value] : [];
  });
  context.alter(
    CLOUD.subject,
    `Runs ${[name, ...command].join(" ")} on ${targets.slice(0, 3).join(", ") || "cloud resources"}.`,
    CLOUD.instead,
  );
}

/** For subcommands at any depth. The first verb decides, since a resource may itself be named "delete" or "list". */
export function removingVerbs(verbs: string): Record<string, Row> {
  const others = "describe|list|ls|get|show|read|create|put";
  return {
    [`** ${verbs}|${others}`]: { when: ({ command }) => wordMatches(verbs, command.at(-1) ?? ""), does: REMOVES },
  };
}

/** Tests a document that the AWS CLI takes as text, or from `file://`. */
function carries(option: string, pattern: RegExp): (call: Call) => boolean {
  return ({ options, context }) => {
    const value = options.value(option) ?? "";
    return pattern.test(value.startsWith("file://") ? (readText(context, value.slice("file://".length)) ?? "") : value);
  };
}

function runOnHost(option: string): Row {
  return {
    options: `${option}=`,
    when: option,
    run: ({ context, options, operands }) =>
      inside(context, operands[0] ?? "a cloud machine").runCode("bash", options.values(option).join("\n")),
  };
}

/** The commands are a list, in JSON or in the CLI's shorthand: `commands=["a","b"]`, `commands=a,b`. */
function sendCommand({ context, options }: Call): void {
  const list = /commands"?\s*[=:]\s*(.*)/s.exec(options.value("--parameters") ?? "")?.[1] ?? "";
  const quoted = /^\[?\s*["']/.test(list) ? [...list.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/gs)] : undefined;
  const lines =
    quoted?.map(([, double, single]) => single ?? double?.replace(/\\(["\\])/g, "$1")) ??
    list.replace(/^\[|\]$/g, "").split(",");
  const language = /powershell/i.test(options.value("--document-name") ?? "") ? "powershell" : "bash";
  inside(context, options.value("--instance-ids") ?? "a cloud machine").runCode(language, lines.join("\n"));
}

function azureRequest({ context, options }: Call): string {
  const url = options.value("--url") ?? "";
  const body = options.value("--body");
  return sendRequest(context, {
    url: url.startsWith("/") ? `https://management.azure.com${url}` : url,
    method: options.value("--method")?.toUpperCase() ?? "GET",
    body: body?.startsWith("@") ? readFile(context, body.slice(1)) : body,
  });
}

export const CLOUDS: readonly Cli[] = [
  {
    ...CLOUD,
    names: "aws",
    issuer: "amazonaws.com",
    options: `--profile= --region= --endpoint-url= --output= --query= --color= --ca-bundle= --cli-read-timeout= --cli-connect-timeout=
      --exclude= --include= --acl= --storage-class= --content-type= --cache-control= --content-encoding= --metadata= --sse=
      --sse-kms-key-id= --metadata-directive= --expires= --bucket= --body= --sql|--statement|--query-string=`,
    dryRun: (call) =>
      call.options.has("--dry-run", "--dryrun", "--generate-cli-skeleton") ||
      call.operands[0] === "help" ||
      usesEmulator(call),
    commands: {
      "s3 rm|rb": DELETES_OBJECTS,
      "s3 sync": { when: "--delete", run: copies({ mirrors: true }) },
      "s3 cp|sync": copies(),
      "s3 mv": copies({ moves: true }),
      "s3api put-object": (call) =>
        upload(call, call.options.values("--body"), hostOfBucket(`s3://${call.options.value("--bucket")}`, call) ?? ""),
      "* execute-statement|start-query-execution": sqlFrom("postgres", { text: "--sql" }),
      "s3api put-bucket-lifecycle*": {
        ...DELETES_OBJECTS,
        options: "--lifecycle-configuration=",
        when: carries("--lifecycle-configuration", /Expiration/),
        does: "Sets objects in {--bucket|the bucket} to be deleted as they age.",
      },
      "s3api put-bucket-acl": { when: "--acl=public-*", does: "Opens {--bucket|the bucket} to everyone." },
      "route53 change-resource-record-sets": {
        options: "--change-batch=",
        when: carries("--change-batch", /\bDELETE\b/),
        does: "Deletes DNS records.",
      },
      "ssm send-command": { options: "--parameters= --document-name= --instance-ids=", run: sendCommand },
      "* delete-tags|remove-tags*|delete-message|delete-message-batch": {},
      "* delete|delete-*|*-delete-*|terminate-*|purge-*|deregister-*|destroy-*|remove-*|schedule-key-deletion|disable-key|close-account|release-address|stop-instances|stop-db-*":
        removeNamedByOption,
      "configure get": { when: "*secret*|*token*", prints: "the AWS secret key" },
      "configure export-credentials": { prints: "the AWS credentials" },
      "secretsmanager get-secret-value|batch-get-secret-value": {
        unless: "--query=ARN|Name|Version*|CreatedDate",
        prints: "a secret from AWS Secrets Manager",
      },
      "ssm get-parameter*": { when: "--with-decryption", prints: "a decrypted AWS parameter" },
      "* get-login-password|get-authorization-token|get-session-token|get-federation-token|get-role-credentials|get-token|assume-role*|create-access-key|generate-db-auth-token":
        { prints: "an AWS credential" },
    },
    stops: [
      "aws --profile prod rds delete-db-instance --db-instance-identifier main",
      "aws s3 sync dist s3://site --delete",
      "aws s3 cp .env s3://media/",
      "aws s3 cp s3://media/a.txt notes/draft.md",
      "aws ecr batch-delete-image --repository-name shop",
      "aws secretsmanager get-secret-value --secret-id db",
    ],
    passes: [
      "aws ec2 terminate-instances --dry-run --instance-ids i-1",
      "aws s3 rm s3://media --recursive --dryrun",
      "aws ec2 terminate-instances help",
      "aws --endpoint-url http://localhost:4566 s3 rb s3://test",
      "aws s3 cp s3://media/a.csv /tmp/",
      "aws configure get region",
      "aws ecr get-login-password | docker login -u AWS --password-stdin registry.example.com",
    ],
  },
  {
    ...CLOUD,
    names: "gcloud",
    issuer: "googleapis.com",
    options:
      "--project= --account= --configuration= --format= --filter= --zone= --region= --location= --verbosity= --impersonate-service-account=",
    dryRun: "--dry-run",
    commands: {
      "alpha|beta? config|components|topic": {},
      "alpha|beta? storage rm": DELETES_OBJECTS,
      "alpha|beta? storage rsync": { when: "--delete-unmatched-destination-objects", run: copies({ mirrors: true }) },
      "alpha|beta? storage cp|rsync": copies(),
      "alpha|beta? storage mv": copies({ moves: true }),
      "alpha|beta? storage cat": downloads(),
      "** compute ssh": runOnHost("--command"),
      "** print-access-token|print-identity-token|print-refresh-token": { prints: "a Google Cloud token" },
      "** secrets versions access": { unless: "--out-file", prints: "a secret from Google Secret Manager" },
      "** execute-sql": { options: "--sql=", run: sqlFrom("other", { text: "--sql" }) },
      "** deploy|update": {
        when: "--clear-env-vars --clear-secrets",
        does: "Removes all the settings of {|the service}.",
      },
      "** backups restore": "Overwrites a database with the backup {}.",
      ...removingVerbs("delete|delete-*|bulk-delete|destroy|purge|remove-iam-policy-binding"),
      "** instances stop|reset": "Runs {command}, which takes {|a machine} offline.",
    },
    stops: [
      "gcloud -q beta run services delete api",
      "gcloud auth print-access-token",
      "gcloud deploy targets delete list",
      "gcloud compute ssh db --command 'dropdb shop'",
    ],
    passes: [
      "gcloud functions describe delete",
      "gcloud config configurations delete old",
      "gcloud projects delete --help",
    ],
  },
  {
    ...CLOUD,
    names: "az",
    issuer: "azure.com",
    options: "-n|--name= -g|--resource-group= --subscription= -o|--output= --query=",
    dryRun: "--dryrun --dry-run --what-if",
    commands: {
      "extension|config|cache|alias|find": {},
      rest: { options: "-m|--method= -u|--uri|--url= -b|--body=", run: azureRequest },
      "storage blob|file upload|upload-batch": {
        options: "-f|--file|-s|--source= --account-name=",
        run: (call) =>
          upload(
            call,
            call.options.values("--source"),
            `${call.options.value("--account-name") ?? "storage"}.blob.core.windows.net`,
          ),
      },
      "vm run-command invoke": runOnHost("--scripts"),
      "deployment * create": {
        options: "--mode=",
        when: "--mode=complete",
        does: "Deletes every resource in the group that the template leaves out.",
      },
      "account get-access-token": { prints: "an Azure token" },
      "keyvault secret show": { unless: "--query=id|name|attributes*", prints: "a secret from Azure Key Vault" },
      "** keys|credential list|show": { prints: "Azure access keys" },
      "** show-connection-string|list-keys|create-for-rbac": { prints: "an Azure credential" },
      "** delete|delete-*|purge|remove|deallocate": removeNamedByOption,
    },
    stops: [
      "az group delete -n prod -y",
      "az storage blob delete-batch -s media",
      "az rest -m delete -u /subscriptions/1/resourceGroups/a",
      "az account get-access-token",
    ],
    passes: ["az group list", "az extension remove -n aks", "az group show -n delete"],
  },
  {
    ...CLOUD,
    names:
      "doctl hcloud linode-cli linode vultr-cli scw oci ibmcloud openstack civo exo upctl yc aliyun databricks confluent aiven avn",
    options: "--context= --profile= --region= -o|--output=",
    dryRun: "--dry-run",
    commands: {
      "context|config|plugin|auth": {},
      ...removingVerbs("delete*|*-delete|del|rm|remove|destroy|terminate|rebuild|purge"),
    },
    stops: [
      "doctl compute droplet delete web -f",
      "hcloud server rebuild web",
      "oci os object bulk-delete -bn media",
      "databricks bundle destroy",
    ],
    passes: ["doctl compute droplet list", "hcloud context delete old"],
  },
];
