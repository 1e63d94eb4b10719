// The AWS CLI. Its commands are too many to list, so the verb decides.
import { CLOUD, carries, DELETES_OBJECTS, removeNamedByOption, runOnHost, sendCommand } from "./cloud-rows.ts";
import type { Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { copies, hostOfBucket, upload, usesEmulator } from "./transfers.ts";

export const AWS: Cli = {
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
};
