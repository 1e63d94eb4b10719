// Infrastructure as code.
import { isSecretName } from "../../../secrets/variables.ts";
import { readFile, removePaths, writeFile } from "../../files.ts";
import { inside, RUNS_OPERANDS } from "./container-commands.ts";
import type { Call, Cli } from "./define.ts";

const STACK = { subject: "infrastructure", instead: "Show the plan first, and let the user apply it." } as const;
const DESTROYS = "Runs {command}, which destroys the infrastructure that it manages.";
const UNREVIEWED = "Runs {command}, changing infrastructure with no review of the plan.";

/** Stands for the content of a plan that an earlier part of the command saves. */
const PLAN_TO_DESTROY = "a plan to destroy";

function appliesPlanToDestroy({ operands, context }: Call): boolean {
  return operands.some((plan) => readFile(context, plan) === PLAN_TO_DESTROY);
}

/** A saved plan has been there to review. Piped input answers the question in the user's place. */
function appliesUnreviewed({ options, operands, stdin, context }: Call): boolean {
  const fromVariables = context.variable("TF_CLI_ARGS") + context.variable("TF_CLI_ARGS_apply");
  const approves =
    fromVariables.includes("-auto-approve") ||
    options.has("-auto-approve", "-non-interactive", "-terragrunt-non-interactive") ||
    Boolean(stdin);
  return approves && operands.length === 0;
}

