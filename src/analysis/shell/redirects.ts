import type { Redirect, Redirection } from "unbash";
import { readFile, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { sendRequest } from "../network.ts";
import type { Channel, Shell, Status } from "./shell.ts";
import { expandHereDocument, expandText, expandWords } from "./words.ts";

const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)\//;
const FIRST_NAMED_DESCRIPTOR = 10;
const DESCRIPTOR_PATHS: Readonly<Record<string, number>> = {
  "/dev/stdin": 0,
  "/dev/stdout": 1,
  "/dev/stderr": 2,
  "/dev/tty": 2,
};

type Table = Map<number | string, Channel>;

/** Opens redirects for the length of `run`. With no `run` they stay open, as after a bare `exec`. */
export function withRedirects(shell: Shell, redirects: readonly Redirection[], run?: () => Status): Status {
  if (redirects.length === 0) return run?.() ?? "likely";
  const before = shell.descriptors;
  const table: Table = new Map(before);
  const closers: (() => void)[] = [];
  for (const redirect of redirects) {
    const channel =
      redirect.type === "Redirect"
        ? open(shell, redirect, table, run && closers)
        : {
            input:
              redirect.type === "HereDoc"
                ? expandHereDocument(shell, redirect)
                : `${redirect.target ? expandText(shell, redirect.target) : ""}\n`,
          };
    for (const descriptor of descriptorsOf(shell, redirect, table)) table.set(descriptor, channel);
  }
  shell.descriptors = table;
  if (run === undefined) return "likely";
  try {
    return run();
  } finally {
    shell.descriptors = before;
    for (const close of closers) close();
  }
}

function descriptorsOf(shell: Shell, redirect: Redirection, table: Table): number[] {
  const { descriptor, operator } = redirect;
  if (descriptor?.type === "FileDescriptor") return [descriptor.value];
  if (descriptor) {
    const number = FIRST_NAMED_DESCRIPTOR + table.size;
    shell.variables.set(descriptor.name, [String(number)]);
    return [number];
  }
  if (operator.startsWith("<")) return [0];
  const toFile =
    redirect.type === "Redirect" && operator === ">&" && !/^(?:\d*-?|\$.*)$/.test(redirect.target?.value ?? "");
  return operator.startsWith("&") || toFile ? [1, 2] : [1];
}

function open(
  shell: Shell,
  { operator, target, descriptor }: Redirect,
  table: Table,
  closers: (() => void)[] | undefined,
): Channel {
  const [path = ""] = target ? expandWords(shell, [target]) : [];
  if (path === "/dev/null" || (operator.endsWith("&") && path === "-")) return {};
  const duplicated =
    (operator.endsWith("&") ? /^(\d+)-?$/ : /^\/dev\/fd\/(\d\d?)$/).exec(path)?.[1] ?? DESCRIPTOR_PATHS[path];
  if (duplicated !== undefined) return table.get(Number(duplicated)) ?? {};
  const { context } = shell;
  const host = SOCKET.exec(path)?.[1];
  if (host !== undefined)
    return { input: sendRequest(context, { url: host }), write: (body) => sendRequest(context, { url: host, body }) };
  if (operator === "<") return { input: readFile(context, path) };
  const mode = operator.endsWith(">>") ? "append" : operator === "<>" ? "edit" : "replace";
  if (closers === undefined || operator === "<>") {
    writeFile(context, path, mode === "replace" ? mode : "touch");
    return { input: readFile(context, path), write: (data) => writeFile(context, path, "append", data) };
  }
  // What a program writes to its error stream is not followed, and so is unknown rather than empty.
  let written = descriptor === undefined ? "" : context.placeholders.from([]);
  const openedAt = shell.pipedSince ?? context.analysis.steps;
  closers.push(() => {
    // The shell empties the file before the program can read it, as in `sort list > list`.
    const readsItself = (context.analysis.lastRead.get(absolutePath(context, path)) ?? 0) > openedAt;
    writeFile(context, path, mode === "replace" && readsItself ? "truncate" : mode, written);
  });
  return {
    write(data) {
      written += context.analysis.produced(data);
    },
  };
}
