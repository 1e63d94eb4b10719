// Cmdlets that run code or programs, and those that change what names mean.
import { UNKNOWN } from "../../../common/unknown.ts";
import { writeFile } from "../../files.ts";
import { splitCommandLine } from "../command-line.ts";
import { callBlock, callByName, runScript } from "../commands.ts";
import { construct } from "../dotnet.ts";
import { parseData } from "../evaluate.ts";
import { type Argument, type Call, type CmdletTable, cmdlet } from "../parameters.ts";
import { fullPath, likeMatcher, runNative } from "../paths.ts";
import { Session } from "../session.ts";
import { gather, isA, lazyTexts, listOf, table, textOf, type Value } from "../values.ts";
import { cmdletNames } from "./index.ts";
import { filePath } from "./targets.ts";

const argumentList = (call: Call): Argument[] => listOf(call.value("argumentlist")).map((value) => ({ value }));

function invokeCommand(call: Call): Value {
  const { session, context } = call;
  const given = call.subjects("scriptblock");
  const block = given.find((each) => isA(each, "block"));
  const file = call.text("filepath");
  const host = call.text("computername") ?? call.text("session") ?? given.find((each) => typeof each === "string");
  if (file !== undefined) return callByName(session, file, argumentList(call), undefined);
  if (block === undefined) return context.placeholders.opaque(textOf(given));
  if (host === undefined || /^(?:localhost|\.)$/i.test(host))
    return callBlock(session, block, argumentList(call), call.input);
  const remote = new Session(context.on({ host }));
  for (const [, name = ""] of block.source.matchAll(/\$using:(\w+)/gi)) remote.set(name, session.get(name));
  return callBlock(remote, block, argumentList(call), call.input);
}

function startProcess(call: Call): Value {
  const folder = call.text("workingdirectory");
  const context =
    folder === undefined ? call.context : call.context.with({ cwd: fullPath(call.context, filePath(call, folder)) });
  const program = call.text("filepath") ?? textOf(call.input);
  if (/^[a-z][\w+-]+:/i.test(program)) return null;
  // The list is joined with spaces and no quotes, and the program splits it again.
  const line = textOf([...listOf(call.value("argumentlist")), ...gather(call.rest, ({ value }) => value)]);
  const output = runNative(context, [filePath(call, program), ...splitCommandLine(line)]);
  const log = call.text("redirectstandardoutput");
  if (log !== undefined) writeFile(call.context, filePath(call, log), "replace", output);
  else if (call.has("nonewwindow")) context.print(output);
  return call.has("passthru") ? UNKNOWN : null;
}

export const CODE_CMDLETS: CmdletTable = {
  "invoke-expression iex": cmdlet("command#", (call) =>
    callBlock(call.session, parseData(call.session, textOf(call.subjects("command"), "\n")), [], undefined, true),
  ),
  "invoke-command icm start-job sajb start-threadjob measure-command": cmdlet(
    "scriptblock|expression# computername|cn|hostname|vmname= session= argumentlist|args= filepath= name= username= port=",
    invokeCommand,
  ),
  "start-process saps start invoke-item ii": cmdlet(
    "filepath|path# argumentlist|args# workingdirectory= verb= windowstyle= redirectstandardoutput|rso= redirectstandarderror|rse= redirectstandardinput|rsi= environment= nonewwindow|nnw passthru wait",
    startProcess,
  ),
  "get-command gcm get-alias gal": cmdlet("name#", (call) => {
    const name = call.text("name") ?? "*";
    const found = /[*?]/.test(name) ? cmdletNames().filter(likeMatcher(name)) : [name];
    // It may not be installed, so it is only one of the things that the result may be.
    return found.length === 1 ? lazyTexts(call.context, () => found) : UNKNOWN;
  }),
  "new-object": cmdlet(
    "typename|comobject# argumentlist|args# property=",
    (call) =>
      call.value("property") ??
      construct(call.session, call.text("typename") ?? "", listOf(call.value("argumentlist"))),
  ),
  "add-type": cmdlet("typedefinition# assemblyname= path=", (call) => {
    const origins = call.context.placeholders.originsOf(textOf(call.subjects("typedefinition")));
    if (origins.length > 0) call.context.emit({ kind: "execute", origins });
  }),
  "import-module ipmo": cmdlet("name#", (call) => {
    for (const name of call.texts("name"))
      if (/\.psm?1$/i.test(name)) runScript(call.session, filePath(call, name), [], undefined, true);
  }),
  "set-variable sv set new-variable nv": cmdlet("name# value# scope= option=", (call) =>
    call.session.set(call.text("name") ?? "", call.value("value") ?? call.input ?? null),
  ),
  "remove-variable rv clear-variable clv": cmdlet("name# scope=", (call) => {
    for (const name of call.texts("name")) call.session.set(name, null);
  }),
  "get-variable gv": cmdlet("name# valueonly scope=", (call) => {
    const value = call.session.get(call.text("name") ?? "");
    return call.has("valueonly") ? value : table({ value });
  }),
  "set-alias sal new-alias nal": cmdlet("name# value# scope= option=", (call) => {
    call.session.aliases.set(call.text("name")?.toLowerCase() ?? "", call.text("value") ?? "");
  }),
};
