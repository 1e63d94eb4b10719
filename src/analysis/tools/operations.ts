// What a harness's own tools do, lowered to the same effects as commands.
import { LIMITS } from "../../common/limits.ts";
import { admit } from "../../common/unknown.ts";
import type { Operation } from "../../model/tool-call.ts";
import type { Context } from "../context.ts";
import { readFile, removePaths, writeFile } from "../files.ts";
import { absolutePath, expandHome } from "../locate.ts";
import { sendRequest } from "../network.ts";
import { searchFiles } from "../programs/search.ts";
import { transferPaths } from "../transfers.ts";

function pathOf(context: Context, path: string): string {
  return expandHome(context, admit(path).replace(/^\$(?:HOME\b|\{HOME\})/, "~"));
}

/** The whole lines within the limit, so that a deny in them still stands. */
function withinLimit(context: Context, command: string): string {
  if (command.length <= LIMITS.commandCharacters) return command;
  context.gap("limit", `it is over ${LIMITS.commandCharacters} characters long`);
  const lastLineEnd = command.lastIndexOf("\n", LIMITS.commandCharacters);
  return command.slice(
    0,
    Math.max(0, lastLineEnd < 0 ? command.lastIndexOf(" ", LIMITS.commandCharacters) : lastLineEnd),
  );
}

export function followOperation(context: Context, operation: Operation): void {
  if ("path" in operation && (operation.path?.length ?? 0) > LIMITS.commandCharacters) {
    context.gap("limit", `its path is over ${LIMITS.commandCharacters} characters long`);
    return;
  }
  switch (operation.kind) {
    case "shell": {
      const { cwd, language, command, env = {}, host } = operation;
      const there = host === undefined ? context : context.on({ host: admit(host) });
      const inner = (cwd ? there.with({ cwd: absolutePath(there, pathOf(there, cwd)) }) : there).withEnv(
        new Map(Object.entries(env).map(([name, value]) => [name, admit(value)])),
      );
      const code = admit(withinLimit(context, command))
        .replace(/^\ufeff/, "")
        .replaceAll("\r\n", "\n")
        .replaceAll("\0", "");
      context.print(inner.runCode(language, code));
      break;
    }
    case "write":
    case "edit": {
      const content = operation.content === undefined ? undefined : admit(operation.content);
      writeFile(context, pathOf(context, operation.path), operation.kind === "write" ? "replace" : "edit", content);
      break;
    }
    case "delete":
      removePaths(context, [pathOf(context, operation.path)], { recursive: operation.recursive ?? false });
      break;
    case "move":
      transferPaths(context, [pathOf(context, operation.path)], pathOf(context, operation.to), {
        move: true,
        exact: true,
      });
      break;
    case "upload":
      sendRequest(context, {
        url: admit(operation.to),
        body: readFile(context, pathOf(context, operation.path)),
      });
      break;
    case "read":
      context.print(readFile(context, pathOf(context, operation.path)));
      break;
    case "search": {
      const { pattern, path = ".", glob, ignoreCase = false, showsLines } = operation;
      // The tool is ripgrep, told to look in hidden files too. A glob overrides what git ignores.
      const globs = glob?.split(/[\s,](?![^{]{0,1000}\})/).filter(Boolean) ?? [];
      const filter = { pattern, ignoreCase, inverted: false };
      if (showsLines)
        context.print(searchFiles(context, [pathOf(context, path)], filter, { hidden: true, ignored: false, globs }));
      break;
    }
    case "fetch":
      context.print(sendRequest(context, { url: admit(operation.url), method: "GET" }));
      break;
    case "alter":
      context.alter(operation.subject, operation.consequence, operation.instead);
      break;
    case "schedule":
      break;
    case "unreadable":
      context.gap("input", operation.cause);
  }
}