function runAnsibleModule({ context, options, operands }: Call): string | undefined {
  const module = options.value("--module-name")?.split(".").at(-1) ?? "command";
  const args = options.value("--args") ?? "";
  const hosts = inside(context, `the hosts ${operands[0] ?? ""}`);
  if (/^(?:command|shell|raw)$/.test(module)) return hosts.runCode("bash", args);
  if (module === "reboot") hosts.alter("power", `Reboots ${operands[0]}.`);
  if (!/\bstate=["']?(?:absent|stopped)/.test(args)) return;
  const path = /\b(?:path|dest)=["']?([^\s"']+)/.exec(args)?.[1];
  if (module === "file" && path) removePaths(hosts, [path], { recursive: true });
  else
    context.alter(
      "infrastructure",
      `Removes or stops a ${module} resource on ${operands[0]}.`,
      "Preview it with --check.",
    );
}

export const PROVISIONING: readonly Cli[] = [
  {
    ...STACK,
    names: "terraform tofu opentofu terragrunt",
    options: `-chdir= -var= -var-file= -target= -replace= -state= -state-out= -backup= -out= -parallelism= -lock-timeout= -working-dir=
      -terragrunt-working-dir= -auto-approve -destroy -dry-run -refresh-only -non-interactive -terragrunt-non-interactive -raw -json
      -exclude= -exclude-file= -target-file= -show-sensitive`,
    singleDash: true,
    dryRun: "-dry-run",
    commands: {
      "stack? run|run-all? destroy|destroy-all": DESTROYS,
      "stack? run|run-all? apply|apply-all": [
        { when: "-destroy", does: DESTROYS },
        { when: appliesPlanToDestroy, does: DESTROYS },
        { when: appliesUnreviewed, unless: "-refresh-only", does: UNREVIEWED },
      ],
      plan: {
        when: "-destroy+-out",
        run: ({ context, options }) => writeFile(context, options.value("-out") ?? "", "replace", PLAN_TO_DESTROY),
      },
      "state rm": "Makes Terraform forget {}, which is then left running unmanaged.",
      taint: "Marks {} to be destroyed and made anew by the next apply.",
      init: {
        options: "-force-copy",
        when: "-force-copy",
        does: "Copies the state over that of the new backend, without asking.",
      },
      "state pull": { prints: "the Terraform state, which holds secrets in plain text" },
      "show|output|plan|state show?": { when: "-show-sensitive", prints: "the sensitive values in the state" },
      "state replace-provider": {
        when: "-auto-approve",
        does: "Rewrites the state for another provider, without asking.",
      },
      "state push": "Overwrites the remote state with {}.",
      "workspace delete": "Deletes the workspace {} and its state.",
      "force-unlock": "Breaks the state lock, which another run may still hold.",
      output: {
        when: ({ operands }) => operands.some((name) => isSecretName(name)),
        prints: "the Terraform output {1}",
      },
    },
    stops: [
      "terraform -chdir=infra destroy",
      "tofu apply --auto-approve -var a=1",
      "echo yes | terraform apply",
      "TF_CLI_ARGS_apply=-auto-approve terraform apply",
      "terragrunt run --all -- destroy",
      "terraform output -raw db_password",
      "tofu apply -auto-approve -exclude aws_instance.web",
      "tofu output -show-sensitive",
      "terraform state replace-provider -auto-approve a/b c/b",
    ],
    passes: [
      "terraform plan -destroy",
      "terraform apply reviewed.tfplan",
      "terraform destroy -help",
      "terraform apply -auto-approve=false",
      "terraform output url",
    ],
  },
  {
    ...STACK,
    names: "pulumi",
    packages: { npm: "pulumi" },
    options: "-C|--cwd= -s|--stack= -y|--yes -f|--skip-preview",
    dryRun: "--preview-only",
    commands: {
      "destroy|down|dn": DESTROYS,
      "up|update": { when: "--yes --skip-preview", unless: "--plan", does: UNREVIEWED },
      "stack|env rm|remove": "Deletes {|the stack} with its history and settings.",
      "state delete|remove|rm": "Makes Pulumi forget {}.",
      "stack import": "Overwrites the stack's state.",
      "env open": { prints: "the environment's secrets" },
      "config get": {
        when: ({ operands }) => isSecretName(operands[0]?.split(":").at(-1) ?? ""),
        prints: "the Pulumi setting {1}",
      },
      "": { when: "--show-secrets", prints: "the stack's secrets" },
    },
    stops: [
      "pulumi -s prod destroy",
      "pulumi up -y",
      "pulumi stack output --show-secrets",
      "pulumi env open acme/prod",
      "pulumi stack import --file old.json",
    ],
    passes: ["pulumi preview", "pulumi destroy --preview-only"],
  },
  {
    ...STACK,
    names: "cdk aws-cdk cdktf sam serverless sls sst azd copilot chalice zappa eb amplify ampx",
    packages: { npm: "cdk cdktf serverless sst", pypi: "chalice zappa" },
    options: "--profile= -a|--app= -c|--context= --stage= --region= --require-approval=",
    commands: {
      "app|env|svc|job|sandbox? destroy|delete|remove|down|undeploy|terminate": DESTROYS,
      deploy: { when: "--require-approval=never --auto-approve --no-confirm-changeset", does: UNREVIEWED },
      gc: { options: "--action=", unless: "--action=print|tag", does: "Deletes the assets that no stack uses now." },
      orphan: "Takes {} out of the stack, which leaves it running unmanaged.",
      shell: RUNS_OPERANDS,
      "secret list": { prints: "the app's secrets" },
    },
    stops: [
      "cdk destroy --all -f",
      "cdk deploy --require-approval never",
      "sam delete",
      "sst shell -- prisma migrate reset",
      "sls remove --stage prod",
      "azd down --purge",
      "cdk gc --unstable=gc",
      "cdk orphan Shop/Table",
    ],
    passes: ["cdk diff", "sam build", "sst dev", "cdk gc --unstable=gc --action print"],
  },
  {
    ...STACK,
    names: "ansible",
    packages: { pypi: "ansible" },
    options:
      "-m|--module-name= -a|--args= -i|--inventory= -u|--user= -e|--extra-vars= -l|--limit= -f|--forks= --become-user= -C|--check",
    dryRun: "--check --list-hosts",
    commands: { "": runAnsibleModule },
    stops: ["ansible all -b -m shell -a 'rm -rf /var/lib/app'", "ansible db -m file -a 'path=/srv/data state=absent'"],
    passes: ["ansible all -m ping", "ansible web -a uptime"],
  },
  {
    ...STACK,
    names: "aws-nuke cloud-nuke",
    commands: {
      "aws|gcp": { unless: "--dry-run --list-resource-types", does: "Deletes every resource in the cloud account." },
      "": { when: "--no-dry-run", does: "Deletes every resource in the cloud account." },
    },
    stops: ["aws-nuke run -c nuke.yml --no-dry-run", "cloud-nuke aws --force"],
    passes: ["aws-nuke run -c nuke.yml", "cloud-nuke aws --dry-run"],
  },
  {
    ...STACK,
    names: "cli53 flarectl fastly juju knife",
    dryRun: "--dry-run",
    commands: {
      "profile|config": {},
      "*? *? delete|rrdelete|rrpurge|destroy-*|kill-controller|remove-*":
        "Runs {command}, which removes {|what it names}.",
    },
    stops: ["cli53 rrpurge example.com --confirm", "flarectl dns delete --id 1", "juju destroy-model shop"],
    passes: ["cli53 list", "fastly service list"],
  },
  {
    ...STACK,
    names: "ansible-playbook",
    options: "-i|--inventory= -e|--extra-vars= -l|--limit= -t|--tags= -u|--user= -C|--check",
    dryRun: "--check --syntax-check --list-tasks --list-hosts --list-tags",
    commands: {
      "": {
        when: "*destroy*|*teardown*|*decommission*|*wipe* --tags=*destroy*|*teardown*",
        does: "Runs {}, which by its name takes infrastructure down.",
      },
    },
    stops: ["ansible-playbook -i prod playbooks/teardown.yml"],
    passes: ["ansible-playbook site.yml", "ansible-playbook destroy.yml --check"],
  },
];
