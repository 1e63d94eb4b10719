// The calls of PHP, Lua, R, Julia, Go and Elixir that touch files, programs or the network. Their names hardly clash.
import { UNKNOWN } from "../../../common/unknown.ts";
import { expandHome } from "../../locate.ts";
import { readOther } from "../syntax/other.ts";
import { isA, listOf, textOf } from "../values.ts";
import type { Call, Handler, Library } from "./call.ts";
import * as data from "./data.ts";
import * as files from "./files.ts";
import * as network from "./network.ts";
import * as paths from "./paths.ts";
import * as programs from "./programs.ts";

const isUrl = (call: Call): boolean => /^(?:https?|ftp):\/\//.test(call.text(0));
const download = (call: Call): string => textOf(network.request(call, "GET", call.text(0)));
const reading: Handler = (call) => (isUrl(call) ? download(call) : files.reading(call));

const removing =
  (recursive: boolean): Handler =>
  (call) =>
    files.removing(recursive)(call.with([listOf(call.paths(0).map((path) => expandHome(call.context, path)))]));

const copying: Handler = (call) =>
  isUrl(call)
    ? data.write(files.openFile(call, call.args[1] ?? call.option("destfile"), "w"), download(call))
    : files.transferring(false, true)(call);

export const OTHER: Library = {
  read: readOther,
  canonical: (name) => name,
  properties: { ...data.COMMON_PROPERTIES, "$_ENV $_SERVER ENV": data.environment },
  calls: {
    ...data.COMMON_CALLS,
    "print println print_r var_dump var_export cat writeLines io.write fmt.Println fmt.Print IO.puts":
      data.printing("\n"),
    "trim json_encode json_decode base64_encode urlencode implode explode": data.showing,
    "strlen count array_keys isset empty file_exists": data.fact,
    "base64_decode hex2bin gzinflate gzuncompress str_rot13 base64decode": data.decoding,
    "getenv os.getenv os.Getenv Sys.getenv System.get_env System.getenv": data.variable,
    "homedir os.UserHomeDir System.user_home!": paths.home,
    "chdir setwd cd os.Chdir File.cd!": files.changingFolder,
    "getcwd getwd pwd os.Getwd": paths.workingFolder,
    "sys_get_temp_dir tempdir os.TempDir": paths.tempFolder,
    "tempfile mktempdir os.MkdirTemp ioutil.TempDir tempnam os.tmpname": paths.newTempPath,
    "joinpath file.path filepath.Join Path.join": paths.joining,
    "glob Sys.glob": paths.globbing,
    array_map: (call) => {
      const [name, items = UNKNOWN] = call.args;
      if (typeof name !== "string") return call.taint.derived(name);
      return listOf(call.runner.flow.each(items, (item) => call.runner.call(call.runner.global(name), [item])));
    },

    "file_get_contents file parse_ini_file readLines os.ReadFile File.read!": reading,
    readfile: (call) => call.process.print(textOf(reading(call) ?? UNKNOWN)),
    "fopen io.open": files.opening,
    "fwrite fputs": (call) => data.write(call.args[0], call.text(1)),
    "file_put_contents os.WriteFile File.write!": (call) =>
      files.writing(isA("thing", call.args[2]) && call.args[2].name === "FILE_APPEND" ? "a" : "w")(call),
    "unlink os.remove os.Remove file.remove rm File.rm File.rm!": removing(false),
    "os.RemoveAll File.rm_rf File.rm_rf! File::deleteDirectory fs::dir_delete": removing(true),
    "rename os.rename os.Rename file.rename": files.transferring(true, true),
    "copy download.file": copying,

    "system passthru os.execute": (call) => programs.running(call.with(call.args.slice(0, 1))),
    "exec shell_exec popen proc_open io.popen": (call) => programs.capturing(call.with(call.args.slice(0, 1))),
    "exec.Command system2 System.cmd": programs.capturing,
    "eval loadstring Code.eval_string": programs.evaluating,
    source: (call) => (isUrl(call) ? programs.evaluating(call.with([download(call)])) : undefined),
    "fsockopen stream_socket_client": (call) => network.socket(call, call.text(0)),
  },
};
