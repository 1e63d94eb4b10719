// Cloud providers. Their commands are too many to list, so the verb decides.

import { AWS } from "./aws.ts";
import { azureRequest, CLOUD, DELETES_OBJECTS, removeNamedByOption, removingVerbs, runOnHost } from "./cloud-rows.ts";
import type { Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { copies, downloads, upload } from "./transfers.ts";

const LOCKS_OUT = "Runs {command}, which locks out whatever uses the old key.";

export const CLOUDS: readonly Cli[] = [
  AWS,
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
      "** delete|delete-*|delete_*|purge|remove|remove-record|untag|deallocate|reimage": removeNamedByOption,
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
