// Forge commands that bring in what strangers wrote, and runners of files that may have been downloaded.
import { childOf } from "../../common/paths.ts";
import { noteLoaded, writeFile } from "../files.ts";
import { parseArguments } from "./arguments.ts";
import { forgeHost } from "./catalogue/forge-requests.ts";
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
  java: ({ args, context }) => {
    const file = args.includes("-jar") ? args[args.indexOf("-jar") + 1] : args.find((arg) => arg.endsWith(".java"));
    if (file !== undefined) noteLoaded(context, file);
  },
};
