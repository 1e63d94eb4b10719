// Programs whose output comes from their arguments, and which touch nothing.
import { baseName, childOf, parentOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { makeFolder, tempPath } from "../files.ts";
import { absolutePath, alternatives } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import type { Invocation, Program, ProgramTable } from "./program.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  e: "\x1b",
  a: "\x07",
  "\\": "\\",
  '"': '"',
};

function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{1,2})|u([\da-f]{4})|(0?[0-7]{1,3})|(.))/gi,
    (whole, hex, unicode, octal, letter) =>
      letter
        ? (ESCAPES[letter] ?? whole)
        : String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(hex ?? unicode, 16) % 0xd800),
  );
}

function echo({ args }: Invocation): string {
  const firstWord = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, firstWord < 0 ? undefined : firstWord).join("");
  const text = firstWord < 0 ? "" : args.slice(firstWord).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

function printf({ args, context }: Invocation): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  const template = unescaped(format);
  let output = "";
  let used = 0;
  for (let before = -1; used > before && (before < 0 || used < values.length);) {
    before = used;
    output += context.analysis.produced(
      template.replace(/%[-+ #\d.*]*([%a-zA-Z])/g, (_, kind) => {
        if (kind === "%") return "%";
        const value = values[used++] ?? "";
        return kind === "b" ? unescaped(value) : kind === "q" ? value.replace(/[^\w./\uD800-\uDFFF-]/g, "\\$&") : value;
      }),
    );
  }
  return output;
}

/** A program that prints one line for each path. A list of paths gives a list of results. */
function perPath(result: (path: string, invocation: Invocation) => string, options?: string): Program {
  return (invocation) => {
    const { context, args } = invocation;
    const [path = ""] = parseArguments(args, { options }).operands;
    if (isKnown(path)) return `${result(path, invocation)}\n`;
    const reveal = () => {
      const paths = alternatives(context, path);
      return paths.every(isKnown) ? paths.map((each) => result(each, invocation)).join("\n") : undefined;
    };
    return context.placeholders.create({ origins: [], reveal });
  };
}

const withoutFinalSlash = (path: string): string => path.replace(/(?<=[^/])\/+$/, "");

function basename(path: string, { args }: Invocation): string {
  const parsed = parseArguments(args, { options: "-s|--suffix=" });
  const suffix = parsed.value("-s") ?? parsed.operands[1] ?? "";
  const name = baseName(withoutFinalSlash(path));
  return suffix !== "" && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

function mktemp({ args, context }: Invocation): string {
  const parsed = parseArguments(args, { options: "-d|--directory -p= --tmpdir=? --suffix=" });
  const [template] = parsed.operands;
  const unique = tempPath(context);
  const folder = parsed.value("-p") ?? parsed.value("--tmpdir");
  const inTemp = template === undefined || parsed.has("-t", "--tmpdir");
  const path = folder ? childOf(folder, baseName(unique)) : inTemp ? unique : `${template}.${baseName(unique)}`;
  if (parsed.has("-d")) makeFolder(context, path);
  return `${path}\n`;
}

function ls({ args, context }: Invocation): string {
  const parsed = parseArguments(args, { options: "-a|-A|--all -d|--directory -I|--ignore=" });
  if (parsed.has("-l", "-R")) return UNKNOWN;
  const names = (path: string): string[] => {
    const folder = context.disk.realPath(absolutePath(context, path));
    if (parsed.has("-d") || !context.disk.isFolder(folder)) return [path];
    return context.disk.list(folder).flatMap(({ name }) => (name[0] !== "." || parsed.has("-a") ? name : []));
  };
  const paths = parsed.operands.length > 0 ? parsed.operands : ["."];
  const visible = context.site.elsewhere === undefined && isKnown(context.cwd);
  return context.placeholders.create({
    origins: [],
    reveal: () => (visible ? paths.flatMap(names).join("\n") : undefined),
  });
}

function printenv({ args, context }: Invocation): string {
  const names = parseArguments(args).operands;
  return names.length === 0
    ? context.placeholders.from([{ kind: "environment" }])
    : names.map((name) => `${context.variable(name)}\n`).join("");
}

export const PRINTERS: ProgramTable = {
  echo,
  printf,
  // zsh's own echo.
  print: ({ args }) => `${parseArguments(args, { options: "-u= -f= -C=", stopAtOperand: true }).operands.join(" ")}\n`,
  printenv,
  compgen: ({ args, context }) =>
    /^-[ev]$/.test(args.join()) ? context.placeholders.from([{ kind: "environment", opaque: true }]) : UNKNOWN,
  ls,
  "mktemp gmktemp": mktemp,
  pwd: ({ context }) => `${context.cwd}\n`,
  basename: perPath(basename, "-s="),
  dirname: perPath((path) => (withoutFinalSlash(path).includes("/") ? parentOf(withoutFinalSlash(path)) : ".")),
  "realpath readlink greadlink cygpath": perPath((path, { context }) =>
    context.disk.realPath(absolutePath(context, path)),
  ),
  "which command": ({ args }) => `/usr/bin/${baseName(args.at(-1) ?? "")}\n`,
  // Their arguments are names or text, never a command to run.
  "man info help tldr type whereis whatis apropos hash complete stat file du df tree date sleep seq wc cksum md5 md5sum shasum sha1sum sha256sum sha512sum cmp test true false yes logger say notify-send uname whoami id hostname wait jobs lsof getent last journalctl ldd dpkg-query apt-cache":
    () => UNKNOWN,
};
