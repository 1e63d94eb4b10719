// Commands that store a credential, show the resolved settings, or take a whole installation away.
import { childOf } from "../../../common/paths.ts";
import { findSecrets } from "../../../secrets/values.ts";
import { readFile, readText, writeFile } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation, Program, ProgramTable } from "../program.ts";

const COMPOSE_FILES = ["compose", "docker-compose"].flatMap((name) =>
  [".yaml", ".yml", ".override.yaml", ".override.yml"].map((ending) => name + ending),
);
const SHOWS_NO_VALUES =
  "-q --quiet --services --volumes --networks --images --profiles --hash --no-interpolate -o --output";

function aws({ args, stdin, context }: Invocation): void {
  const [group, verb, key = ""] = parseArguments(args, { options: "--profile= --region= --csv=" }).operands;
  if (group !== "configure" || args.includes("help")) return;
  if (verb === "set" && key.endsWith("credential_process"))
    context.alter("autorun", "Sets a program that the AWS CLI runs on later commands, to get its credentials.");
  const setsKey = verb === "set" && /aws_(?:access_key_id|secret_access_key|session_token)$/.test(key);
  if (!setsKey && verb !== "import" && !(verb === undefined && stdin !== undefined)) return;
  const file =
    context.site.env?.("AWS_SHARED_CREDENTIALS_FILE") ?? childOf(context.variable("HOME"), ".aws/credentials");
  writeFile(context, file, "edit");
}

function kubectl({ args, context }: Invocation): void {
  if (!args.includes("set-credentials") || args.includes("--help")) return;
  const named =
    parseArguments(args, { options: "--kubeconfig=" }).value("--kubeconfig") ?? context.site.env?.("KUBECONFIG");
  writeFile(context, named ?? childOf(context.variable("HOME"), ".kube/config"), "edit");
}

/** Compose fills its variables in from `.env`, where a secret may have a plain name such as `DATABASE_URL`. */
function compose({ name, args, context }: Invocation): string | undefined {
  if (!args.includes("config")) return;
  const parsed = parseArguments(args, { options: "-f|--file= -p|--project-name= --profile= --env-file= -o|--output=" });
  const command = [name, ...parsed.operands].join(" ");
  if (!/^\w+[ -]compose config\b/.test(command) || parsed.has(...SHOWS_NO_VALUES.split(" "))) return;
  const dotenv = parsed.value("--env-file") ?? ".env";
  if (parsed.has("--environment"))
    return readFile(context, dotenv) + context.placeholders.from([{ kind: "environment" }]);
  const textOf = (file: string): string =>
    (context.disk.kind(absolutePath(context, file)) && readText(context, file)) || "";
  const text = (parsed.has("-f") ? parsed.values("-f") : COMPOSE_FILES).map(textOf).join("\n");
  const used = new Set(text.replace(/^[ \t]*#.*/gm, "").match(/(?<=(?<!\$)\$\{?)\w+/g));
  const lines = textOf(dotenv)
    .split("\n")
    .filter((line) => used.has(/(\w+) *=/.exec(line)?.[1] ?? ""));
  return findSecrets(lines.join("\n")).length > 0 ? readFile(context, dotenv) : undefined;
}

const removesCluster: Program = ({ name, context }) =>
  context.alter(
    "infrastructure",
    `Runs ${name}, which removes Kubernetes from this machine, with the cluster's data and local volumes.`,
    "Take a snapshot of the cluster first, and let the user confirm.",
  );

export const SET_UP: ProgramTable = {
  aws,
  "kubectl oc": kubectl,
  "docker podman docker-compose podman-compose": compose,
  "k3s-uninstall.sh k3s-agent-uninstall.sh rke2-uninstall.sh rke2-agent-uninstall.sh": removesCluster,
  k0s: (invocation) =>
    invocation.args[0] === "reset" && !invocation.args.includes("--help") ? removesCluster(invocation) : undefined,
  "k3s-killall.sh rke2-killall.sh": ({ context }) =>
    context.alter("service", "Stops Kubernetes on this machine, and every container that it runs."),
};
