// Clients of clouds and message brokers, which pass on what they are given to wherever other people can read it.
import { hostOf, isLoopback } from "../../common/hosts.ts";
import { isWithin } from "../../common/paths.ts";
import { isScratch } from "../../common/places.ts";
import { isKnown, replaceUnknown } from "../../common/unknown.ts";
import type { Origin } from "../../model/origin.ts";
import { secrecyOf } from "../../secrets/paths.ts";
import { isSecretName } from "../../secrets/variables.ts";
import { readInputs } from "../files.ts";
import { expandHome } from "../locate.ts";
import { sendRequest } from "../network.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import { isUrl } from "./clones.ts";
import type { Invocation, Program, ProgramTable } from "./program.ts";

/** Options that hold content. Those that hold a password or a token are using it, and are left out. */
const TEXTS = `--message|--message-body|--body|--payload|--text|--html|--subject|--content|--data|--raw-message|--entries|--item|--record
  |--log-events|--user-data|--custom-data|--tags|--labels|--metadata|--description|--input|--value|--secret-string|--text-content`;
const FILES = "--data-file|--path|--metadata-from-file|--file-to-send";
const CLOUD_OPTIONS = `${TEXTS.replace(/\s/g, "")}= ${FILES}= --endpoint-url= --profile= --region= --project=`;
const SENDS = /^(?:publish|send|invoke|write|put|post)(?!-object)/;
/** A store of secrets, or of an application's settings, is where the project's secrets belong. */
const KEEPS_SECRETS = /^(?:secrets?|secretsmanager|ssm|keyvault|kms|appsettings|acm|iam|apprunner|amplify)$/;

function contentOf(invocation: Invocation, texts: readonly string[], files: readonly string[]): string {
  const { context, stdin } = invocation;
  const read = (path: string): string => readInputs(context, [expandHome(context, path)], stdin);
  return [
    ...texts.map((text) => text.replace(/(?:\bfileb?:\/\/|^@)([^,]{1,4096})/, (_, path: string) => read(path))),
    ...files.map((file) => read(file.replace(/^[\w.-]+=/, ""))),
  ].join("\n");
}

function secretNameOf(origin: Origin, home: string): string | undefined {
  if (origin.opaque) return;
  if (origin.kind === "file") return secrecyOf(origin.path, home) === "named" ? origin.path : undefined;
  if (origin.kind === "variable") return isSecretName(origin.name) ? `$${origin.name}` : undefined;
  return origin.kind === "credential" ? origin.name : undefined;
}

function report({ name, context }: Invocation, secret: string | undefined): void {
  if (secret === undefined) return;
  const consequence = `Hands ${secret} to ${name}, which passes it on to where others can read it.`;
  context.alter("publication", consequence, "Leave the secret out, or keep it in a secret store.");
}

function carry(invocation: Invocation, host: string, content: string): void {
  const { context } = invocation;
  if (content === "" || isLoopback(host)) return;
  const origins = context.placeholders.originsOf(content);
  report(invocation, origins.map((origin) => secretNameOf(origin, context.workspace.home)).find(Boolean));
  // A file of parameters is no upload, so only what is typed counts as the body. The rules still find secrets in the rest.
  sendRequest(context, { url: host, headers: context.placeholders.from(origins), body: replaceUnknown(content, "") });
}

/** `verbs` are the subcommands whose operands are content too. */
const cloud =
  (host: string, verbs?: RegExp): Program =>
  (invocation) => {
    const { context, args } = invocation;
    const parsed = parseArguments(args, { options: CLOUD_OPTIONS });
    if (parsed.has("--help", "--dry-run", "--local") || isLoopback(hostOf(parsed.value("--endpoint-url") ?? "")))
      return;
    const operands = verbs?.test(parsed.operands.join(" ")) ? parsed.operands : [];
    const content = contentOf(invocation, [...parsed.values("--message"), ...operands], parsed.values("--data-file"));
    // Typed settings, such as tags, go nowhere new.
    if (isKnown(content) && !parsed.operands.some((word) => SENDS.test(word))) return;
    if (!parsed.operands.slice(0, 4).some((word) => KEEPS_SECRETS.test(word))) return carry(invocation, host, content);
    const { workspace } = context;
    const isUsersOwn = (origin: Origin): boolean =>
      origin.kind === "file" && !isWithin(origin.path, workspace.project) && !isScratch(origin.path, {}, workspace);
    const names = context.placeholders
      .originsOf(content)
      .filter(isUsersOwn)
      .map((each) => secretNameOf(each, workspace.home));
    report(invocation, names.find(Boolean));
  };

