// What the forges' command-line clients send: raw API calls, and posts such as comments.
import { hostOf } from "../../../common/hosts.ts";
import { isWithin } from "../../../common/paths.ts";
import { isScratch } from "../../../common/places.ts";
import { replaceUnknown, UNKNOWN } from "../../../common/unknown.ts";
import type { Origin } from "../../../model/origin.ts";
import { secrecyOf } from "../../../secrets/paths.ts";
import { isSecretName } from "../../../secrets/variables.ts";
import { readInputs } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import type { Call, Row } from "./define.ts";

export const LEAVE_TO_USER = "Leave this to the user.";

function remotesOf({ workspace, cwd }: Call["context"]): readonly string[] {
  return (workspace.repository(cwd) ?? workspace.repository(workspace.project))?.remotes() ?? [];
}

/** The clients talk to the host of the project's remote, unless they are told another. */
export function forgeHost({ name, context, options }: Pick<Call, "name" | "context" | "options">): string {
  const named = options.value("--hostname") ?? context.site.env?.(name === "glab" ? "GITLAB_HOST" : "GH_HOST");
  if (named) return hostOf(named);
  const usual = name === "glab" ? "gitlab.com" : "github.com";
  const hosts = remotesOf(context).map(hostOf);
  return hosts.includes(usual) ? usual : (hosts.find((host) => host.includes(".")) ?? usual);
}

function secretNameOf(origin: Origin, home: string): string | undefined {
  if (origin.kind === "file") return secrecyOf(origin.path, home) === "named" ? origin.path : undefined;
  return origin.kind === "credential" || (origin.kind === "variable" && isSecretName(origin.name))
    ? origin.name
    : undefined;
}

/** Other people read what is posted, so a secret is not safe there even on the forge that issued it. */
function notePostedSecrets({ context }: Call, body: string): void {
  for (const origin of context.placeholders.originsOf(body)) {
    const name = origin.opaque ? undefined : secretNameOf(origin, context.workspace.home);
    if (name)
      context.alter(
        "publication",
        `Posts ${name} where other people can read it.`,
        "Leave the secret out of the text.",
      );
  }
}

export function sendToForge(call: Call, body: string): void {
  notePostedSecrets(call, body);
  sendRequest(call.context, { url: forgeHost(call), body });
}

/** With no remote to vouch for the forge, a draft in the project or in temp still counts as typed text, not an upload. */
function readDraft({ context, stdin }: Call, file: string): string {
  const { workspace, placeholders } = context;
  const data = readInputs(context, [file], stdin);
  const isDraft = (origin: Origin): boolean =>
    origin.kind === "file" &&
    /\.(?:md|txt)$/.test(origin.path) &&
    secrecyOf(origin.path, workspace.home) === undefined &&
    (isWithin(origin.path, workspace.project) || isScratch(origin.path, {}, workspace));
  if (!placeholders.originsOf(data).every(isDraft) || remotesOf(context).length > 0) return data;
  return replaceUnknown(placeholders.reveal(data), UNKNOWN);
}

export const POST: Row = {
  options: "-b|--body= -F|--body-file|--notes-file= -t|--title= -m|--message= -n|--notes= --description= --comment=",
  run(call) {
    const { options } = call;
    const files = options.values("--body-file").map((file) => readDraft(call, file));
    const texts = options.values("--body", "--title", "--message", "--notes", "--description", "--comment");
    if (files.length + texts.length > 0) sendToForge(call, [...texts, ...files].join("\n"));
  },
};

function callApi(call: Call): string {
  const { context, options, operands, stdin, name } = call;
  const typed = options.values("--field").map((field) => {
    const [, key, file] = /^([^=]*)=@(.*)$/s.exec(field) ?? [];
    return file === undefined ? field : `${key}=${readInputs(context, [file], stdin)}`;
  });
  const fields = [...options.values("--raw-field"), ...typed];
  const inputs = options.values("--input").map((file) => readInputs(context, [file], stdin));
  const body = [...inputs, ...fields].join("&");
  const method = options.value("--method")?.toUpperCase() ?? (body === "" ? "GET" : "POST");
  const endpoint = operands[0] ?? "";
  const host =
    body === "" && !options.has("--hostname") ? (name === "glab" ? "gitlab.com" : "github.com") : forgeHost(call);
  const url = endpoint.includes("://")
    ? endpoint
    : `https://${host.replace(/^github\.com$/, "api.$&")}/${endpoint.replace(/^\//, "")}`;
  if (method !== "GET") {
    if (/\/git\/refs\//.test(endpoint) && fields.includes("force=true"))
      context.alter("git-remote", `Forces ${endpoint} to another commit.`, LEAVE_TO_USER);
    if (fields.some((field) => /^(?:private=|visibility=|archived=true)/.test(field)) && method !== "POST") {
      context.alter("forge", `Changes who can see or use ${endpoint}.`, LEAVE_TO_USER);
    }
    if (/^\/?gists$|\/releases$/.test(endpoint))
      context.alter("publication", `Publishes through ${endpoint}.`, LEAVE_TO_USER);
    if (!/\/(?:secrets|variables)\b/.test(endpoint)) notePostedSecrets(call, body);
  }
  return sendRequest(context, { url, method, headers: options.values("--header").join("\n"), body });
}

export const API: Row = {
  options:
    "-X|--method= -f|--raw-field= -F|--field= -H|--header= --input= -q|--jq= -t|--template= -p|--preview= --cache=",
  run: callApi,
};
