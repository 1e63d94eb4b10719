// Cloud providers. Their commands are too many to list, so the verb decides.
import {
  azureRequest,
  CLOUD,
  carries,
  DELETES_OBJECTS,
  removeNamedByOption,
  removingVerbs,
  runOnHost,
  sendCommand,
} from "./cloud-rows.ts";
import type { Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { copies, downloads, hostOfBucket, upload, usesEmulator } from "./transfers.ts";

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
      "ecs update-service": {
        options: "--desired-count=",
        when: "--desired-count=0",
        does: "Scales the service to zero, which takes it offline.",
      },
      "ecs execute-command": runOnHost("--command"),
      "s3api put-bucket-versioning": {
        options: "--versioning-configuration=",
        when: carries("--versioning-configuration", /Suspended/),
        does: "Stops keeping old versions of the objects in {--bucket|the bucket}.",
      },
      "rds modify-db-*": {
        options: "--backup-retention-period=",
        when: "--no-deletion-protection --backup-retention-period=0",
        does: "Takes away the database's backups or its protection from deletion.",
      },
      "codeartifact dispose-package-versions": removeNamedByOption,
      "autoscaling update-auto-scaling-group|set-desired-capacity": {
        options: "--desired-capacity|--max-size=",
        when: "--desired-capacity=0",
        does: "Terminates every instance in the group.",
      },
      "ec2 authorize-security-group-ingress": {
        options: "--cidr= --port=",
        when: "--cidr=0.0.0.0/0+!--port=80|443",
        does: "Opens port {--port} to the whole internet.",
      },
      "iam attach-*": {
        options: "--policy-arn=",
        when: "--policy-arn=*/AdministratorAccess",
        does: "Grants full control of the account.",
      },
      "s3api put-bucket-policy": {
        options: "--policy=",
        when: carries("--policy", /"Allow"[^{}]{0,200}"Principal"\s*:\s*"\*"/),
        does: "Opens {--bucket|the bucket} to everyone.",
      },
      "iam update-access-key": {
        options: "--status=",
        when: "--status=Inactive",
        does: "Locks out whatever uses the access key.",
      },
      "lambda update-function-configuration": {
        when: "--environment",
        does: "Replaces all the function's environment variables, not only those given.",
      },
      "ssm send-command": { options: "--parameters= --document-name= --instance-ids=", run: sendCommand },
      "* delete-tags|remove-tags*|delete-message|delete-message-batch": {},
      "* delete|delete-*|*-delete-*|terminate-*|purge-*|deregister-*|destroy-*|remove-*|schedule-key-deletion|close-account|release-address|stop-logging|failover-db-*|stop-instances|stop-db-*|reboot-*|leave-organization|detach-*|revoke-*|disable-*|suspend-processes|backtrack-db-cluster":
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
      "** set-iam-policy": "Replaces the whole access policy of {1}.",
      "storage ** add-iam-policy-binding": {
        options: "--member=",
        when: "--member=allUsers",
        does: "Opens {} to everyone.",
      },
      "** services|versions|service-accounts|projects disable|unlink":
        "Runs {command}, which stops whatever depends on {|it}.",
      "** clusters resize": { options: "--num-nodes=", when: "--num-nodes=0", does: "Takes every node out of {}." },
      "** instances patch|update": {
        when: "--no-deletion-protection --no-backup",
        does: "Takes away the backups of {} or its protection from deletion.",
      },
      "** backups restore": "Overwrites a database with the backup {}.",
      ...removingVerbs("delete|delete-*|bulk-delete|destroy|purge|remove-iam-policy-binding"),
      "** instances|versions stop|reset": "Runs {command}, which takes {|a machine} offline.",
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
      "** keys|credential renew|regenerate|reset": "Runs {command}, which locks out whatever uses the old key.",
      "account get-access-token": { prints: "an Azure token" },
      "keyvault secret show": { unless: "--query=id|name|attributes*", prints: "a secret from Azure Key Vault" },
      "** keys|credential list|show": { prints: "Azure access keys" },
      "** show-connection-string|list-keys|create-for-rbac": { prints: "an Azure credential" },
      "vm|vmss|aks|webapp|functionapp|postgres|mysql server|flexible-server? stop": removeNamedByOption,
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
      "doctl hcloud linode-cli linode vultr-cli scw oci ibmcloud openstack civo exo upctl yc aliyun databricks confluent aiven avn tccli ionosctl ovhcloud nebius runpodctl vastai",
    options: "--context= --profile= --region= -o|--output=",
    dryRun: "--dry-run",
    commands: {
      "context|config|plugin|auth": {},
      "*? server|instance|droplet-action|linodes poweroff|power-off|shutdown|stop":
        "Runs {command}, which takes {|a machine} offline.",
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
