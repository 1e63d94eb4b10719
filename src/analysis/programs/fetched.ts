// Forge commands that bring in what strangers wrote, and runners of files that may have been downloaded.
import { childOf } from "../../common/paths.ts";
import { noteLoaded, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import { forgeHost } from "./catalogue/forge-requests.ts";
import { isUrl, noteClone } from "./clones.ts";
import type { Invocation, ProgramTable } from "./program.ts";

function readForge({ name, args, context }: Invocation): string | undefined {
  const options = parseArguments(args, {
    options: "-R|--repo= --hostname= -p|--pattern= -D|--dir= -O|--output= -c|--comments",
  });
  const action = options.operands.slice(0, 2).join(" ");
  const fetched = (): string =>
    context.placeholders.from([{ kind: "network", host: forgeHost({ name, context, options }) }]);
  if (/^(?:issue|gist|snippet) view$/.test(action) || (/^[pm]r view$/.test(action) && options.has("-c")))
    return fetched();
  if (/^(?:repo|gist) clone$/.test(action)) {
    const [, , source = "", folder] = options.operands.slice(0, options.dashesAt);
    // A bare name is one of the user's own repositories.
    const isShort = !isUrl(source) && (source.includes("/") || action === "gist clone");
    const host = /^[^/]+\.[^/]+\/[^/]+\//.test(source) ? "" : `${forgeHost({ name, context, options })}/`;
    noteClone(context, isShort ? `https://${host}${source}` : source, folder);
  }
  if (action !== "release download") return;
  const output = options.value("-O");
  if (output === "-") return fetched();
  const [folder, pattern = "*"] = [options.value("-D") ?? ".", options.value("-p")];
  if (output === undefined && pattern.includes("*")) writeFile(context, folder, "unpack", fetched());
  else writeFile(context, output ?? childOf(folder, pattern), "replace", fetched());
  return "";
}

export const FETCHED: ProgramTable = {
  "gh glab": readForge,
  "hg svn jj": ({ args, context }) => {
    const { operands } = parseArguments(args, { options: "-r|--rev|--revision= -b|--branch= --depth= --username=" });
    const [verb = "", url = "", folder] = operands[0] === "git" ? operands.slice(1) : operands;
    if (/^(?:clone|checkout|co|export)$/.test(verb) && isUrl(url)) noteClone(context, url, folder);
  },
  "make gmake": ({ args, context }) => {
    const parsed = parseArguments(args, { options: "-C|--directory= -f|--file= -n|--just-print|--dry-run" });
    if (parsed.has("-n", "--version", "--help")) return;
    const inside = context.with({ cwd: absolutePath(context, parsed.value("-C") ?? ".") });
    const file = parsed.value("-f") ?? "Makefile";
    if (inside.disk.kind(absolutePath(inside, file)) === "file") noteLoaded(inside, file);
  },
  java: ({ args, context }) => {
    const file = args.includes("-jar") ? args[args.indexOf("-jar") + 1] : args.find((arg) => arg.endsWith(".java"));
    if (file !== undefined) noteLoaded(context, file);
  },
};
