// Programs that hand files to other people: paste sites and transfer tools.
import { sendRequest } from "../network.ts";
import { readTrees } from "./archives.ts";
import { parseArguments } from "./arguments.ts";
import type { Program, ProgramTable } from "./program.ts";

const sendsTo =
  (url: string, verb?: RegExp): Program =>
  ({ args, stdin = "", context }) => {
    const { operands } = parseArguments(args, { options: "-c|--code= -t|--text= -a= -b= -f= --relay=" });
    if (verb && !verb.test(operands.shift() ?? "")) return;
    sendRequest(context, { url, body: stdin + readTrees(context, operands) });
  };

export const FILE_SHARERS: ProgramTable = {
  pastebinit: sendsTo("pastebin.com"),
  croc: sendsTo("croc.schollz.com", /^send$/),
  wormhole: sendsTo("relay.magic-wormhole.io", /^(?:send|tx)$/),
  ffsend: sendsTo("send.vis.ee", /^u(?:p|pload)?$/),
};
