import { UNKNOWN } from "../../../common/unknown.ts";
import { noteLoaded, readInputs, writeFile } from "../../files.ts";
import { splitWords } from "../../programs/split-words.ts";
import { matchesPattern } from "../operators.ts";
import { readPython } from "../syntax/python.ts";
import { flattened, isA, knownText, listOf, stream, textOf, thing } from "../values.ts";
import * as argparse from "./argparse.ts";
import { type Handler, type Library, onFirst, onSelf, within } from "./call.ts";
import { cloudClient, uploading } from "./clouds.ts";
import * as data from "./data.ts";
import * as databases from "./databases.ts";
import * as files from "./files.ts";
import * as git from "./git.ts";
import * as network from "./network.ts";
import * as paths from "./paths.ts";
import * as programs from "./programs.ts";

const ALIASES = /^(?:builtins|__builtins__)\.|(?<=^pathlib\.)(?:Pure)?(?:Posix|Windows)?(?=Path)/;
const HTTP_CLIENTS = "requests httpx";

const subprocess =
  (isCaptured: boolean): Handler =>
  (call) => {
    const command = call.option("args") ?? call.args[0] ?? UNKNOWN;
    const words = flattened([command]).map((word) => textOf(word));
    // A string with no shell names one program, but whoever wrote spaces in it meant a command line.
    const line = call.isOn("shell") || !isA("list", command) ? (words[0] ?? "") : words;
    const target = call.option("stdout");
    const child = programs.child(call, line, !isCaptured && !call.isOn("capture_output") && target === undefined);
    data.write(target, textOf(child));
    return child;
  };

/** `execv(path, [name, ...args])` and `execl(path, name, ...args)`. */
const replacingProcess: Handler = (call) => call.process.print(programs.start(call, call.words().toSpliced(1, 1)));

const walking: Handler = (call) =>
  listOf(
    paths.walk(call, call.text(0, "top")).map(([folder, entries]) => {
      const names = (isFolder: boolean) =>
        listOf(entries.filter(({ kind }) => (kind === "folder") === isFolder).map(({ name }) => name));
      return listOf([folder, names(true), names(false)]);
    }),
  );

const searching: Handler = (call) => matchesPattern(call.args[0], call.args[1]) && call.taint.derived(call.args[1]);

const readingSettings: Handler = (call) =>
  files.reading(call.with([call.option("dotenv_path") ?? call.args[0] ?? ".env"]));

const readingLines: Handler = (call) => {
  const names =
    call.args.length > 0 || call.option("files")
      ? call.paths(0, "files")
      : call.process.args.items.map((item) => textOf(item));
  if (!call.isOn("inplace")) return readInputs(call.context, names, call.process.stdin.text);
  // In place, what is printed goes back into the file.
  for (const name of names) writeFile(call.context, name, "edit");
  return UNKNOWN;
};

