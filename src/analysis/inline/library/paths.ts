// Working out paths, and listing folders.
import { globMatcher } from "../../../common/glob-pattern.ts";
import { baseName, childOf, parentOf } from "../../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import type { Entry, EntryKind } from "../../../model/workspace.ts";
import { tempPath } from "../../files.ts";
import { expandGlob } from "../../glob.ts";
import { absolutePath, expandHome } from "../../locate.ts";
import { joinPath } from "../operators.ts";
import { isA, listOf, textOf, thing, type Value } from "../values.ts";
import { type Call, type Handler, onSelf, type Table } from "./call.ts";

/** Entries that one script's walks may go through before the rest counts as unknown. */
const MOST_LISTED = 20_000;
/** A walk names these and does not go in. They are large, and a build or install makes them again. */
const NOT_ENTERED = /^(?:node_modules|\.venv|venv|\.git)$/;

export const asPath =
  (handler: Handler): Handler =>
  (call) => {
    const result = handler(call) ?? UNKNOWN;
    return isA("list", result)
      ? listOf(result.items.map((item) => thing("Path", textOf(item))))
      : thing("Path", textOf(result));
  };

export const home: Handler = ({ context }) => context.variable("HOME");
export const workingFolder: Handler = ({ context }) => context.cwd;
export const tempFolder: Handler = ({ context }) => context.workspace.tempFolders[0] ?? "/tmp";
export const newTempPath: Handler = (call) => call.yielding(tempPath(call.context));
export const joining: Handler = (call) => call.context.analysis.produced(joinPath(call.words()));
/** As Node and Ruby's `File.join` do: an absolute part is just another part. */
export const appending: Handler = (call) => call.context.analysis.produced(call.words().filter(Boolean).join("/"));
export const resolving: Handler = (call) => absolutePath(call.context, joinPath(call.words()) || ".");
export const expandingHome: Handler = (call) => expandHome(call.context, call.text(0));
export const nameOf: Handler = (call) => baseName(call.text(0));

export const folderOf: Handler = (call) => {
  const path = call.text(0);
  if (!isKnown(baseName(path))) return call.taint.derived(path);
  return path.includes("/") ? parentOf(path) : ".";
};

export const extensionOf: Handler = (call) => {
  const name = baseName(call.text(0));
  return !isKnown(name) ? UNKNOWN : name.lastIndexOf(".") > 0 ? name.slice(name.lastIndexOf(".")) : "";
};

export const isOfKind =
  (wanted: EntryKind): Handler =>
  ({ context, args }) => {
    const kind = context.disk.kind(context.disk.realPath(absolutePath(context, textOf(args[0] ?? UNKNOWN))));
    return kind === undefined ? UNKNOWN : kind === wanted;
  };

function entriesOf({ context, process }: Call, folder: string): readonly Entry[] {
  context.analysis.step();
  const path = absolutePath(context, folder);
  if (!isKnown(path) || context.site.elsewhere || process.listed > MOST_LISTED)
    return [{ name: UNKNOWN, kind: "file" }];
  const entries = context.disk.list(context.disk.realPath(path));
  process.listed += entries.length;
  return entries;
}

/** A folder and each one under it, with their entries. */
export function walk(call: Call, root: string): [folder: string, entries: readonly Entry[]][] {
  const found: [string, readonly Entry[]][] = [[root, entriesOf(call, root)]];
  for (const [folder, entries] of found) {
    for (const { name, kind } of entries) {
      if (kind === "folder" && !NOT_ENTERED.test(name))
        found.push([childOf(folder, name), entriesOf(call, childOf(folder, name))]);
    }
  }
  return found;
}

export function pathsUnder(call: Call, root: string): string[] {
  return walk(call, root).flatMap(([folder, entries]) => entries.map(({ name }) => childOf(folder, name)));
}

