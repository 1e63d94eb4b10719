// Cmdlets that find, name and read files. A listing is not walked until a verdict depends on it.
import { baseName, childOf, parentOf } from "../../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import type { Origin } from "../../../model/origin.ts";
import { readFile } from "../../files.ts";
import { type Call, type CmdletTable, cmdlet } from "../parameters.ts";
import { fullPath, isMissingFolder, mayExist, nameMatcher, spellings, walk } from "../paths.ts";
import { gather, instance, item, lazyTexts, listOf, mapText, textOf, type Value } from "../values.ts";
import { expandPath, FILTERS, filePath, nameFilter, onOtherDrive, PATH, targetsOf } from "./targets.ts";

function variableEntries({ context, session }: Call, names: readonly string[]): Value {
  return names.map((name) => {
    if (name !== "" && !name.includes("*")) return instance("environment-entry", session.environment.get(name));
    const filters =
      name === "" || name === "*"
        ? undefined
        : [
            {
              pattern: `^${name.replace(/[^\w*]/g, ".").replace(/\*+/g, "\\w*")}(?:=|$)`,
              ignoreCase: true,
              inverted: false,
            },
          ];
    return instance(
      filters ? "environment-entry" : "environment",
      context.placeholders.from([{ kind: "environment", filters }]),
    );
  });
}

/** What Get-ChildItem finds at one path. */
export function childrenOf(call: Call, path: string, depth: number): string[] {
  const { context, session } = call;
  const passes = nameFilter(call);
  const wanted = call.has("directory") ? "folder" : call.has("file") ? "file" : undefined;
  const hasWildcard = /[*?]/.test(baseName(path));
  // With -Recurse, a wildcard or a file's name in the last place is looked for at every depth.
  const searches =
    depth > 0 && (hasWildcard || (isKnown(path) && context.disk.kind(fullPath(context, path)) === "file"));
  const named = searches ? nameMatcher([path]) : undefined;
  const isWhole = !passes && !wanted && (!hasWildcard || baseName(path) === "*");
  return expandPath(call, searches ? (path.includes("/") ? parentOf(path) : ".") : path).flatMap((each) => {
    const start = fullPath(context, each);
    const kind = context.disk.kind(context.disk.realPath(start));
    if (kind === undefined)
      return [hasWildcard && !searches ? start : childOf(start, isWhole ? "*" : UNKNOWN)].filter(() =>
        mayExist(context, start),
      );
    const inside =
      kind === "folder" && (searches || !hasWildcard) ? walk(context, start, depth, call.has("force")) : [start];
    const found = inside.filter(
      (child) =>
        (!passes || passes(child)) &&
        (!named || named(child)) &&
        (!wanted || (context.disk.kind(child) === "folder") === (wanted === "folder")),
    );
    for (const child of found) {
      session.swept.add(child);
    }
    return found;
  });
}

function getChildItem(call: Call): Value {
  const { context } = call;
  const { files, variables, registry } = targetsOf(call, ".");
  if (files.length === 0) return [...listOf(variableEntries(call, variables)), ...registry.map((key) => `${key}\\*`)];
  const depth = Number(call.text("depth")) || (call.has("recurse") ? Number.POSITIVE_INFINITY : 0);
  const include = call.texts(call.value("filter") === undefined ? "include" : "filter");
  const isTree = depth > 0 && files.every((path) => isKnown(path) && !/[*?]/.test(path));
  const lists = files.map(
    (path): Origin => ({
      kind: "file",
      path: fullPath(context, path),
      tree: { hidden: true, ignored: true, include, exclude: call.texts("exclude") },
    }),
  );
  // The listing may be asked for after a later Set-Location.
  const paths = files.map((path) => (isKnown(path) ? fullPath(context, path) : path));
  const find = (): string[] => paths.flatMap((path) => childrenOf(call, path, depth));
  if (call.has("name")) return lazyTexts(context, () => find().map((path) => (depth > 0 ? path : baseName(path))));
  return item(lazyTexts(context, find, [], isTree ? lists : undefined));
}

