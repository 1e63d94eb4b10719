import { UNKNOWN } from "../../../common/unknown.ts";
import { expandHome } from "../../locate.ts";
import { readPerl } from "../syntax/perl.ts";
import { flattened, isA, listOf, stream, textOf, thing, type Value } from "../values.ts";
import { type Call, type Handler, type Library, onFirst } from "./call.ts";
import * as data from "./data.ts";
import * as files from "./files.ts";
import * as network from "./network.ts";
import * as paths from "./paths.ts";
import * as programs from "./programs.ts";

const OPEN_MODE = /^\s*(\+?(?:>>|[<>])&?|-\||\|-?)?\s*/;
const PACKAGE = /^(?:main|CORE|File::\w+|Cwd|MIME::Base64|LWP::Simple|Data::Dumper|JSON(?:::PP)?)::(?=[a-z]|Dumper)/;

const currentLine = (call: Call): Value => call.runner.scope.find("$_")?.value ?? UNKNOWN;
/** With no argument, most functions take `$_`. */
const onLine =
  (handler: Handler): Handler =>
  (call) =>
    handler(call.args.length > 0 ? call : call.with([currentLine(call)]));
const onAll = (handler: Handler): Handler => onLine((call) => handler(call.with([listOf(call.words())])));

const opening: Handler = (call) => {
  const [, spelled = "", ...rest] = call.words();
  const [prefix = "", mode = "<"] = OPEN_MODE.exec(spelled) ?? [];
  const target = rest[0] ?? spelled.slice(prefix.length).trim();
  if (mode.includes("|")) return programs.child(call, rest.length > 1 ? rest : target, mode !== "-|");
  if (rest.length === 0 && target.endsWith("|")) return programs.child(call, target.slice(0, -1), false);
  if (mode.endsWith("&")) return stream(UNKNOWN);
  return files.openFile(
    call,
    target,
    mode.endsWith(">>") ? "a" : mode.endsWith(">") ? "w" : mode === "+<" ? "r+" : "r",
  );
};

const overList =
  (handler: Handler): Handler =>
  (call) =>
    onFirst(handler)(call.with([listOf(flattened(call.args))]));

const finding: Handler = (call) => {
  const wanted = call.callbacks[0] ?? call.option("wanted") ?? UNKNOWN;
  call.runner.flow.each(listOf(call.words().flatMap((root) => paths.pathsUnder(call, root))), (path) => {
    for (const name of ["$_", "$File::Find::name"]) call.runner.scope.define(name, path);
    return call.runner.call(wanted, []);
  });
};

const shifting: Handler = ({ args, runner, process }) => {
  const from = args[0] ?? runner.scope.find("<arguments>")?.value ?? process.args;
  return isA("list", from) ? from.items.shift() : process.taint.derived(from);
};

export const PERL: Library = {
  read: readPerl,
  canonical: (name) => name.replace(PACKAGE, ""),
  setsFirstArgument: ["open", "opendir", "socket"],
  properties: {
    ...data.COMMON_PROPERTIES,
    $ENV: data.environment,
    $ARGV: ({ process }) => process.args,
    ARGV: (call) => stream(files.argumentFiles(call)),
    STDIN: ({ process }) => process.stdin,
    STDOUT: ({ process }) => process.stdout,
    STDERR: ({ process }) => process.stderr,
    "$1 $2 $3 $4 $&": (call) => call.taint.derived(currentLine(call)),
  },
  calls: {
    ...data.COMMON_CALLS,
    ...network.httpMethods("Client"),
    print: onLine(data.printing("")),
    say: onLine(data.printing("\n")),
    printf: (call) => data.printing("")(call.with([data.formatting(call) ?? UNKNOWN])),
    "warn die": data.printing("\n", "stderr"),
    sprintf: data.formatting,
    "<substitute>": (call) => {
      const line = call.runner.scope.find("$_");
      if (line) line.value = call.taint.derived(line.value, call.args[0]);
    },
    "readline readdir scalar": data.first,
    "sort reverse": (call) => listOf(flattened(call.args)),
    "lc uc substr values each encode_base64 encode_json decode_json uri_escape Dumper": onLine(data.showing),
    split: (call) => call.taint.derived(call.args[1] ?? currentLine(call)),
    join: (call) => data.joined(listOf(flattened(call.args.slice(1))), call.text(0), call),
    "length defined exists close binmode select": data.fact,
    keys: onFirst(data.keys),
    "push unshift": onFirst(data.pushing),
    shift: shifting,
    map: overList(data.mapping),
    grep: overList(data.keeping(true)),
    decode_base64: onLine(data.decoding),
    "pack unpack": (call) => call.taint.decoded(listOf([...call.args])),
    eval: onLine(programs.evaluating),

    "cwd getcwd": paths.workingFolder,
    tempdir: paths.newTempPath,
    chdir: files.changingFolder,
    "catfile catdir File::Spec.catfile File::Spec.catdir": paths.appending,
    dirname: paths.folderOf,
    basename: paths.nameOf,
    glob: (call) => {
      const patterns = (call.text(0).match(/\S+/g) ?? []).map((pattern) => expandHome(call.context, pattern));
      const found = flattened(
        patterns.map((pattern) =>
          /[*?[]/.test(pattern) ? (paths.globbing(call.with([pattern])) ?? UNKNOWN) : pattern,
        ),
      );
      return listOf(found);
    },
    opendir: (call) => paths.namesIn(call.with(call.args.slice(1))),
    "find finddepth": finding,

    open: opening,
    "read_file read_text": files.reading,
    "write_file write_text": files.writing("w"),
    unlink: onAll(files.removing(false)),
    "rmtree remove_tree": (call) =>
      files.removing(true)(call.with([listOf(call.words().filter((word) => !/^[01]$/.test(word)))])),
    rename: files.transferring(true, true),
    "move mv": files.transferring(true, false),
    "copy cp": files.transferring(false, false),
    truncate: files.truncating,
    "mkdir mkpath make_path": files.makingFolder,
    "symlink link": files.linking,
    chmod: (call) => files.changingMode(1, 0)(call.with([call.args[0] ?? UNKNOWN, listOf(call.words().slice(1))])),

    "system exec": onLine(programs.running),
    "<shell> readpipe": programs.capturing,

    "LWP::UserAgent.new HTTP::Tiny.new": () => thing("Client"),
    get: (call) => textOf(network.request(call, "GET", call.text(0))),
    getprint: (call) => call.process.print(textOf(network.request(call, "GET", call.text(0)))),
    "getstore mirror": (call) =>
      data.write(files.openFile(call, call.args[1], "w"), textOf(network.request(call, "GET", call.text(0)))),
    "IO::Socket::INET.new IO::Socket::INET": (call) => network.socket(call, call.text(0, "PeerAddr", "PeerHost")),
    socket: (call) => network.socket(call),
    inet_aton: data.first,
    "sockaddr_in pack_sockaddr_in": (call) => call.args[1],
    connect: (call) => network.connect(call.args[0], call.text(1)),
    "send syswrite": (call) => data.write(call.args[0], call.text(1)),
  },
};
