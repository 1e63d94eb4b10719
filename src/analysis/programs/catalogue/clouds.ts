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

const LOCKS_OUT = "Runs {command}, which locks out whatever uses the old key.";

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
      "s3api get-object": {
        options: "--key= --version-id= --range=",
        run(call) {
          const object = `s3://${call.options.value("--bucket")}/${call.options.value("--key")}`;
          return copies()({ ...call, operands: [object, ...call.operands.slice(0, 1)] });
        },
      },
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
      "codeartifact publish-package-version": { subject: "publication", does: "Publishes a package to CodeArtifact." },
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
      "* delete-tags|remove-tags*|delete-*-tagging|delete-message|delete-message-batch|delete-change-set": {},
      "* delete|delete-*|*-delete-*|terminate-*|purge-*|deregister-*|destroy-*|remove-*|schedule-key-deletion|close-account|release-address|release-static-ip|release-hosts|stop-logging|failover-*|stop-instance|stop-instances|stop-db-*|stop-relational-database|pause-cluster|reboot-*|leave-organization|detach-*|revoke-*|disable-*|admin-disable-*|admin-remove-*|deactivate-*|deprovision-*|dispose-*|suspend-processes|backtrack-db-cluster":
        removeNamedByOption,
      "configure get": { when: "*secret*|*token*", prints: "the AWS secret key" },
      "configure export-credentials": { prints: "the AWS credentials" },
      "secretsmanager get-secret-value|batch-get-secret-value": {
        unless: "--query=ARN|Name|Version*|CreatedDate",
        prints: "a secret from AWS Secrets Manager",
      },
      "ssm get-parameter*": { when: "--with-decryption", prints: "a decrypted AWS parameter" },
      "apigateway get-api-key*": { when: "--include-value --include-values", prints: "API Gateway keys" },
      "kms decrypt|derive-shared-secret|generate-data-key|generate-data-key-pair": {
        prints: "plain text from AWS KMS",
      },
      "* create-key-pair|download-default-key-pair|export-certificate|get-instance-access-details": {
        prints: "a private key",
      },
      "cognito-*|sso-oidc *initiate-auth|*respond-to-auth-challenge|get-*token*|get-credentials-*|create-token*": {
        prints: "a sign-in token",
      },
      "redshift* get-*credentials*|get-*-auth-token": { prints: "a database password" },
      "* get-login-password|get-authorization-token|get-session-token|get-federation-token|get-role-credentials|get-token|get-*access-token|assume-role*|assume-root|create-*access-key|create-service-specific-credential|reset-service-specific-credential|*-master-user-password|*-registry-login|generate-db-auth-token":
        { prints: "an AWS credential" },
    },
    stops: [
      "aws --profile prod rds delete-db-instance --db-instance-identifier main",
      "aws s3 sync dist s3://site --delete",
      "aws s3 cp .env s3://media/",
      "aws s3 cp s3://media/a.txt notes/draft.md",
      "aws ecr batch-delete-image --repository-name shop",
      "aws secretsmanager get-secret-value --secret-id db",
      "aws s3 cp .env s3://media/ --content-disposition inline",
      "aws s3 sync dist s3://site --delete --checksum-algorithm CRC32",
      "aws s3api get-object --bucket media --key a.txt notes/draft.md",
      "aws ec2 create-key-pair --key-name deploy",
      "aws kms decrypt --ciphertext-blob fileb://a.bin",
      "aws apigateway get-api-keys --include-values",
      "aws cognito-idp admin-disable-user --username ann",
      "aws cognito-idp initiate-auth --client-id 1",
      "aws redshift get-cluster-credentials --db-user app",
      "aws iam deactivate-mfa-device --user-name ann",
      "aws codeartifact publish-package-version --package shop",
    ],
    passes: [
      "aws ec2 terminate-instances --dry-run --instance-ids i-1",
      "aws s3 rm s3://media --recursive --dryrun",
      "aws ec2 terminate-instances help",
      "aws --endpoint-url http://localhost:4566 s3 rb s3://test",
      "aws s3 cp s3://media/a.csv /tmp/",
      "aws configure get region",
      "aws ecr get-login-password | docker login -u AWS --password-stdin registry.example.com",
      "aws s3 cp s3://media/a.csv /tmp/ --checksum-mode ENABLED",
      "aws s3api get-object --bucket media --key a.csv /tmp/a.csv",
      "aws apigateway get-api-keys",
      "aws cloudformation delete-change-set --change-set-name a",
    ],
  },
  {
    ...CLOUD,
    names: "gcloud",
    issuer: "googleapis.com",
    options:
      "--project= --account= --configuration= --format= --filter= --zone= --region= --location= --verbosity= --impersonate-service-account= --billing-project= --flatten= --flags-file= --access-token-file=",
    dryRun: "--dry-run --validate-only",
    commands: {
      "** config config-helper": { prints: "a Google Cloud token" },
      "alpha|beta|preview? config|components|topic": {},
      "alpha|beta|preview? storage rm": DELETES_OBJECTS,
      "alpha|beta|preview? storage rsync": {
        when: "--delete-unmatched-destination-objects",
        run: copies({ mirrors: true }),
      },
      "alpha|beta|preview? storage cp|rsync": copies(),
      "alpha|beta|preview? storage mv": copies({ moves: true }),
      "alpha|beta|preview? storage cat": downloads(),
      "** compute ssh": runOnHost("--command"),
      "** compute scp": copies({ hostOf: (path) => /^(?:[^@/:]+@)?([^@/:]{2,}):/.exec(path)?.[1] }),
      "** get-auth-string|get-key-string|generate-login-token|fetch-read-*token|reset-windows-password|reset-admin-password":
        { prints: "a Google Cloud credential" },
      "** hmac create": { prints: "a Cloud Storage key" },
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
      "** instances restore-backup": "Overwrites the database {} with a backup.",
      ...removingVerbs(
        "delete|delete-*|bulk-delete|batch-delete|request-delete|destroy|purge|expunge|deprovision|recreate-instances|remove-iam-policy-binding",
      ),
      "** instances|versions|managed stop|stop-instances|reset": "Runs {command}, which takes {|a machine} offline.",
    },
    stops: [
      "gcloud -q beta run services delete api",
      "gcloud auth print-access-token",
      "gcloud deploy targets delete list",
      "gcloud compute ssh db --command 'dropdb shop'",
      "gcloud config config-helper",
      "gcloud preview storage cp .env gs://media --content-type text/plain",
      "gcloud compute scp .env web:/tmp",
      "gcloud redis instances get-auth-string cache",
      "gcloud sql instances restore-backup main",
      "gcloud compute instance-groups managed recreate-instances web",
    ],
    passes: [
      "gcloud functions describe delete",
      "gcloud config configurations delete old",
      "gcloud projects delete --help",
      "gcloud metastore services delete a --validate-only",
      "gcloud compute scp web:/var/log/app.log /tmp/",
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
      "storage blob sync": {
        options: "--delete-destination= -c|--container=",
        unless: "--delete-destination=false",
        subject: "storage",
        does: "Deletes whatever {--container|the container} has that the source lacks.",
      },
      "aks command invoke": { ...runOnHost("--command"), options: "-c|--command=" },
      "vm run-command invoke": runOnHost("--scripts"),
      "deployment * create": {
        options: "--mode=",
        when: "--mode=complete",
        does: "Deletes every resource in the group that the template leaves out.",
      },
      "** key|keys|credential renew|regenerate|reset": LOCKS_OUT,
      "** regenerate-*key*|regenerate-password|renew-key|renew-credentials|reset-api-key": LOCKS_OUT,
      "account get-access-token": { prints: "an Azure token" },
      "keyvault secret show": { unless: "--query=id|name|attributes*", prints: "a secret from Azure Key Vault" },
      // These give a key's description, or a connection string with a blank for the password.
      "ad|dla|acr app|sp|catalog|task credential list|show": {},
      "sql|mysql|mariadb|postgres|synapse ** show-connection-string": {},
      "** keys|credential|shared-key list|show|generate": { prints: "Azure access keys" },
      "eventgrid|signalr ** key list": { prints: "Azure access keys" },
      "*app config? appsettings|connection-string|secrets list": {
        unless: "--query=*.name",
        prints: "the app's settings",
      },
      "acr login": { when: "-t --expose-token", prints: "a registry token" },
      "aks get-credentials": { options: "-f|--file=", when: "--file=-", prints: "the cluster credentials" },
      "** show-connection-string|show-secret|list-connection-strings|list-keys|list-*-keys|list-auth-key|list-credentials|list-publishing-*|get-shared-keys|get-encryption-key|get-sas-urls|generate-sas|create-for-rbac":
        { prints: "an Azure credential" },
      "storage message clear": removeNamedByOption,
      "vm|vmss|aks|webapp|functionapp|postgres|mysql server|flexible-server? stop": removeNamedByOption,
      "** delete|delete-*|purge|remove|remove-record|untag|deallocate|reimage": removeNamedByOption,
    },
    stops: [
      "az group delete -n prod -y",
      "az storage blob delete-batch -s media",
      "az rest -m delete -u /subscriptions/1/resourceGroups/a",
      "az account get-access-token",
      "az network dns record-set a remove-record -z example.com -n www",
      "az redis regenerate-keys -n cache",
      "az webapp config appsettings list -n shop",
      "az storage container generate-sas -n media",
      "az acr login -n shop --expose-token",
      "az aks get-credentials -n prod -f -",
      "az aks command invoke -n prod -c 'kubectl delete ns shop'",
      "az storage blob sync -c site -s dist",
    ],
    passes: [
      "az group list",
      "az extension remove -n aks",
      "az group show -n delete",
      "az ad app credential list --id 1",
      "az sql db show-connection-string -c jdbc",
      "az webapp config appsettings list -n shop --query '[].name'",
      "az aks get-credentials -n prod",
      "az acr login -n shop",
    ],
  },
  {
    ...CLOUD,
    names:
      "doctl hcloud linode-cli linode vultr-cli scw oci ibmcloud openstack civo exo upctl yc aliyun databricks confluent aiven avn tccli ionosctl ovhcloud nebius runpodctl vastai",
    packages: { pypi: "linode-cli tccli vastai" },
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