/** The content of the files that a call names, or is piped. */
export function contentOf(call: Call): string {
  const { context } = call;
  const { placeholders } = context;
  const { files, variables } = targetsOf(call);
  const passes = nameFilter(call);
  const contents = files.flatMap((path) => {
    if (placeholders.within(path).some(({ lists }) => lists)) return [readFile(context, path)];
    const found = expandPath(call, path).filter((each) => !passes || passes(each));
    if (found.length <= 1) return found.map((each) => readFile(context, each));
    const isPending = (each: string): boolean => context.disk.at(fullPath(context, each)) !== undefined;
    const onDisk = found
      .filter((each) => !isPending(each))
      .map((each): Origin => ({ kind: "file", path: fullPath(context, each) }));
    return [placeholders.from(onDisk), ...found.filter(isPending).map((each) => readFile(context, each))];
  });
  return context.analysis.produced(
    [...contents, ...listOf(variableEntries(call, variables)).map((each) => textOf(each))].join("\n"),
  );
}

function getItem(call: Call): Value {
  const { context } = call;
  const { files, variables, registry } = targetsOf(call);
  const found = gather(files, (path) => expandPath(call, path).map((each) => item(fullPath(context, each))));
  return [...found, ...listOf(variableEntries(call, variables)), ...registry];
}

function setLocation(call: Call): void {
  const { session, context } = call;
  const text = textOf(call.subjects(call.value("literalpath") === undefined ? "path" : "literalpath"));
  if (text === "") return;
  session.drive = onOtherDrive(session, text);
  if (session.drive !== undefined) return;
  const options = spellings(context, text);
  const path = fullPath(context, filePath(call, options.length === 1 ? (options[0] ?? text) : text));
  const goesOn = !/^stop$/i.test(call.text("erroraction") ?? textOf(session.get("erroractionpreference")));
  if (text === "-") session.environment.enter(UNKNOWN);
  else if (!(goesOn && isMissingFolder(context, path))) session.environment.enter(path);
}

export const LISTING_CMDLETS: CmdletTable = {
  "get-childitem gci ls dir": cmdlet(
    `recurse|s force ${PATH} filter# include= exclude= depth= file|af directory|ad name attributes=`,
    getChildItem,
  ),
  "get-item gi resolve-path rvpa convert-path cvpa": cmdlet(`force ${PATH} ${FILTERS}`, getItem),
  "get-content gc cat type import-csv ipcsv import-clixml import-powershelldatafile format-hex fhx": cmdlet(
    `raw force ${PATH} ${FILTERS} totalcount|first|head= tail|last= readcount= delimiter= header=`,
    contentOf,
  ),
  "test-path get-filehash get-acl get-itemproperty gp get-itempropertyvalue get-help get-date new-guid get-random":
    cmdlet("", () => UNKNOWN),
  "set-location sl cd chdir": cmdlet(PATH, setLocation),
  "cd..": cmdlet("", ({ session, context }) => session.environment.enter(parentOf(context.cwd))),
  "cd\\": cmdlet("", ({ session, context }) => session.environment.enter(fullPath(context, "/"))),
  "push-location pushd": cmdlet(`${PATH} stackname=`, (call) => {
    call.session.environment.pushFolder();
    setLocation(call);
  }),
  "pop-location popd": cmdlet("stackname=", ({ session }) => {
    session.drive = undefined;
    session.environment.popFolder();
  }),
  "get-location gl pwd": cmdlet("", ({ context }) => item(context.cwd)),
  "join-path": cmdlet("path# childpath# additionalchildpath# resolve", (call) => {
    const children = [
      ...call.texts("childpath"),
      ...call.texts("additionalchildpath"),
      ...call.rest.map(({ value }) => textOf(value)),
    ];
    const parents = call.value("path") === undefined ? (call.input ?? []) : listOf(call.value("path"));
    // An empty parent is an error, which gives nothing, and not a path from the root.
    const present = parents.map((parent) => textOf(parent)).filter((parent) => parent !== "");
    const { placeholders } = call.context;
    return present.map((parent) =>
      [
        placeholders.about(parent).unseen && parent.length === UNKNOWN.length ? placeholders.derived(parent) : parent,
        ...children,
      ].join("/"),
    );
  }),
  "split-path": cmdlet(`${PATH} parent leaf leafbase extension qualifier noqualifier isabsolute resolve`, (call) => {
    if (["leafbase", "extension", "qualifier", "noqualifier", "isabsolute"].some((name) => call.has(name)))
      return UNKNOWN;
    const part = call.has("leaf")
      ? baseName
      : (path: string) => (path.includes("/") ? parentOf(path) : isKnown(path) ? "" : UNKNOWN);
    return targetsOf(call).files.map((path) => mapText(call.context, path.replace(/(?<=[^:/])\/$/, ""), part));
  }),
};
