import type { Argument, Cmdlet } from "../parameters.ts";
import { CODE_CMDLETS } from "./code.ts";
import { FILE_CMDLETS } from "./files.ts";
import { LISTING_CMDLETS } from "./listing.ts";
import { MACHINE_CMDLETS, machineCmdlet } from "./machine.ts";
import { PIPELINE_CMDLETS } from "./pipeline.ts";
import { WEB_CMDLETS } from "./web.ts";

const WEB_PARAMETER = /^(?:uri|outf(?:ile)?|method|body|useb\w*|infile|headers|contenttype)$/i;
const SERVICE_VERB = /^(?:\\\\.*|q\w*|start|stop|pause|continue|config|create|delete|failure|description|sd\w+)$/i;

let byName: ReadonlyMap<string, Cmdlet> | undefined;

export function findCmdlet(name: string, args: readonly Argument[]): Cmdlet | undefined {
  // These are aliases in Windows PowerShell and programs in later versions, so the arguments say which was meant.
  if ((name === "curl" || name === "wget") && !args.some((arg) => WEB_PARAMETER.test(arg.name ?? ""))) return;
  if (name === "sc" && SERVICE_VERB.test(String(args[0]?.value))) return;
  return allCmdlets().get(name) ?? machineCmdlet(name);
}

export function cmdletNames(): string[] {
  return [...allCmdlets().keys()];
}

function allCmdlets(): ReadonlyMap<string, Cmdlet> {
  byName ??= new Map(
    [FILE_CMDLETS, LISTING_CMDLETS, PIPELINE_CMDLETS, WEB_CMDLETS, CODE_CMDLETS, MACHINE_CMDLETS]
      .flatMap((table) => Object.entries(table))
      .flatMap(([names, entry]) => names.split(" ").map((each) => [each, entry] as const)),
  );
  return byName;
}
