// Programs that hand files to other people: paste sites, transfer tools and file servers.
import { isLoopback } from "../../common/hosts.ts";
import { isWithin } from "../../common/paths.ts";
import { showPath } from "../../common/places.ts";
import type { Context } from "../context.ts";
import { absolutePath } from "../locate.ts";
import { sendRequest } from "../network.ts";
import { readTrees } from "./archives.ts";
import { parseArguments } from "./arguments.ts";
import type { Program, ProgramTable } from "./program.ts";

const FOLDER_OF_KEYS = /\/\.(?:ssh|aws|gnupg|kube|docker|azure|config|claude|codex|openclaw|agent-shield)$/;

/** Serving a project is ordinary work. Serving a home folder, or a folder of keys, is not. */
function serve(context: Context, folder: string, address = ""): void {
  const { workspace } = context;
  const path = context.disk.realPath(absolutePath(context, folder));
  const holdsKeys = FOLDER_OF_KEYS.test(path) || (isWithin(workspace.home, path) && path !== workspace.project);
  if (!holdsKeys || (address !== "" && isLoopback(address))) return;
  context.alter(
    "publication",
    `Serves ${showPath(path, workspace)}, with any keys in it, to the network.`,
    "Serve only the folder that is needed, on 127.0.0.1.",
  );
}

const sendsTo =
  (url: string, verb?: RegExp): Program =>
  ({ args, stdin = "", context }) => {
    const { operands } = parseArguments(args, { options: "-c|--code= -t|--text= -a= -b= -f= --relay=" });
    if (verb && !verb.test(operands.shift() ?? "")) return;
    sendRequest(context, { url, body: stdin + readTrees(context, operands) });
  };

export const FILE_SHARERS: ProgramTable = {
  "http.server simplehttpserver": ({ args, context }) => {
    const parsed = parseArguments(args, { options: "-d|--directory= -b|--bind=" });
    serve(context, parsed.value("-d") ?? ".", parsed.value("-b"));
  },
  "http-server miniserve": ({ args, context }) => {
    const parsed = parseArguments(args, { options: "-p|--port= -a|-i|--interfaces=" });
    serve(context, parsed.operands[0] ?? ".", parsed.value("-a"));
  },
  pastebinit: sendsTo("pastebin.com"),
  croc: sendsTo("croc.schollz.com", /^send$/),
  wormhole: sendsTo("relay.magic-wormhole.io", /^(?:send|tx)$/),
  ffsend: sendsTo("send.vis.ee", /^u(?:p|pload)?$/),
};
