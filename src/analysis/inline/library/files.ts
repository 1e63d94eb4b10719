// File calls that every language has under some name.
import { UNKNOWN } from "../../../common/unknown.ts";
import type { WriteMode } from "../../../model/effect.ts";
import {
  changePermissions,
  makeFolder,
  makeLink,
  readFile,
  readInputs,
  removePaths,
  WHOLE_TREE,
  writeFile,
} from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { transferPaths } from "../../transfers.ts";
import { isA, stream, type Thing, textOf, type Value } from "../values.ts";
import type { Call, Handler } from "./call.ts";

const STANDARD_STREAMS: Readonly<Record<string, "stdin" | "stdout" | "stderr">> = {
  0: "stdin",
  "/dev/stdin": "stdin",
  1: "stdout",
  "/dev/stdout": "stdout",
  2: "stderr",
  "/dev/stderr": "stderr",
};
const WORLD_WRITE = 0o002;
const STICKY = 0o1000;
const SETUID = 0o6000;

function standardStream({ process }: Call, path: string): Thing | undefined {
  const name = Object.hasOwn(STANDARD_STREAMS, path) ? STANDARD_STREAMS[path] : undefined;
  return name && process[name];
}

/** Writing back what was made from the file's own content is an edit. */
function store({ context }: Call, path: string, mode: WriteMode, data: string): void {
  const file = absolutePath(context, path);
  const isEdit = context.placeholders.originsOf(data).some((origin) => origin.kind === "file" && origin.path === file);
  writeFile(context, path, mode !== "replace" ? mode : isEdit ? "edit" : data === "" ? "truncate" : mode, data);
}

/** `mode` is spelled as for C's `fopen`, or as `O_` flags. */
export function openFile(call: Call, file: Value | undefined, mode: string): Thing {
  if (isA("thing", file) && file.name === "Stream") return file;
  const spelled = (isA("thing", file) && file.path) || textOf(file ?? UNKNOWN);
  const standard = standardStream(call, spelled);
  if (standard) return standard;
  const path = absolutePath(call.context, spelled);
  const letters = !mode.includes("O_")
    ? (mode.split(":")[0] ?? "")
    : /O_TRUNC/.test(mode)
      ? "w"
      : /O_WRONLY|O_RDWR/.test(mode)
        ? "a"
        : "r";
  const { emptied } = call.process;
  if (letters.includes("w")) emptied.add(path);
  // Opening it to write has already emptied it, as in `open(p, "w").write(open(p).read())`.
  else if (emptied.delete(path)) writeFile(call.context, path, "truncate", "");
  const content = /[wx]/.test(letters) ? "" : readFile(call.context, spelled);
  if (!/[wax+]/.test(letters)) return stream(content);
  let next: WriteMode = letters.includes("x")
    ? "append"
    : letters.includes("w")
      ? "replace"
      : letters.includes("a")
        ? "append"
        : "edit";
  let isWritten = false;
  call.process.atExit.push(
    () => isWritten || writeFile(call.context, path, next === "replace" ? "truncate" : "touch", ""),
  );
  return stream(content, (data) => {
    store(call, path, next, data);
    isWritten = true;
    emptied.delete(path);
    next = "append";
  });
}

export const opening: Handler = (call) =>
  call.yielding(
    openFile(
      call,
      call.option("file") ?? call.args[0],
      textOf(
        call.option("mode", "flags") ??
          (typeof call.args[1] === "string" ? call.args[1] : isA("thing", call.args[1]) ? call.args[1].name : "r"),
      ),
    ),
  );
export const reading: Handler = (call) => call.yielding(textOf(openFile(call, call.args[0], "r")), true);

export const writing =
  (mode: string): Handler =>
  (call) => {
    openFile(call, call.args[0], textOf(call.option("flag", "mode")).startsWith("a") ? "a" : mode).write?.(
      call.text(1, "data"),
    );
    call.yielding(UNKNOWN);
  };

/** Options that make a call only show what it would do. */
const isDryRun = (call: Call): boolean => call.isOn("noop", "dryRun");

export const removing =
  (recursive: boolean): Handler =>
  (call) => {
    if (!isDryRun(call))
      removePaths(call.context, call.paths(0, "path"), {
        recursive: recursive || call.isOn("recursive"),
        force: call.isOn("force", "ignore_errors"),
      });
    call.yielding(UNKNOWN);
  };

/** Without `recursive` only an empty folder goes, which loses nothing. */
export const removingFolder: Handler = (call) => removing(false)(call.isOn("recursive") ? call : call.with([""]));

export const transferring =
  (move: boolean, exact: boolean): Handler =>
  (call) => {
    if (!isDryRun(call)) transferPaths(call.context, call.paths(0, "src"), call.text(1, "dst"), { move, exact });
    call.yielding(UNKNOWN);
  };

export const truncating: Handler = (call) => writeFile(call.context, call.text(0), "truncate", "");
export const touching: Handler = (call) => writeFile(call.context, call.text(0), "touch", "");
export const linking: Handler = (call) => makeLink(call.context, call.text(0), call.text(1), false);

export const makingFolder: Handler = (call) => {
  for (const path of call.paths(0)) makeFolder(call.context, path);
  call.yielding(UNKNOWN);
};

export const changingMode =
  (pathAt: number, modeAt: number, recursive = false): Handler =>
  (call) => {
    const mode = call.option("mode") ?? call.args[modeAt];
    const spelled = isA("thing", mode) ? mode.name : textOf(mode);
    const bits = typeof mode === "number" ? mode : Number.parseInt(spelled, 8) || 0;
    const isOpen = (bits & (WORLD_WRITE | STICKY)) === WORLD_WRITE || /S_IWOTH|S_IRWXO|[ao][+=]r?w/.test(spelled);
    const grants = bits & SETUID || /S_IS[UG]ID|\+s/.test(spelled) ? "setuid" : isOpen ? "world-write" : undefined;
    changePermissions(call.context, call.paths(pathAt), { recursive, grants });
  };

/** With a block, the folder is left again afterwards. */
export const changingFolder: Handler = (call) => {
  const { process, context } = call;
  process.context = context.with({
    cwd: absolutePath(context, call.args.length > 0 ? call.text(0) : context.workspace.home),
  });
  call.yielding(UNKNOWN);
  if (call.callbacks.length > 0) process.context = context;
};

/** Python's `shutil.make_archive(name, format, folder)`. */
export const archiving: Handler = (call) => {
  const format = call.text(1, "format");
  const path = `${call.text(0, "base_name")}.${format === "gztar" ? "tar.gz" : format}`;
  writeFile(
    call.context,
    path,
    "replace",
    readFile(call.context, textOf(call.option("root_dir") ?? call.args[2] ?? "."), WHOLE_TREE),
  );
  return path;
};

/** The files that the arguments name, or else standard input. */
export const argumentFiles = ({ context, process }: Call): string =>
  readInputs(
    context,
    process.args.items.map((item) => textOf(item)),
    process.stdin.text,
  );