function matching(call: Call, pattern: string, hidden: boolean): string[] {
  if (!isKnown(pattern) || call.context.site.elsewhere) return [pattern];
  const deepAt = pattern.indexOf("**");
  if (deepAt < 0) return expandGlob(call.context, pattern, { hidden });
  const rest = pattern.slice(deepAt + 2).replace(/^\//, "") || "*";
  const roots = deepAt === 0 ? ["."] : expandGlob(call.context, pattern.slice(0, deepAt), { hidden });
  const folders = roots
    .flatMap((root) => walk(call, root))
    .filter(([folder]) => hidden || !/\/\.[^./]/.test(folder.slice(deepAt)));
  if (rest.includes("/"))
    return folders.flatMap(([folder]) => expandGlob(call.context, childOf(folder, rest), { hidden }));
  const matches = globMatcher(rest);
  const isWanted = (name: string): boolean => matches(name) && (hidden || name[0] !== "." || rest[0] === ".");
  return folders.flatMap(([folder, entries]) =>
    entries.flatMap(({ name }) =>
      !isKnown(name) ? `${folder}/${UNKNOWN}/${rest}` : isWanted(name) ? childOf(folder, name) : [],
    ),
  );
}

/** With a block, each item is handed to it. */
export function listed(call: Call, items: Value[]): Value {
  const [callback] = call.callbacks;
  if (callback) call.runner.flow.each(listOf(items), (item) => call.runner.apply(callback, [item]));
  return listOf(items);
}

export const globbing: Handler = (call) =>
  listed(
    call,
    call.paths(0).flatMap((pattern) => matching(call, pattern, false)),
  );
export const namesIn: Handler = (call) => listOf(entriesOf(call, textOf(call.args[0] ?? ".")).map(({ name }) => name));

export const childrenOf: Handler = asPath((call) => {
  const folder = textOf(call.args[0] ?? ".");
  return listOf(entriesOf(call, folder).map(({ name }) => childOf(folder, name)));
});

export const nameMatches: Handler = (call) => {
  const [name, pattern] = [call.text(0), call.text(1)];
  return isKnown(name + pattern) ? globMatcher(pattern)(baseName(name)) : UNKNOWN;
};

const globbingUnder = (prefix: string): Handler =>
  asPath((call) => listOf(matching(call, childOf(textOf(call.self), prefix + call.text(0)), true)));

/** Python's `Path` and `DirEntry`, Ruby's `Pathname` and Node's `Dirent`. */
export const PATH_METHODS: Table = {
  "Path.joinpath Path.join": asPath(onSelf(joining)),
  "Path.expanduser": asPath(onSelf(expandingHome)),
  "Path.resolve Path.absolute Path.realpath Path.expand_path": asPath((call) =>
    absolutePath(call.context, expandHome(call.context, textOf(call.self))),
  ),
  "Path.with_name": asPath((call) => childOf(textOf(onSelf(folderOf)(call) ?? UNKNOWN), call.text(0))),
  "Path.with_suffix": asPath((call) => textOf(call.self).replace(/(?<=[^/])\.[^./]{0,16}$/, "") + call.text(0)),
  "Path.as_posix Path.to_s Path.to_path": ({ self }) => textOf(self),
  "Path.iterdir Path.children": onSelf(childrenOf),
  "Path.glob": globbingUnder(""),
  "Path.rglob": globbingUnder("**/"),
  "Path.match": onSelf(nameMatches),
  "Path.is_dir Path.directory? Path.isDirectory": onSelf(isOfKind("folder")),
  "Path.is_file Path.file? Path.isFile": onSelf(isOfKind("file")),
};

export const PATH_PROPERTIES: Table = {
  "Path.parent Path.dirname Path.parentPath": asPath(onSelf(folderOf)),
  "Path.name Path.basename": onSelf(nameOf),
  "Path.suffix Path.extname": onSelf(extensionOf),
  "Path.path": ({ self }) => textOf(self),
  "Path.parts": ({ self }) => listOf(textOf(self).split("/")),
};
