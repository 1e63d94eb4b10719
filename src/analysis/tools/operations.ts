// What a harness's own tools do, lowered to the same effects as commands.
import { LIMITS } from "../../common/limits.ts";
import { admit } from "../../common/unknown.ts";
import type { Operation } from "../../model/tool-call.ts";
import type { Context } from "../context.ts";
import { readFile, removePaths, writeFile } from "../files.ts";
import { absolutePath, expandHome } from "../locate.ts";
import { sendRequest } from "../network.ts";
import { searchFiles } from "../programs/search.ts";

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

export function followOperation(context: Context, operation: Operation, tool: string): void {
  if ("path" in operation && (operation.path?.length ?? 0) > LIMITS.commandCharacters) {
    context.gap("limit", `its path is over ${LIMITS.commandCharacters} characters long`);
    return;
  }
  switch (operation.kind) {
    case "shell": {
      const { cwd, language, command } = operation;
      const inner = cwd ? context.with({ cwd: absolutePath(context, pathOf(context, cwd)) }) : context;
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
    case "read":
      context.print(readFile(context, pathOf(context, operation.path)));
      break;
    case "search": {
      const { pattern, path = ".", glob, ignoreCase = false, showsLines } = operation;
      // The tool is ripgrep, told to look in hidden files too. A glob overrides what git ignores.
      const globs = glob?.split(/[\s,]+(?![^{]*\})/).filter(Boolean) ?? [];
      const filter = { pattern, ignoreCase, inverted: false };
      if (showsLines)
        context.print(searchFiles(context, [pathOf(context, path)], filter, { hidden: true, ignored: false, globs }));
      break;
    }
    case "fetch":
      context.print(sendRequest(context, { url: admit(operation.url), method: "GET" }));
      break;
    case "destroy":
      context.alter("api", `Deletes data on a service, through ${tool}.`);
      break;
    case "schedule":
      break;
    case "unreadable":
      context.gap("input", operation.cause);
  }
}
