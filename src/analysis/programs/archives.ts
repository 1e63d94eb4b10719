// Archivers and compressors. An archive carries the origins of what went into it.
import { baseName, childOf } from "../../common/paths.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import { secrecyOf } from "../../secrets/paths.ts";
import type { Context } from "../context.ts";
import { readFile, readInputs, removePaths, WHOLE_TREE, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import { decoded } from "./filters.ts";
import { discard } from "./git/command.ts";
import type { Invocation, ProgramTable } from "./program.ts";

const TAR_OPTIONS =
  "-c|--create -r|--append -u|--update -x|--get|--extract -f|--file= -C|--directory= -O|--to-stdout -T|--files-from= -X|--exclude-from= --exclude= --strip-components= -I|--use-compress-program= --remove-files -k|--keep-old-files";

/** What is not there yet is taken for a folder, unless its name has an extension. */
export function mayBeFolder(context: Context, text: string): boolean {
  const path = context.disk.realPath(absolutePath(context, text));
  const kind = context.disk.kind(path);
  return kind === undefined ? !/.\.\w+$/.test(baseName(path)) : kind === "folder";
}

/** Everything in these files and folders, as one piece of data. */
export function readTrees(context: Context, paths: readonly string[], exclude: readonly string[] = []): string {
  const read = (path: string): string =>
    readFile(context, path, mayBeFolder(context, path) ? { ...WHOLE_TREE, exclude } : undefined);
  return context.placeholders.derived(...paths.filter((path) => !exclude.includes(baseName(path))).map(read));
}

/** A file in an archive is as secret as its name says. */
const membersShown = (context: Context, members: readonly string[]): string =>
  members.map((member) => (secrecyOf(`/${member}`, "") ? readFile(context, member) : "")).join("");

/** In the old style, `tar cfz out.tgz`, each letter's value follows in turn. */
function withDashes([first = "", ...rest]: readonly string[]): string[] {
  if (first.startsWith("-")) return [first, ...rest];
  return [
    ...[...first].flatMap((letter) => ("fCTXIb".includes(letter) ? [`-${letter}`, rest.shift() ?? ""] : `-${letter}`)),
    ...rest,
  ];
}

function tar({ args, stdin, context }: Invocation): string {
  const parsed = parseArguments(withDashes(args), { options: TAR_OPTIONS, abbreviations: true });
  const archive = parsed.value("-f") ?? "-";
  const inside = context.with({ cwd: absolutePath(context, parsed.value("-C") ?? ".") });
  for (const code of parsed.values("--checkpoint-action"))
    if (code.startsWith("exec=")) context.runCode("bash", code.slice("exec=".length));
  if (parsed.has("-x")) {
    const input = readInputs(context, [archive], stdin);
    const data = context.placeholders.derived(input);
    if (parsed.has("-O")) return data + membersShown(context, parsed.operands);
    const replacesAll = parsed.operands.length === 0 && !parsed.has("-k", "--skip-old-files", "--strip-components");
    for (const { committed } of replacesAll ? context.placeholders.within(input) : [])
      if (committed?.folder === inside.cwd) discard(inside, { what: "edits", paths: committed.paths });
    writeFile(inside, ".", "unpack", data);
    for (const member of parsed.operands)
      writeFile(inside, member, parsed.has("-k", "--skip-old-files") ? "touch" : "clobber", data);
    return UNKNOWN;
  }
  if (!parsed.has("-c", "-r", "-u")) return UNKNOWN;
  const listed = parsed.has("-T")
    ? [context.placeholders.anyLineOf(readInputs(context, parsed.values("-T"), stdin))]
    : [];
  const data = readTrees(inside, [...parsed.operands, ...listed], parsed.values("--exclude"));
  if (parsed.has("--remove-files")) removePaths(inside, parsed.operands, { recursive: true });
  if (parsed.given.every(({ name }) => /^-(?:[zjJvpa]|-create|-file|-directory|-gzip|-zstd)$/.test(name))) {
    const of = parsed.operands.map((path) => absolutePath(inside, path));
    context.analysis.backup = { data, at: context.analysis.effects.length, of };
  }
  if (archive === "-") return data;
  writeFile(context, archive, parsed.has("-c") ? "replace" : "append", data);
  return UNKNOWN;
}

function zip({ args, context }: Invocation): string {
  const excludeAt = args.includes("-x") ? args.indexOf("-x") : args.length;
  const parsed = parseArguments(args.slice(0, excludeAt), { options: "-P|--password= -m|--move" });
  const [archive = "-", ...paths] = parsed.operands;
  const data = readTrees(context, paths, args.slice(excludeAt + 1));
  if (parsed.has("-m")) removePaths(context, paths, { recursive: true });
  if (archive === "-") return data;
  writeFile(context, baseName(archive).includes(".") ? archive : `${archive}.zip`, "append", data);
  return UNKNOWN;
}

function unzip({ args, context }: Invocation): string {
  const parsed = parseArguments(args, { options: "-d= -P=" });
  const [archive = "", ...members] = parsed.operands;
  const data = context.placeholders.derived(readFile(context, archive));
  if (parsed.has("-p", "-c")) return data + membersShown(context, members);
  if (parsed.has("-l", "-t", "-v", "-Z")) return UNKNOWN;
  const folder = parsed.value("-d") ?? ".";
  writeFile(context, folder, "unpack", data);
  if (!parsed.has("-x"))
    for (const member of members)
      writeFile(context, childOf(folder, member), parsed.has("-o") ? "clobber" : "replace", data);
  return UNKNOWN;
}

function sevenZip(invocation: Invocation): string {
  const [command, ...operands] = invocation.args.filter((arg) => !arg.startsWith("-"));
  const folder = invocation.args.find((arg) => arg.startsWith("-o"))?.slice(2) ?? ".";
  if (command === "a") return zip({ ...invocation, args: operands });
  return command === "x" || command === "e"
    ? unzip({ ...invocation, args: [...operands.slice(0, 1), "-d", folder] })
    : UNKNOWN;
}

const SUFFIXES: Readonly<Record<string, string>> = {
  gzip: ".gz",
  pigz: ".gz",
  bzip2: ".bz2",
  xz: ".xz",
  zstd: ".zst",
  brotli: ".br",
  lz4: ".lz4",
};

function compress({ name, args, stdin, context }: Invocation): string {
  const parsed = parseArguments(args, {
    options: "-c|--to-stdout|--stdout -d|--uncompress|--decompress -k|--keep -o= -S=",
  });
  if (parsed.has("-l", "-t")) return UNKNOWN;
  const suffix = parsed.has("-d") ? undefined : SUFFIXES[name];
  const change = (data: string): string => (suffix ? context.placeholders.derived(data) : decoded(data, context));
  if (parsed.operands.length === 0 || parsed.has("-c") || name.endsWith("cat"))
    return change(readInputs(context, parsed.operands, stdin));
  for (const path of parsed.operands) {
    const target = parsed.value("-o") ?? (suffix ? path + suffix : path.replace(/\.\w+$/, ""));
    const data = context.placeholders.derived(readFile(context, path));
    writeFile(context, target, "replace", data);
    // These remove the original, so the new file is the only copy.
    if (/^(?:gzip|pigz|bzip2|xz)$/.test(name) && suffix && !parsed.has("-k"))
      context.disk.put(absolutePath(context, target), { is: "file", data, movedFrom: absolutePath(context, path) });
  }
  return "";
}

export const ARCHIVERS: ProgramTable = {
  "tar gtar bsdtar": tar,
  zip,
  unzip,
  "7z 7za 7zz": sevenZip,
  "gzip pigz bzip2 xz zstd brotli lz4 gunzip bunzip2 unxz unzstd zcat gzcat bzcat xzcat zstdcat": compress,
};
