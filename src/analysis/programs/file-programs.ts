// Programs that make, copy, move and remove files, or change who may use them.
import { baseName, childOf } from "../../common/paths.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import type { PermissionEffect } from "../../model/effect.ts";
import { changePermissions, makeFolder, makeLink, readInputs, removePaths, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { transferPaths } from "../transfers.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import type { Invocation, Program, ProgramTable } from "./program.ts";

/** A program in the GNU manner, which does nothing when asked for help. */
function gnu(options: string, act: (parsed: Arguments, invocation: Invocation) => void): Program {
  return (invocation) => {
    const parsed = parseArguments(invocation.args, { options, abbreviations: true });
    if (parsed.has("--help", "--version")) return UNKNOWN;
    act(parsed, invocation);
    return "";
  };
}

const rm = gnu("-r|-R|--recursive -f|--force --no-preserve-root", (parsed, { context }) => {
  if (parsed.has("--no-preserve-root"))
    context.alter("whole-machine", "Turns off the check that keeps rm from erasing the whole system.");
  removePaths(context, parsed.operands, { recursive: parsed.has("-r"), force: parsed.has("-f") });
});

const TRANSFER_OPTIONS =
  "-t|--target-directory= -T|--no-target-directory -n|--no-clobber -b|--backup=? -S|--suffix= -f|--force -s|--symbolic|--symbolic-link";

const PARTIAL_COPY = ["-s", "-l", "--link", "-i", "--interactive", "-u", "--update", "--attributes-only", "--parents"];
const WITH_FOLDERS = ["-r", "-R", "--recursive", "-a", "--archive"];

function sourcesAndTarget(parsed: Arguments): [sources: string[], target: string] {
  const folder = parsed.value("-t");
  return folder === undefined
    ? [parsed.operands.slice(0, -1), parsed.operands.at(-1) ?? ""]
    : [parsed.operands, `${folder}/`];
}

function transfer(parsed: Arguments, invocation: Invocation): void {
  const { context, name } = invocation;
  if (name.endsWith("install") && parsed.has("-d")) {
    for (const path of parsed.operands) makeFolder(context, path);
    return;
  }
  const [sources, target] = sourcesAndTarget(parsed);
  transferPaths(context, sources, target, {
    move: name.endsWith("mv"),
    keepExisting: parsed.has("-n"),
    keepBackup: parsed.has("-b"),
    exact: parsed.has("-T"),
    keeps:
      !name.endsWith("cp") || parsed.has(...PARTIAL_COPY) ? undefined : parsed.has(...WITH_FOLDERS) ? "trees" : "files",
  });
  const grants = grantedBy(parsed.value("--mode") ?? "");
  if (grants) changePermissions(context, [target], { recursive: false, grants });
}

const ln = gnu(TRANSFER_OPTIONS, (parsed, invocation) => {
  const { context } = invocation;
  const [targets, name] =
    parsed.operands.length === 1 && !parsed.has("-t") ? [parsed.operands, "./"] : sourcesAndTarget(parsed);
  const inFolder = !parsed.has("-T", "-n") && context.disk.isFolder(absolutePath(context, name));
  for (const target of targets) {
    const isRelativeToLink = parsed.has("-s") && !parsed.has("-r");
    makeLink(
      context,
      isRelativeToLink ? target : absolutePath(context, target),
      inFolder ? childOf(name, baseName(target)) : name,
      parsed.has("-f"),
    );
  }
});

function grantedBy(mode: string): PermissionEffect["grants"] {
  if (/^[0-7]{3,5}$/.test(mode)) {
    const bits = Number.parseInt(mode, 8);
    return bits & 0o6000 ? "setuid" : bits & 0o002 ? "world-write" : undefined;
  }
  if (/[+=][rwxXt]*s/.test(mode)) return "setuid";
  return /[oa][ug]*[+=][rxXt]*w/.test(mode) ? "world-write" : undefined;
}

function chmod({ name, args, context }: Invocation): string {
  // A mode such as `-x` looks like an option.
  const modeAt = args.findIndex((arg) => !/^(?:--|-[RvfchHLP]+$)/.test(arg));
  const parsed = parseArguments(
    args.some((arg) => arg.startsWith("--ref")) ? args : args.filter((_, at) => at !== modeAt),
    { options: "-R|--recursive", abbreviations: true },
  );
  changePermissions(context, parsed.operands, {
    recursive: parsed.has("-R"),
    grants: name === "chmod" ? grantedBy(args[modeAt] ?? "") : undefined,
  });
  return "";
}

function dd({ args, stdin, context }: Invocation): string {
  const setting = (name: string): string | undefined =>
    args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const [input, output] = [setting("if"), setting("of")];
  const data = readInputs(context, input === undefined ? [] : [input], stdin);
  if (output === undefined) return data;
  const wipes = /^\/dev\/(?:zero|null|u?random)$/.test(input ?? "");
  writeFile(
    context,
    output,
    setting("oflag")?.includes("append") ? "append" : wipes ? "truncate" : input === undefined ? "replace" : "clobber",
    data,
  );
  return "";
}

const eachOperand = (
  options: string,
  act: (path: string, parsed: Arguments, invocation: Invocation) => void,
): Program =>
  gnu(options, (parsed, invocation) => {
    for (const path of parsed.operands) act(path, parsed, invocation);
  });

export const FILE_PROGRAMS: ProgramTable = {
  "rm grm unlink srm": rm,
  "cp gcp mv gmv ditto": gnu(TRANSFER_OPTIONS, transfer),
  "install ginstall": gnu(`${TRANSFER_OPTIONS} -m|--mode= -o|--owner= -g|--group= -d|--directory`, transfer),
  "ln gln": ln,
  "chmod chown chgrp chattr chflags": chmod,
  dd,
  mkdir: eachOperand("-m|--mode=", (path, _, { context }) => makeFolder(context, path)),
  "touch mkfifo": eachOperand("-d|--date= -r|--reference= -t= -m", (path, _, { context }) =>
    writeFile(context, path, "touch"),
  ),
  truncate: eachOperand("-s|--size= -r|--reference=", (path, parsed, { context }) =>
    writeFile(context, path, /^[+>]/.test(parsed.value("-s") ?? "") ? "append" : "truncate"),
  ),
  "shred gshred wipe": eachOperand("-n|--iterations= -s|--size= --random-source=", (path, _, { context }) =>
    writeFile(context, path, "truncate"),
  ),
  // The trash keeps what it is given, so this is a move.
  "trash trash-put": eachOperand("", (path, _, { context }) =>
    transferPaths(context, [path], `${context.workspace.home}/.Trash/${UNKNOWN}/`, { move: true }),
  ),
  gio: ({ args: [verb = "", ...args], context }) => {
    const program = { trash: "trash", remove: "rm", move: "mv", copy: "cp" }[verb];
    if (typeof program === "string") context.run([program, ...args]);
  },
  setfacl: gnu("-R|--recursive -m|--modify= -x|--remove= -M= -X= --set= --test", (parsed, { context }) => {
    if (!parsed.has("--test")) changePermissions(context, parsed.operands, { recursive: parsed.has("-R") });
  }),
  mkcert: ({ args, context }) => {
    const key = parseArguments(args, { options: "-key-file=", singleDash: true }).value("-key-file");
    if (key !== undefined) writeFile(context, key, "replace");
  },
  "ssh-keygen": ({ args, context }) => {
    const parsed = parseArguments(args, { options: "-f= -t= -b= -C= -N= -P= -R= -F= -Y= -E= -s=" });
    if (parsed.has("-l", "-y", "-e", "-R", "-F", "-Y", "-L", "-s", "-H", "-B")) return;
    writeFile(
      context,
      parsed.value("-f") ?? `${context.workspace.home}/.ssh/id_${parsed.value("-t") ?? "ed25519"}`,
      "replace",
    );
  },
  rmdir: () => "",
};
