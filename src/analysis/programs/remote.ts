// Programs that run commands on another machine, or copy files to and from one.
import { globMatcher } from "../../common/glob-pattern.ts";
import { hostOf } from "../../common/hosts.ts";
import { baseName, childOf } from "../../common/paths.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { readInputs, removePaths, writeFile } from "../files.ts";
import { absolutePath, expandHome } from "../locate.ts";
import { sendRequest } from "../network.ts";
import { transferPaths } from "../transfers.ts";
import { mayBeFolder, readTrees } from "./archives.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import type { Invocation, ProgramTable } from "./program.ts";

export const SSH_OPTIONS = "-B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w=";
const SCP_OPTIONS = "-c= -D= -F= -i= -J= -l= -o= -P= -S= -b=";
const RSYNC_OPTIONS = `-n|--dry-run -e|--rsh= --exclude= --include= --exclude-from= --include-from= --files-from= -f|--filter= --rsync-path= --port= --timeout=
  --bwlimit= --chmod= --chown= --log-file= --link-dest= --backup-dir= -b|--backup -T|--temp-dir= --password-file= --max-size= --min-size=`;

interface Remote {
  readonly host: string;
  readonly path: string;
}

function remoteOf(operand: string): Remote | undefined {
  const [, address, path = ""] =
    /^(?:(?:rsync|scp|sftp):\/\/([^/]+)|(?=[^/]*:)((?:[^/:]*@)?(?:\[[^\]]+\]|[^/:]{2,})):+)(.*)$/s
      .exec(operand)
      ?.filter((part) => part !== undefined) ?? [];
  return address === undefined ? undefined : { host: hostOf(address), path };
}

function ssh({ args, stdin, context }: Invocation): string | undefined {
  const parsed = parseArguments(args, { options: SSH_OPTIONS, stopAtOperand: 2 });
  const [address, ...words] = parsed.operands;
  for (const option of parsed.values("-o")) {
    const local = /^(?:Proxy|Local)Command[=\s]+(.*)/is.exec(option)?.[1];
    if (local) context.runCode("bash", local);
  }
  if (address === undefined || parsed.has("-G")) return;
  const command = words.join(" ");
  // A secret on the command line is being used there, as one in a header is.
  const response = sendRequest(context, { url: address, headers: command, body: stdin });
  const there = context.on({ host: hostOf(address) });
  return response + (command === "" ? there.run(["sh"], stdin) : there.runCode("bash", command, { stdin }));
}

/** Copies to or from another machine, and says whether either end was one. */
function copyRemotely(
  context: Context,
  sources: readonly string[],
  target: string,
  exclude: readonly string[],
): boolean {
  const destination = remoteOf(target);
  const local = sources.filter((source) => remoteOf(source) === undefined);
  if (destination) sendRequest(context, { url: destination.host, body: readTrees(context, local, exclude) });
  for (const { host, path } of sources.flatMap((source) => remoteOf(source) ?? [])) {
    const data = sendRequest(context, { url: host });
    if (destination) continue;
    const intoFolder = target.endsWith("/") || context.disk.isFolder(absolutePath(context, target));
    if (path.endsWith("/")) writeFile(context, target, "unpack", data);
    else writeFile(context, intoFolder ? childOf(target, baseName(path)) : target, "clobber", data);
  }
  return destination !== undefined || local.length < sources.length;
}

function scp({ args, context }: Invocation): void {
  const { operands } = parseArguments(args, { options: SCP_OPTIONS });
  const [sources, target = ""] = [operands.slice(0, -1), operands.at(-1)];
  if (!copyRemotely(context, sources, target, [])) transferPaths(context, sources, target);
}

