import { UNKNOWN } from "../../../common/unknown.ts";
import { absolutePath, expandHome } from "../../locate.ts";
import { joinPath } from "../operators.ts";
import { readRuby } from "../syntax/ruby.ts";
import { isA, listOf, stream, textOf, thing } from "../values.ts";
import { type Call, type Handler, type Library, onSelf, within } from "./call.ts";
import * as data from "./data.ts";
import * as databases from "./databases.ts";
import * as files from "./files.ts";
import * as network from "./network.ts";
import * as paths from "./paths.ts";
import * as programs from "./programs.ts";

const opening: Handler = (call) => {
  const target = call.text(0);
  if (/^https?:/.test(target)) return call.yielding(network.request(call, "GET", target));
  return target.startsWith("|") ? call.yielding(programs.child(call, target.slice(1), false)) : files.opening(call);
};

const withBareLine =
  (handler: Handler): Handler =>
  (call) =>
    handler(call.args.length > 0 ? call : call.with([call.runner.scope.find("$_")?.value ?? ""]));
const connection: Handler = (call) => call.yielding(thing("Connection", call.text(0)));

const sending =
  (method?: string): Handler =>
  (call) => {
    const url = call.text(0, "url");
    const [prepared] = call.args;
    const headers = isA("dictionary", prepared)
      ? [...prepared.entries]
          .filter(([name]) => /^[A-Z]/.test(name))
          .map(([name, value]) => `${name}: ${textOf(value)}`)
          .join("\n")
      : "";
    return network.request(
      call,
      method,
      /^https?:/.test(url) ? url : `https://${textOf(call.self)}/${url}`,
      call.args[1],
      headers,
    );
  };

export const RUBY: Library = {
  read: readRuby,
  canonical: (name) => name.replace(/^Kernel\./, ""),
  callsBareNames: true,
  properties: {
    ...data.COMMON_PROPERTIES,
    "<unpacks>": () => true,
    ENV: data.environment,
    "ARGV $*": ({ process }) => process.args,
    "ARGF $<": (call) => stream(files.argumentFiles(call)),
    "gets readlines": files.argumentFiles,
    "STDIN $stdin": ({ process }) => process.stdin,
    "STDOUT $stdout $>": ({ process }) => process.stdout,
    "STDERR $stderr": ({ process }) => process.stderr,
    __dir__: () => ".",
  },
  calls: {
    ...data.COMMON_CALLS,
    ...databases.DATABASE_METHODS,
    "SQLite3.Database.new SQLite3.Database.open": databases.connecting("sqlite"),
    "PG.connect": databases.connecting("postgres"),
    "Mysql2.Client.new": databases.connecting("mysql"),

    ...network.httpMethods("Net.HTTP HTTParty Faraday RestClient"),
    include: ({ args: [module], runner }) =>
      void (isA("thing", module) && runner.opened.size < 16 && runner.opened.add(module.name)),
    "puts p pp": data.printing("\n"),
    print: withBareLine(data.printing("")),
    printf: (call) => call.process.print(textOf(data.formatting(call) ?? "")),
    "warn abort": data.printing("\n", "stderr"),
    "format sprintf": data.formatting,
    "URI URI.parse String JSON.generate JSON.dump JSON.pretty_generate": data.asText,
    "JSON.parse YAML.load YAML.safe_load YAML.dump Base64.encode64 Base64.strict_encode64 URI.encode_www_form":
      data.showing,
    "Base64.decode64 Base64.strict_decode64 Base64.urlsafe_decode64 Zlib.Inflate.inflate": data.decoding,
    ".unpack .unpack1 .pack": (call) => call.taint.decoded(call.self),
    ".host .hostname": ({ self }) => textOf(self).replace(/^\w+:\/\/([^/]*)[\s\S]*/, "$1"),
    "eval instance_eval": programs.evaluating,
    "Marshal.load": programs.loadingObjects,

    "Dir.home": paths.home,
    "Dir.pwd Dir.getwd FileUtils.pwd": paths.workingFolder,
    "Dir.tmpdir": paths.tempFolder,
    "Dir.mktmpdir": paths.newTempPath,
    "Dir.chdir FileUtils.cd FileUtils.chdir": files.changingFolder,
    "File.join": paths.appending,
    "File.expand_path File.absolute_path File.realpath": (call) =>
      absolutePath(
        call.context,
        joinPath(
          call
            .words()
            .reverse()
            .map((part) => expandHome(call.context, part)),
        ),
      ),
    "File.dirname": paths.folderOf,
    "File.basename": paths.nameOf,
    "File.extname": paths.extensionOf,
    "File.directory?": paths.isOfKind("folder"),
    "File.file?": paths.isOfKind("file"),
    "Pathname Pathname.new": paths.asPath(data.asText),
    "Dir.glob": paths.globbing,
    "Dir.children Dir.entries": paths.namesIn,
    "Find.find": (call) => paths.listed(call, paths.pathsUnder(call, call.text(0))),

    "open File.open File.new URI.open": opening,
    [`${within("File IO", "read binread readlines")} YAML.load_file JSON.load_file`]: files.reading,
    "File.foreach IO.foreach": (call) => call.yielding(textOf(files.openFile(call, call.args[0], "r"))),
    "Path.read Path.readlines": onSelf(files.reading),
    [within("File IO", "write binwrite")]: files.writing("w"),
    "Path.write": onSelf(files.writing("w")),
    "File.delete File.unlink": (call) => files.removing(false)(call.with([listOf(call.words())])),
    [within("FileUtils", "rm rm_f remove remove_file safe_unlink")]: files.removing(false),
    [within("FileUtils", "rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure")]: files.removing(true),
    "Path.delete Path.unlink": onSelf(files.removing(false)),
    "Path.rmtree": onSelf(files.removing(true)),
    "File.rename": files.transferring(true, true),
    "FileUtils.mv FileUtils.move": files.transferring(true, false),
    [within("FileUtils", "cp cp_r copy copy_file install")]: files.transferring(false, false),
    "File.truncate": files.truncating,
    "FileUtils.touch": files.touching,
    "Dir.mkdir FileUtils.mkdir FileUtils.mkdir_p": files.makingFolder,
    "File.symlink FileUtils.ln_s FileUtils.ln_sf": files.linking,
    "File.chmod FileUtils.chmod": files.changingMode(1, 0),
    "FileUtils.chmod_R": files.changingMode(1, 0, true),

    "system exec spawn Process.spawn": programs.running,
    [`<shell> ${within("Open3", "capture2 capture2e capture3")}`]: programs.capturing,
    "IO.popen Open3.popen3": (call) =>
      call.yielding(
        programs.child(
          call,
          programs.commandOf(call.with(call.args.filter((arg) => !/^[rw]\+?$/.test(textOf(arg))))),
          false,
        ),
      ),

    "Net.HTTP.get_response": (call) => network.request(call, "GET", call.text(0)),
    "Net.HTTP.post_form": (call) => network.request(call.with([]), "POST", call.text(0), call.args[1] ?? UNKNOWN),
    "Net.HTTP.new Net.HTTP.start": connection,
    ...Object.fromEntries(
      ["Get", "Post", "Put", "Patch", "Delete"].flatMap((method) => [
        [
          `Net.HTTP.${method}.new`,
          (call: Call) => network.preparing(method)(call.with([call.text(0), false, ...call.args.slice(1)])),
        ],
        [`Connection.${method.toLowerCase()}`, sending(method)],
      ]),
    ),
    "Connection.request": sending(),
    "TCPSocket.new TCPSocket.open Socket.tcp": (call) => call.yielding(network.socket(call, call.text(0))),
  },
};
