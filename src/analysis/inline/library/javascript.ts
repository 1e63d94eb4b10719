import { UNKNOWN } from "../../../common/unknown.ts";
import { noteLoaded } from "../../files.ts";
import { readJavaScript } from "../syntax/javascript.ts";
import { dictionaryOf, flattened, isA, listOf, textOf, thing } from "../values.ts";
import { type Call, type Handler, type Library, onFirst, within } from "./call.ts";
import { cloudClient } from "./clouds.ts";
import * as data from "./data.ts";
import * as databases from "./databases.ts";
import * as files from "./files.ts";
import * as git from "./git.ts";
import * as network from "./network.ts";
import * as paths from "./paths.ts";
import * as programs from "./programs.ts";

const SPARE_PARTS =
  /^(?:node:|npm:|globalThis\.|global\.|window\.|process\.mainModule\.|module\.(?=require))|[./](?:promises|default|posix)\b|Sync$|\.sync$/g;
const FILE_MODULES = /^(?:fs-extra|graceful-fs)\b/;

/** A module that is loaded from the network or from text is code. */
const importing: Handler = (call) => {
  const name = call.text(0);
  if (/^https?:/.test(name)) return programs.evaluating(call.with([network.request(call, "GET", name)]));
  if (name.startsWith("data:"))
    return programs.evaluating(
      call.with([/;base64,/.test(name) ? call.taint.decoded(name) : name.slice(name.indexOf(",") + 1)]),
    );
  return name.endsWith(".json") ? files.reading(call) : /^[./]/.test(name) ? UNKNOWN : call.runner.global(name);
};

const spawning =
  (usesShell: boolean): Handler =>
  (call) => {
    const words = flattened(call.args.slice(0, usesShell ? 1 : 2)).flatMap((word) =>
      isA("dictionary", word) ? [] : textOf(word),
    );
    const child = programs.child(
      call,
      usesShell || call.isOn("shell") ? words.join(" ") : words,
      textOf(call.option("stdio", "stdout")).includes("inherit"),
    );
    call.yielding(textOf(child), true);
    return child;
  };

/** The callback gets the response, and the caller gets the request to write a body to. */
const fetching: Handler = (call) => {
  const request = network.request(call, undefined, network.addressOf(call));
  call.yielding(request);
  return request;
};

function connecting(call: Call): string {
  return textOf(call.option("host") ?? (typeof call.args[1] === "string" ? call.args[1] : "localhost"));
}

const listing: Handler = (call) => {
  const names = call.isOn("recursive")
    ? listOf(paths.pathsUnder(call, call.text(0)).map((path) => path.slice(call.text(0).replace(/\/$/, "").length + 1)))
    : paths.namesIn(call);
  return call.yielding((call.isOn("withFileTypes") ? paths.childrenOf(call) : names) ?? UNKNOWN, true);
};

