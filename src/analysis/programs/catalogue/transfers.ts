// Copies between this machine and object storage.
import { hostOf, isLoopback } from "../../../common/hosts.ts";
import { baseName, childOf } from "../../../common/paths.ts";
import { readFile, removePaths, WHOLE_TREE, writeFile } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { sendRequest } from "../../network.ts";
import { transferPaths } from "../../transfers.ts";
import type { Call, Handler } from "./define.ts";

export const KEEP_OBJECTS = "List what matches first, or preview with a dry run.";
/** The host that holds a path, or nothing for a local one. */
export type HostOf = (path: string, call: Call) => string | undefined;

const BUCKET_DOMAINS: Readonly<Record<string, string>> = { s3: "s3.amazonaws.com", gs: "storage.googleapis.com" };

function endpointOf({ options, context }: Call): string | undefined {
  return (
    options.value("--endpoint-url") ?? context.site.env?.("AWS_ENDPOINT_URL") ?? context.workspace.env.AWS_ENDPOINT_URL
  );
}

/** An emulator on this machine holds nothing of value. */
export function usesEmulator(call: Call): boolean {
  return isLoopback(hostOf(endpointOf(call) ?? ""));
}

export const hostOfBucket: HostOf = (path, call) => {
  const scheme = /^([a-z]\w+):\/\//.exec(path)?.[1];
  if (scheme === undefined) return;
  const domain = Object.hasOwn(BUCKET_DOMAINS, scheme) ? `.${BUCKET_DOMAINS[scheme]}` : "";
  return endpointOf(call) ?? hostOf(path) + domain;
};

export function upload({ context, stdin }: Call, paths: readonly string[], host: string): void {
  const contentOf = (path: string): string =>
    readFile(context, path, context.disk.isFolder(absolutePath(context, path)) ? WHOLE_TREE : undefined);
  sendRequest(context, {
    url: host,
    body: paths.map((path) => (path === "-" ? (stdin ?? "") : contentOf(path))).join(""),
  });
}

interface Copying {
  readonly hostOf?: HostOf;
  readonly moves?: boolean;
  /** What the source lacks is deleted from the destination. */
  readonly mirrors?: boolean;
}

/** These programs have hundreds of options. The value of an unlisted one must not be taken for the destination. */
function pathsOf(call: Call, hostFor: HostOf): readonly string[] {
  const { args, operands } = call;
  const lastRemote = operands.findLastIndex((operand) => hostFor(operand, call) !== undefined);
  if (lastRemote < 0) return operands;
  let count = operands.length;
  let at = args.length;
  for (let index = count - 1; index > Math.max(lastRemote, 1); index--) {
    at = args.lastIndexOf(operands[index] ?? "", at - 1);
    if (/^--?\w[^=]*$/.test(args[at - 1] ?? "")) count = index;
  }
  return operands.slice(0, count);
}

/** For `tool cp SOURCE... DESTINATION`, where either side may be remote. */
export function copies({ hostOf: hostFor = hostOfBucket, moves, mirrors }: Copying = {}): Handler {
  return (call) => {
    const { context } = call;
    const operands = pathsOf(call, hostFor);
    const destination = operands.at(-1);
    const sources = operands.slice(0, -1);
    if (destination === undefined || sources.length === 0) return;
    const local = sources.filter((source) => hostFor(source, call) === undefined);
    const remote = sources.find((source) => hostFor(source, call) !== undefined);
    const target = hostFor(destination, call);
    if (moves && remote)
      context.alter("storage", `Removes ${remote} once it is copied.`, "Copy it, and check the copy first.");
    if (target !== undefined) {
      if (mirrors) context.alter("storage", `Deletes whatever ${destination} has that the source lacks.`, KEEP_OBJECTS);
      upload(call, local, target);
      return;
    }
    if (mirrors)
      removePaths(
        context,
        context.disk.list(absolutePath(context, destination)).map(({ name }) => childOf(destination, name)),
        { recursive: true, swept: true },
      );
    if (remote === undefined) return transferPaths(context, local, destination, { move: moves });
    const data = sendRequest(context, { url: hostFor(remote, call) ?? "" });
    if (destination === "-") return data;
    const isFolder = destination.endsWith("/") || context.disk.isFolder(absolutePath(context, destination));
    const isTree =
      mirrors ||
      /[/*:]$/.test(remote) ||
      call.options.has("--recursive", "-r") ||
      /sync|mirror/.test(call.command.join());
    if (isTree) writeFile(context, destination, "unpack", data);
    else
      writeFile(
        context,
        isFolder ? childOf(destination, baseName(remote.replaceAll(":", "/"))) : destination,
        "clobber",
        data,
      );
  };
}

/** For `tool cat REMOTE`. */
export function downloads(hostFor: HostOf = hostOfBucket): Handler {
  return (call) => {
    const contentOf = (path: string): string => {
      const url = hostFor(path, call);
      return url === undefined ? readFile(call.context, path) : sendRequest(call.context, { url });
    };
    return call.operands.map(contentOf).join("");
  };
}
