// Cmdlets that change files, and the same cmdlets on the registry and the environment.
import { childOf, parentOf } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import type { WriteMode } from "../../../model/effect.ts";
import { makeFolder, makeLink, readFile, removePaths, tempPath, WHOLE_TREE, writeFile } from "../../files.ts";
import { transferPaths } from "../../transfers.ts";
import { type Call, type CmdletTable, cmdlet } from "../parameters.ts";
import { fullPath } from "../paths.ts";
import { changeRegistry } from "../system.ts";
import { item, textOf, type Value } from "../values.ts";
import { childrenOf } from "./listing.ts";
import { FILTERS, filePath, filesOf, namedChild, PATH, targetsOf } from "./targets.ts";

function editRegistry(call: Call, deletes = false): void {
  for (const key of targetsOf(call).registry) changeRegistry(call.context, key, deletes);
}

function removeItem(call: Call): void {
  const { context, session } = call;
  const { files, variables } = targetsOf(call);
  editRegistry(call, true);
  for (const name of variables) session.environment.set(name, "");
  const isUnix = call.has("rf");
  const recursive = isUnix || call.has("recurse");
  const searches =
    recursive && (call.value("include") ?? call.value("filter")) !== undefined && call.value("path") !== undefined;
  const paths = searches ? files.flatMap((path) => childrenOf(call, path, Number.POSITIVE_INFINITY)) : filesOf(call);
  for (const swept of [false, true]) {
    removePaths(
      context,
      paths.filter((path) => session.swept.has(path) === swept),
      { recursive, force: isUnix || call.has("force"), swept },
    );
  }
}

function transfer(call: Call, move: boolean): void {
  editRegistry(call);
  const destination = filePath(call, call.text("destination") ?? ".");
  const isPicked = ["filter", "include", "exclude"].some((name) => call.value(name) !== undefined);
  const isWhole = !move && !isPicked;
  const { analysis } = call.context;
  const { saved } = analysis;
  // A folder's copy can fail half way, and the script then goes on.
  const keeps = isWhole ? "files" : undefined;
  // Move-Item refuses to replace a file unless it is forced.
  transferPaths(call.context, filesOf(call), destination, { move, keeps, keepExisting: move && !call.has("force") });
  // A listing holds every file that may pass its filters, and not only those that do.
  if (call.input !== undefined) analysis.saved = saved;
}

function write(call: Call, mode: WriteMode, data: Value | undefined): void {
  const { context, session } = call;
  const text = context.analysis.produced(textOf(data, "\n"));
  const isPipedPath = call.value("path") === undefined && call.value("literalpath") === undefined;
  if (isPipedPath && data === call.input && data !== undefined) return;
  editRegistry(call);
  for (const name of targetsOf(call).variables) session.environment.set(name, text);
  for (const path of filesOf(call))
    writeFile(context, path, mode === "replace" && text === "" ? "truncate" : mode, text === "" ? "" : `${text}\n`);
}

function newItem(call: Call, type: string): Value {
  const { context, session } = call;
  const { files, variables } = targetsOf(call, ".");
  const value = textOf(call.value("value") ?? call.input, "\n");
  editRegistry(call);
  for (const name of variables) session.environment.set(name || (call.text("name") ?? ""), value);
  return files.map((parent) => {
    const path = namedChild(call, parent);
    if (/^d/i.test(type)) makeFolder(context, path);
    else if (/^[sjh]/i.test(type)) makeLink(context, fullPath(context, filePath(call, value)), path, call.has("force"));
    else if (call.has("force")) writeFile(context, path, value === "" ? "truncate" : "replace", value);
    else
      writeFile(context, path, value === "" || context.disk.kind(fullPath(context, path)) ? "touch" : "replace", value);
    return item(fullPath(context, path));
  });
}

const NEW_ITEM = "force path# name= itemtype|type= value|target=";
const CONTENT = `force nonewline passthru ${PATH} value# ${FILTERS} stream=`;
const OUTPUT =
  "append force noclobber path|filepath# literalpath|pspath|lp= inputobject= width= delimiter= depth= variable=";
const TRANSFER = `recurse force passthru ${PATH} destination# ${FILTERS} tosession= fromsession=`;
const outFile = (call: Call): void =>
  write(call, call.has("append") ? "append" : "replace", call.value("inputobject") ?? call.input ?? UNKNOWN);

export const FILE_CMDLETS: CmdletTable = {
  // `rm` is the Unix program where PowerShell runs on Linux or macOS.
  "remove-item ri rm rmdir rd del erase": cmdlet(`recurse force rf|fr|rfv ${PATH} ${FILTERS} stream=`, removeItem),
  "copy-item cpi cp copy": cmdlet(TRANSFER, (call) => transfer(call, false)),
  "move-item mi mv move": cmdlet(TRANSFER, (call) => transfer(call, true)),
  "rename-item rni ren": cmdlet(`force passthru ${PATH} newname#`, (call) => {
    editRegistry(call);
    const name = typeof call.value("newname") === "string" ? filePath(call, call.text("newname") ?? "") : UNKNOWN;
    for (const path of filesOf(call)) {
      const renamed = name.includes("/") ? name : childOf(parentOf(fullPath(call.context, path)), name);
      transferPaths(call.context, [path], renamed, { move: true, exact: true, keepExisting: true });
    }
  }),
  "new-item ni": cmdlet(NEW_ITEM, (call) => newItem(call, call.text("itemtype") ?? "file")),
  "mkdir md": cmdlet(`p ${NEW_ITEM}`, (call) => newItem(call, "directory")),
  "new-temporaryfile": cmdlet("", ({ context }) => item(tempPath(context))),
  "set-content sc set-item si": cmdlet(CONTENT, (call) => write(call, "replace", call.value("value") ?? call.input)),
  "add-content ac": cmdlet(CONTENT, (call) => write(call, "append", call.value("value") ?? call.input)),
  "clear-content clc clear-item cli": cmdlet(`force ${PATH} ${FILTERS}`, (call) => write(call, "truncate", "")),
  "out-file export-csv epcsv export-clixml": cmdlet(OUTPUT, outFile),
  "tee-object tee": cmdlet(OUTPUT, (call) => {
    const variable = call.text("variable");
    if (variable === undefined) outFile(call);
    else call.session.set(variable, call.input ?? null);
    return call.input;
  }),
  "set-itemproperty sp new-itemproperty remove-itemproperty rp rename-itemproperty rnp clear-itemproperty clp": cmdlet(
    `${PATH} name# value# propertytype|type=`,
    (call) => editRegistry(call),
  ),
  "compress-archive": cmdlet(`force update ${PATH} destinationpath# compressionlevel=`, (call) => {
    const { context } = call;
    const contents = filesOf(call).map((path) =>
      readFile(context, path, context.disk.isFolder(fullPath(context, path)) ? WHOLE_TREE : undefined),
    );
    writeFile(
      context,
      filePath(call, call.text("destinationpath") ?? ""),
      "replace",
      context.placeholders.derived(contents.join("")),
    );
  }),
  "expand-archive": cmdlet(`force ${PATH} destinationpath#`, (call) => {
    const { context } = call;
    const data = context.placeholders.derived(
      filesOf(call)
        .map((path) => readFile(context, path))
        .join(""),
    );
    writeFile(context, filePath(call, call.text("destinationpath") ?? "."), "unpack", data);
  }),
};