export const JAVASCRIPT: Library = {
  read: readJavaScript,
  canonical: (name) =>
    name
      .replace(SPARE_PARTS, "")
      .replace(FILE_MODULES, "fs")
      .replace(/^bun\b/, "Bun"),
  properties: {
    ...data.COMMON_PROPERTIES,
    "process.env Bun.env Deno.env import.meta.env": data.environment,
    "process.argv Bun.argv": ({ process }) =>
      listOf(["node", ...(process.scriptName === UNKNOWN ? [] : [process.scriptName]), ...process.args.items]),
    "Deno.args": ({ process }) => process.args,
    "process.execPath": () => "node",
    "process.stdin Bun.stdin Deno.stdin": ({ process }) => process.stdin,
    "process.stdout Bun.stdout Deno.stdout": ({ process }) => process.stdout,
    "process.stderr Bun.stderr Deno.stderr": ({ process }) => process.stderr,
    "__dirname import.meta.dirname": (call) =>
      call.process.scriptName === UNKNOWN ? "." : paths.folderOf(call.with([call.process.scriptName])),
    "path.sep": () => "/",
  },
  calls: {
    ...data.COMMON_CALLS,
    ...databases.DATABASE_METHODS,
    "better-sqlite3 sqlite3.Database sqlite.Database Bun:sqlite.Database": databases.connecting("sqlite"),
    ["S3 EC2 RDS DynamoDB Lambda CloudFormation".replace(
      /\w+/g,
      (service) => `@aws-sdk/client-${service.toLowerCase()}.${service}Client`,
    )]: cloudClient,
    "pg.Client pg.Pool": databases.connecting("postgres"),
    [within("mysql mysql2 mysql2/promise", "createConnection createPool")]: databases.connecting("mysql"),

    ...network.httpMethods("axios got ky"),
    "require import <import>": (call) => {
      if (/^[./](?!.*\.json$)/.test(call.text(0))) noteLoaded(call.context, call.text(0));
      return importing(call);
    },
    "module.createRequire": () => thing("require"),
    "util.promisify Promise.all Promise.allSettled Promise.resolve Array.from Set Object.freeze Headers Blob":
      data.first,
    [within("console", "log info debug dir table")]: data.printing("\n"),
    "console.error console.warn": data.printing("\n", "stderr"),
    "String JSON.stringify URL util.inspect path.normalize": data.asText,
    "JSON.parse Object.values Object.fromEntries URLSearchParams btoa encodeURIComponent Buffer.concat util.format dotenv.parse":
      data.showing,
    "readline.createInterface": (call) => call.option("input"),
    ...git.GIT_METHODS,
    "simple-git simple-git.simpleGit": git.opening,
    "dotenv.config": (call) =>
      dictionaryOf([["parsed", files.reading(call.with([call.option("path") ?? ".env"])) ?? UNKNOWN]]),
    FormData: () => dictionaryOf([]),
    "Object.assign": onFirst(data.merging),
    "Object.keys": onFirst(data.keys),
    "Object.entries": onFirst(data.entries),
    "Boolean Number fs.exists": data.fact,
    "Buffer.from Buffer": (call) => (/^(?:base64|hex)/.test(call.text(1)) ? data.decoding(call) : call.text(0)),
    "atob String.fromCharCode zlib.gunzip zlib.inflate": data.decoding,
    [`eval ${within("vm", "runInThisContext runInNewContext runInContext Script")}`]: programs.evaluating,
    Function: (call) => programs.evaluating(call.with(call.args.slice(-1))),
    ".on .once": (call) => {
      call.runner.perhaps(call.callbacks[0] ?? call.args[1] ?? UNKNOWN, [
        call.text(0) === "error" ? UNKNOWN : call.self,
      ]);
      return call.self;
    },

    "os.homedir": paths.home,
    "os.userInfo": (call) => dictionaryOf([["homedir", paths.home(call) ?? UNKNOWN]]),
    "os.tmpdir": paths.tempFolder,
    "fs.mkdtemp Deno.makeTempDir Deno.makeTempFile": paths.newTempPath,
    "process.cwd Deno.cwd": paths.workingFolder,
    "process.chdir Deno.chdir": files.changingFolder,
    "path.join": paths.appending,
    "path.resolve fs.realpath": paths.resolving,
    "path.dirname": paths.folderOf,
    "path.basename": paths.nameOf,
    "path.extname": paths.extensionOf,
    "fs.readdir": listing,
    "Deno.readDir": paths.childrenOf,
    "fs.stat fs.lstat": paths.asPath(data.asText),
    "fs.glob glob glob.glob fast-glob": paths.globbing,

    "fs.readFile fs.readJson fs.createReadStream Deno.readFile Deno.readTextFile": files.reading,
    "fs.writeFile fs.outputFile fs.writeJson Deno.writeFile Deno.writeTextFile Bun.write": (call) =>
      files.writing(call.isOn("append") ? "a" : "w")(call),
    "fs.appendFile fs.write": files.writing("a"),
    "fs.open": files.opening,
    "fs.createWriteStream": (call) => files.openFile(call, call.args[0], textOf(call.option("flags") ?? "w")),
    "Bun.file": (call) => ({ ...thing("BunFile", textOf(files.reading(call) ?? UNKNOWN)), path: call.text(0) }),
    "BunFile.delete BunFile.unlink": (call) =>
      files.removing(false)(call.with([(isA("thing", call.self) && call.self.path) || UNKNOWN])),
    "fs.rm fs.unlink Deno.remove": files.removing(false),
    "fs.rmdir": files.removingFolder,
    "fs.remove fs.emptyDir rimraf rimraf.rimraf del del.delete": files.removing(true),
    "fs.rename fs.move Deno.rename": files.transferring(true, true),
    "fs.copyFile fs.cp fs.copy Deno.copyFile": files.transferring(false, true),
    "fs.truncate Deno.truncate": files.truncating,
    "fs.mkdir fs.ensureDir fs.mkdirp Deno.mkdir": files.makingFolder,
    "fs.symlink fs.link Deno.symlink": files.linking,
    "fs.chmod Deno.chmod": files.changingMode(0, 1),

    "child_process.exec execa.execaCommand shelljs.exec $ Bun.$ zx.$": spawning(true),
    "child_process.spawn child_process.execFile execa execa.execa Bun.spawn": spawning(false),
    "Deno.Command": (call) =>
      programs.child(call, [call.text(0), ...(call.option("args") ? call.paths(1, "args") : [])], false),

    [`fetch node-fetch undici.fetch axios axios.request got ${within("http https", "get request")}`]: fetching,
    "WebSocket ws ws.WebSocket": network.client,
    "net.Socket": (call) => network.socket(call),
    "net.connect net.createConnection tls.connect": (call) => {
      const socket = network.socket(call, connecting(call));
      for (const callback of call.callbacks)
        call.process.atExit.push(() => call.runner.apply(callback, [], undefined, socket));
      return socket;
    },
    "Socket.connect": (call) => {
      network.connect(call.self, connecting(call));
      return call.yielding(call.self);
    },
    "dns.lookup dns.resolve": network.lookingUp,
  },
};