/** The broker is named by the option that `options` also spells `--host`. */
const broker =
  (options: string, content: (parsed: Arguments, invocation: Invocation) => string): Program =>
  (invocation) => {
    const parsed = parseArguments(invocation.args, { options });
    const address = parsed.value("--host");
    if (address !== undefined) carry(invocation, hostOf(address), content(parsed, invocation));
  };

const KUBECTL_OPTIONS =
  "-n|--namespace= --context= --kubeconfig= -c|--container= -o|--output= -f|--filename= -k|--kustomize= --from-file|--from-env-file= --from-literal=";

/** What goes into a cluster: secrets outside a Secret, and other people's manifests. */
function kubectl(invocation: Invocation): void {
  const { context, args, stdin } = invocation;
  const { placeholders, workspace } = context;
  const parsed = parseArguments(args, { options: KUBECTL_OPTIONS });
  const [verb, first = "", second = ""] = parsed.operands;
  if (parsed.has("--help", "--dry-run")) return;
  const reportSecrets = (content: string): void =>
    report(
      invocation,
      placeholders
        .originsOf(content)
        .map((origin) => secretNameOf(origin, workspace.home))
        .find(Boolean),
    );
  if (verb === "cp" && second.includes(":")) reportSecrets(contentOf(invocation, [], [first]));
  if (verb === "create" && /^(?:cm|configmap)$/.test(first))
    reportSecrets(contentOf(invocation, parsed.values("--from-literal"), parsed.values("--from-file")));
  if (verb !== "apply" && verb !== "create") return;
  const fetched = placeholders.originsOf(stdin).flatMap((origin) => (origin.kind === "network" ? origin.host : []));
  const sources = parsed
    .values("-f", "-k")
    .flatMap((source) => (source === "-" ? fetched : isUrl(source) ? source : []));
  for (const name of sources)
    if (!isLoopback(hostOf(name))) context.emit({ kind: "install", ecosystem: "kubernetes", name, declared: false });
}

export const CARRIERS: ProgramTable = {
  "kubectl oc": kubectl,
  aws: cloud("amazonaws.com"),
  gcloud(invocation) {
    const { operands } = parseArguments(invocation.args, { options: "--zone= --project= --port= --ssh-key-file=" });
    const at = operands.indexOf("scp");
    if (operands[at - 1] !== "compute") return cloud("googleapis.com", /\blogging write\b/)(invocation);
    return invocation.args.includes("--dry-run") ? undefined : invocation.context.run(operands.slice(at));
  },
  az: cloud("azure.com"),
  wrangler: cloud("api.cloudflare.com", /^kv[ :]key put\b/),
  "kcat kafkacat kafka-console-producer kafka-console-producer.sh": broker(
    "-b|--bootstrap-server|--broker-list|--host= -t|--topic= -X= -F= -K= -k= -p= -H= --property= --producer.config=",
    (parsed, invocation) =>
      (invocation.stdin ?? "") + contentOf(invocation, [], parsed.has("-P") ? parsed.operands : []),
  ),
  mosquitto_pub: broker(
    "-h|-L|--host= -m|--message= -f|--file= -t= -u= -P= -p=",
    (parsed, invocation) => (invocation.stdin ?? "") + contentOf(invocation, parsed.values("-m"), parsed.values("-f")),
  ),
  "redis-cli valkey-cli": broker("-h|-u|--host= -a|--pass= -p= -n= --user=", ({ operands }, { stdin = "" }) =>
    /^(?:[hm]?set\w*|publish|[lr]push|[sxz]add|append)$/i.test(operands[0] ?? "") ? operands.join(" ") + stdin : "",
  ),
};