export const PYTHON: Library = {
  read: readPython,
  canonical: (name) =>
    name
      .replace(ALIASES, "")
      .replace(/^(?:posixpath|ntpath)\b/, "os.path")
      .replace(/^urllib2\b/, "urllib.request"),
  assignsLocally: true,
  properties: {
    ...data.COMMON_PROPERTIES,
    "os.environ": data.environment,
    "os.sep os.path.sep": () => "/",
    "os.curdir": () => ".",
    "os.pardir": () => "..",
    "os.devnull": () => "/dev/null",
    __file__: ({ process }) => process.scriptName,
    "sys.argv": ({ process }) => listOf([process.scriptName, ...process.args.items]),
    "Git.git": data.itself,
    "sys.executable": () => "python3",
    "sys.stdin": ({ process }) => process.stdin,
    "sys.stdout": ({ process }) => process.stdout,
    "sys.stderr": ({ process }) => process.stderr,
  },
  calls: {
    ...data.COMMON_CALLS,
    ...databases.DATABASE_METHODS,
    "sqlite3.connect duckdb.connect": databases.connecting("sqlite"),
    "psycopg2.connect psycopg.connect asyncpg.connect": databases.connecting("postgres"),
    "pymysql.connect MySQLdb.connect mysql.connector.connect": databases.connecting("mysql"),
    "sqlalchemy.create_engine pyodbc.connect": databases.connecting("other"),
    [`${within("boto3", "client resource Session session.Session")} ${within("google.cloud.storage google.cloud.bigquery google.cloud.firestore", "Client")} ${within("kubernetes.client", "CoreV1Api AppsV1Api")}`]:
      cloudClient,
    "sqlalchemy.text": data.first,
    ...git.GIT_METHODS,
    "git.Repo git.Git": git.opening,
    "keyring.get_password": (call) => call.taint.from([{ kind: "credential", name: "a password from the keyring" }]),

    ...network.httpMethods(HTTP_CLIENTS),
    "<import>": (call) => {
      const name = knownText(call.args[0]);
      if (name === undefined) return UNKNOWN;
      noteLoaded(call.context, `${name.split(".")[0]}.py`, true);
      return call.runner.global(name);
    },
    __import__: (call) => call.runner.global(call.text(0).split(".")[0] ?? ""),
    "importlib.import_module": (call) => call.runner.global(call.text(0)),
    getattr: ({ args: [of, name], runner, taint }) =>
      isA("thing", of) && of.text === undefined ? runner.global(`${of.name}.${textOf(name)}`) : taint.derived(of),
    "print pprint.pprint pprint.pp rich.print": data.printing("\n"),
    [`sys.exit exit ${within("logging", "debug info warning error critical")}`]: data.printing("\n", "stderr"),
    "str repr bytes os.fspath os.path.normpath json.dumps textwrap.dedent compile": data.asText,
    "list tuple set sorted reversed iter tqdm.tqdm asyncio.run io.StringIO io.BytesIO io.TextIOWrapper": (call) =>
      isA("thing", call.args[0]) && call.args[0].name === "Environment" ? UNKNOWN : call.args[0],
    dict: data.newDictionary,
    "<global>": (call) => {
      for (const name of call.words()) call.runner.scope.share(name);
    },
    enumerate: (call) => listOf(call.runner.flow.each(call.args[0] ?? UNKNOWN, (item) => listOf([UNKNOWN, item]))),
    map: (call) => onFirst(data.mapping)(call.with(call.args.toReversed())),
    filter: (call) => onFirst(data.keeping(true))(call.with(call.args.toReversed())),
    "len bool type isinstance any all hasattr int float os.path.exists os.path.getsize": data.fact,
    [`next zip format ${within("json yaml toml tomllib", "load loads safe_load")} ast.literal_eval csv.reader csv.DictReader re.split ${within("base64", "b64encode urlsafe_b64encode b32encode")} binascii.hexlify ${within("urllib.parse", "quote quote_plus urlencode")}`]:
      data.showing,
    "json.dump yaml.dump yaml.safe_dump": data.dumping,
    "shutil.copyfileobj": data.dumping,
    "shlex.quote": (call) => `'${call.text(0).replaceAll("'", "'\\''")}'`,
    "shlex.split": (call) => listOf(splitWords(call.text(0))),
    "re.sub": (call) => (data.hidesValues(call) ? call.taint.opaque(call.args[2]) : data.showing(call)),
    "re.compile": (call) => thing("Pattern", knownText(call.args[0]) ?? UNKNOWN),
    "re.search re.match re.fullmatch re.findall re.finditer": searching,
    [`${within("base64", "b64decode urlsafe_b64decode standard_b64decode b32decode b16decode b85decode a85decode decodebytes")} bytes.fromhex bytearray.fromhex binascii.unhexlify binascii.a2b_base64 codecs.decode ${within("zlib gzip bz2 lzma", "decompress")}`]:
      data.decoding,
    "exec eval": programs.evaluating,
    "pickle.loads pickle.load marshal.loads": programs.loadingObjects,
    input: ({ process }) => textOf(process.stdin),
    "os.getenv": data.variable,
    "os.path.expandvars": (call) =>
      call.text(0).replace(/\$(?:(\w+)|\{(\w+)\})/g, (_, plain, braced) => call.context.variable(plain ?? braced)),
    "argparse.ArgumentParser": argparse.newParser,
    ".add_argument": argparse.declaring,
    ".add_argument_group .add_mutually_exclusive_group": data.itself,
    ".parse_args": argparse.parsing,
    "dotenv.dotenv_values": readingSettings,
    "configparser.ConfigParser configparser.RawConfigParser": () => thing("Settings", UNKNOWN),
    "Settings.read Settings.read_file": (call) => {
      if (isA("thing", call.self)) call.self.text = call.taint.derived(call.self, files.reading(call) ?? UNKNOWN);
    },
    "Settings.sections Settings.options Settings.has_section Settings.has_option": data.fact,
    "Settings.write": (call) => data.write(call.args[0], textOf(call.self)),
    "fileinput.input fileinput.FileInput": readingLines,
    "asyncio.to_thread .submit atexit.register": (call) =>
      call.runner.call(
        call.callbacks[0] ?? call.args[0] ?? UNKNOWN,
        call.args.slice(call.callbacks.length > 0 ? 0 : 1),
      ),
    "threading.Thread multiprocessing.Process": (call) =>
      call.runner.call(call.option("target") ?? UNKNOWN, flattened([call.option("args") ?? listOf([])])),

    "pathlib.Path": paths.asPath((call) => paths.joining(call) || "."),
    "pathlib.Path.home": paths.asPath(paths.home),
    "pathlib.Path.cwd": paths.asPath(paths.workingFolder),
    "os.getcwd": paths.workingFolder,
    "os.path.join": paths.joining,
    "os.path.expanduser": paths.expandingHome,
    "os.path.abspath os.path.realpath": paths.resolving,
    "os.path.dirname": paths.folderOf,
    "os.path.basename": paths.nameOf,
    "os.path.splitext": (call) => {
      const extension = textOf(paths.extensionOf(call) ?? UNKNOWN);
      return listOf([
        extension === UNKNOWN ? UNKNOWN : call.text(0).slice(0, -extension.length || undefined),
        extension,
      ]);
    },
    "os.path.isdir": paths.isOfKind("folder"),
    "os.path.isfile": paths.isOfKind("file"),
    "tempfile.gettempdir": paths.tempFolder,
    "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory": paths.newTempPath,
    "os.listdir": paths.namesIn,
    "os.scandir": paths.childrenOf,
    "os.walk": walking,
    "glob.glob glob.iglob": paths.globbing,
    "fnmatch.fnmatch": paths.nameMatches,
    "os.chdir": files.changingFolder,

    "open io.open codecs.open gzip.open os.open os.fdopen": files.opening,
    "Path.open": onSelf(files.opening),
    "Path.read_text Path.read_bytes": onSelf(files.reading),
    "Path.write_text Path.write_bytes": onSelf(files.writing("w")),
    ".to_csv .to_excel .to_parquet .to_pickle .savefig": (call) =>
      call.args.length > 0 ? files.writing("w")(call.with([call.text(0), call.taint.derived(call.self)])) : call.self,
    "os.write": (call) => data.write(files.openFile(call, call.args[0], "a"), call.text(1)),
    "os.remove os.unlink": files.removing(false),
    "Path.unlink": onSelf(files.removing(false)),
    "shutil.rmtree distutils.dir_util.remove_tree": files.removing(true),
    "os.rename os.replace os.renames": files.transferring(true, true),
    "Path.rename Path.replace": onSelf(files.transferring(true, true)),
    "shutil.move": files.transferring(true, false),
    "shutil.copy shutil.copy2": files.transferring(false, false),
    "shutil.copyfile shutil.copytree": files.transferring(false, true),
    "shutil.make_archive": files.archiving,
    "os.truncate": files.truncating,
    "Stream.truncate": (call) => data.write(call.self, ""),
    "Path.touch": onSelf(files.touching),
    "os.mkdir os.makedirs": files.makingFolder,
    "Path.mkdir": onSelf(files.makingFolder),
    "os.symlink os.link": files.linking,
    "Path.symlink_to": (call) => files.linking(call.with([call.text(0), call.self])),
    "os.chmod": files.changingMode(0, 1),
    "Path.chmod": onSelf(files.changingMode(0, 1)),

    "os.system pty.spawn": programs.running,
    "os.popen subprocess.getoutput subprocess.getstatusoutput": (call) => programs.child(call, call.text(0), false),
    [within("subprocess", "run call check_call Popen")]: subprocess(false),
    "subprocess.check_output": subprocess(true),
    "asyncio.create_subprocess_shell asyncio.create_subprocess_exec": programs.running,
    [within("os", "execv execvp execl execlp execve execvpe")]: replacingProcess,

    [within(HTTP_CLIENTS, "Session session Client AsyncClient")]: () => thing("requests"),
    "aiohttp.ClientSession": () => thing("requests"),
    [within(HTTP_CLIENTS, "request stream")]: (call) => network.request(call, call.text(0), call.text(1, "url")),
    "urllib.request.Request": network.preparing(),
    ".add_header": ({ self, args: [name, value] }) => {
      const headers = isA("dictionary", self) ? self.entries.get("headers") : undefined;
      if (isA("dictionary", headers)) headers.entries.set(textOf(name), value ?? UNKNOWN);
    },
    "urllib.request.urlopen urllib.urlopen": (call) =>
      network.request(call, undefined, call.text(0, "url"), call.args[1]),
    "urllib.request.urlretrieve": (call) =>
      data.write(
        files.openFile(call, call.option("filename") ?? call.args[1], "w"),
        textOf(network.request(call, "GET", call.text(0, "url"))),
      ),
    "http.client.HTTPConnection http.client.HTTPSConnection": (call) => thing("Connection", call.text(0, "host")),
    "Connection.request": (call) =>
      void network.request(
        call,
        call.text(0),
        `https://${textOf(call.self)}${call.text(1, "url")}`,
        call.args[2],
        call.args[3],
      ),
    "Connection.getresponse": (call) => stream(call.taint.from([{ kind: "network", host: textOf(call.self) }])),
    "socket.socket": (call) => network.socket(call),
    "socket.create_connection": (call) => network.socket(call, network.hostIn(call.args[0])),
    "Socket.connect Socket.connect_ex": (call) => network.connect(call.self, network.hostIn(call.args[0])),
    "Socket.sendto": (call) => {
      network.connect(call.self, network.hostIn(call.args.at(-1)));
      data.write(call.self, call.text(0));
    },
    "smtplib.SMTP smtplib.SMTP_SSL ftplib.FTP ftplib.FTP_TLS websocket.create_connection": network.client,
    "Client.sendmail Client.send_message Client.storbinary Client.storlines": network.sending,
    ".upload_file .upload_fileobj .put_object": uploading,
    "socket.gethostbyname socket.getaddrinfo": network.lookingUp,
  },
};