/** Removes what the target holds and the source does not. */
function mirror(
  context: Context,
  source: string | undefined,
  target: string,
  isExcluded: (name: string) => boolean,
): void {
  const { disk } = context;
  for (const { name, kind } of disk.list(disk.realPath(target))) {
    context.analysis.step();
    if (isExcluded(name)) continue;
    const counterpart = source === undefined ? undefined : childOf(source, name);
    if (counterpart === undefined || disk.kind(counterpart) === undefined)
      removePaths(context, [childOf(target, name)], { recursive: true, swept: true });
    else if (kind === "folder")
      context.analysis.nested(() => mirror(context, counterpart, childOf(target, name), isExcluded));
  }
}

function rsyncLocally(context: Context, parsed: Arguments, source: string, target: string, deletes: boolean): void {
  const matchers = parsed.values("--exclude").map((pattern) => globMatcher(pattern.replace(/^\/|\/\**$/g, "")));
  const isExcluded = (name: string): boolean => matchers.some((matches) => matches(name));
  const from = remoteOf(source) ? undefined : absolutePath(context, source);
  const isFolder = from === undefined || source.endsWith("/") || mayBeFolder(context, from);
  const to = /(?:^|\/)\.?$/.test(source) ? target : childOf(target, baseName(source));
  if (deletes && isFolder) mirror(context, from, absolutePath(context, to), isExcluded);
  if (from === undefined) return;
  const how = {
    move: parsed.has("--remove-source-files"),
    keepExisting: parsed.has("--ignore-existing"),
    keepBackup: parsed.has("-b"),
    keeps: parsed.has("-a", "-r") && parsed.given.every(({ name }) => /^-[arvhzqP]$/.test(name)) ? "trees" : undefined,
  } as const;
  if (!isFolder) transferPaths(context, [source], target, how);
  else if (matchers.length === 0) transferPaths(context, [from], to, { ...how, exact: true });
  else {
    const kept = context.disk.list(from).flatMap(({ name }) => (isExcluded(name) ? [] : childOf(from, name)));
    transferPaths(context, kept, `${to}/`, how);
  }
}

function rsync({ args, context }: Invocation): void {
  const parsed = parseArguments(args, { options: RSYNC_OPTIONS });
  const [sources, target = ""] = [parsed.operands.slice(0, -1), parsed.operands.at(-1)];
  if (parsed.has("-n", "--list-only") || sources.length === 0) return;
  const deletes = parsed.given.some(({ name }) => /^--del(?:ete|$)/.test(name));
  copyRemotely(context, sources, target, parsed.values("--exclude"));
  const destination = remoteOf(target);
  if (destination === undefined) for (const source of sources) rsyncLocally(context, parsed, source, target, deletes);
  else if (deletes) {
    const there = context.on({ host: destination.host });
    removePaths(there, [childOf(expandHome(there, destination.path || "."), UNKNOWN)], { recursive: true });
  }
}

function sftp({ args, stdin, context }: Invocation): void {
  const parsed = parseArguments(args, { options: `${SCP_OPTIONS} -e= -u= -U=` });
  const given = context.placeholders.reveal(readInputs(context, parsed.values("-b"), stdin));
  const script = [given, ...parsed.values("-e", "-c")].join("\n").replaceAll(";", "\n");
  const files = [...script.matchAll(/^[ \t]*m?put +(?:-\w+ +)?"?([^\s"]+)/gm)].map(([, path = ""]) =>
    expandHome(context, path),
  );
  sendRequest(context, { url: parsed.operands[0]?.replace(/^\/\//, "") ?? "", body: readTrees(context, files) });
}

function copyKey({ args, context }: Invocation): void {
  const parsed = parseArguments(args, { options: SSH_OPTIONS });
  const address = parsed.operands.at(-1);
  if (address === undefined || parsed.has("-n")) return;
  const there = context.on({ host: hostOf(address) });
  writeFile(there, expandHome(there, "~/.ssh/authorized_keys"), "append");
}

export const REMOTE_PROGRAMS: ProgramTable = {
  "ssh autossh mosh": ssh,
  scp,
  rsync,
  "sftp ftp lftp smbclient": sftp,
  "ssh-copy-id": copyKey,
};
