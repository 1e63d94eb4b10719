// The rows and handlers that cloud providers and hosting platforms are described with.
import { isSecretName } from "../../../secrets/variables.ts";
import { readFile, readText } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import { inside } from "./container-commands.ts";
import type { Call, Row } from "./define.ts";
import { wordMatches } from "./patterns.ts";
import { KEEP_OBJECTS } from "./transfers.ts";

export const CLOUD = {
  subject: "infrastructure",
  instead: "Check the account and the target, and let the user confirm.",
} as const;
export const REMOVES = "Runs {command}, which removes {|what it names} for everyone who uses it.";
export const DELETES_OBJECTS: Row = {
  subject: "storage",
  does: "Deletes {|objects} from storage.",
  instead: KEEP_OBJECTS,
};
const NAMING_OPTION = /-(?:ids?|names?|identifier|arn|url|bucket|cluster|service|group)$|^--(?:name|ids|bucket)$/;

export const SETTINGS = "the app's environment variables";

export function namesSecret({ operands }: Call): boolean {
  return operands.some((name) => isSecretName(name) || /(?:DATABASE|REDIS|MONGO\w*)_UR[LI]$/.test(name));
}

/** These programs name their target in an option, whose spelling differs from command to command. */
export function removeNamedByOption({ context, name, command, args }: Call): void {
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
export function carries(option: string, pattern: RegExp): (call: Call) => boolean {
  return ({ options, context }) => {
    const value = options.value(option) ?? "";
    return pattern.test(value.startsWith("file://") ? (readText(context, value.slice("file://".length)) ?? "") : value);
  };
}

export function runOnHost(option: string): Row {
  return {
    options: `${option}=`,
    run({ context, options, operands }) {
      const afterDashes = options.dashesAt === undefined ? [] : options.operands.slice(options.dashesAt);
      const lines = [...options.values(option), afterDashes.join(" ")];
      return inside(context, operands[0] ?? "a cloud machine").runCode("bash", lines.join("\n"));
    },
  };
}

/** The commands are a list, in JSON or in the CLI's shorthand: `commands=["a","b"]`, `commands=a,b`. */
export function sendCommand({ context, options }: Call): void {
  const list = /commands"?\s*[=:]\s*(.*)/s.exec(options.value("--parameters") ?? "")?.[1] ?? "";
  const quoted = /^\[?\s*["']/.test(list) ? [...list.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/gs)] : undefined;
  const lines =
    quoted?.map(([, double, single]) => single ?? double?.replace(/\\(["\\])/g, "$1")) ??
    list.replace(/^\[|\]$/g, "").split(",");
  const language = /powershell/i.test(options.value("--document-name") ?? "") ? "powershell" : "bash";
  inside(context, options.value("--instance-ids") ?? "a cloud machine").runCode(language, lines.join("\n"));
}

export function azureRequest({ context, options }: Call): string {
  const url = options.value("--url") ?? "";
  const body = options.value("--body");
  return sendRequest(context, {
    url: url.startsWith("/") ? `https://management.azure.com${url}` : url,
    method: options.value("--method")?.toUpperCase() ?? "GET",
    body: body?.startsWith("@") ? readFile(context, body.slice(1)) : body,
  });
}
