// The inline analyser's knowledge of library calls, with what it takes to see through a disguise.
import type { InlineLanguage } from "../../analysis/code.ts";
import { type Call, type Handler, type Library, type Table, within } from "../../analysis/inline/library/call.ts";
import * as data from "../../analysis/inline/library/data.ts";
import { JAVASCRIPT } from "../../analysis/inline/library/javascript.ts";
import * as network from "../../analysis/inline/library/network.ts";
import { PERL } from "../../analysis/inline/library/perl.ts";
import { evaluating } from "../../analysis/inline/library/programs.ts";
import { PYTHON } from "../../analysis/inline/library/python.ts";
import { RUBY } from "../../analysis/inline/library/ruby.ts";
import { isA, knownText, listOf, textOf, thing, type Value } from "../../analysis/inline/values.ts";
import { childOf, parentOf, tidy } from "../../common/paths.ts";
import { admit, isKnown, UNKNOWN } from "../../common/unknown.ts";
import { HOME, pathOf } from "../workspace.ts";
import type { WholeEvaluator } from "./evaluator.ts";

/** Follows the module at an absolute path, and returns what it exports. */
export type Importer = (path: string, evaluator: WholeEvaluator) => Value | undefined;

const MOST_CHARACTERS = 5_000;
const evaluatorOf = (call: Call): WholeEvaluator => call.runner as WholeEvaluator;

function handlerIn({ calls }: Library, name: string): Handler {
  return Object.entries(calls).findLast(([names]) => names.split(" ").includes(name))?.[1] ?? data.fact;
}

/** Parsers and compilers decode their input all the time, so that is no sure sign of hiding something. */
const decodedAtRunTime = ({ taint }: Call, value: Value | undefined): Value =>
  taint.derived(value, taint.from([{ kind: "decoded", opaque: true }]));

/** A literal is really decoded, so that a hidden name, path or address is judged for what it is. */
function decode(call: Call, value: Value | undefined, encoding: "base64" | "hex"): Value {
  const literal = knownText(value);
  if (literal === undefined) return decodedAtRunTime(call, value);
  const text = admit(Buffer.from(literal, encoding).toString());
  if (text.includes("\ufffd")) return call.taint.decoded(value);
  if (text.trim() !== "") evaluatorOf(call).trace.decoded.add(text);
  return text;
}

const fromCodes: Handler = (call) => {
  const isCode = (arg: Value): arg is number => typeof arg === "number" && arg >= 0 && arg < 0xd800;
  return call.args.every(isCode)
    ? call.args.map((code) => String.fromCharCode(code)).join("")
    : decodedAtRunTime(call, call.args[0]);
};

const running: Handler = (call) => {
  if (evaluatorOf(call).trace.decoded.has(call.text(0)))
    call.context.emit({ kind: "execute", origins: [{ kind: "decoded" }] });
  return evaluating(call);
};

/** One variable whose name is not known depends on the environment, and does not show all of it. */
const variable: Handler = (call) =>
  knownText(call.args[0]) === undefined ? call.taint.opaque(data.environment(call) ?? UNKNOWN) : data.variable(call);

/** Turning the environment into text has no use but to show it, so it counts as printing it. */
const serialising: Handler = (call) => {
  if (isA("thing", call.args[0]) && call.args[0].name === "Environment") call.context.print(call.text(0));
  return data.asText(call);
};

const SHARED: Table = {
  "Environment.fetch Environment.get": variable,
  ".reverse": (call) => (isA("list", call.self) ? listOf(call.self.items.toReversed()) : call.self),
  ".split": (call) => {
    const text = call.args[0] === "" ? knownText(call.self) : undefined;
    return text !== undefined && text.length <= MOST_CHARACTERS
      ? listOf([...text])
      : handlerIn(JAVASCRIPT, ".split")(call);
  },
};

function extend(library: Library, calls: Table = {}, properties: Table = {}): Library {
  return {
    ...library,
    calls: { ...library.calls, ...SHARED, ...calls },
    properties: { ...library.properties, "Environment.*": variable, ...properties },
  };
}

function javascript(importer: Importer): Library {
  const [importing, fetching] = [handlerIn(JAVASCRIPT, "require"), handlerIn(JAVASCRIPT, "fetch")];
  const moving = handlerIn(JAVASCRIPT, "fs.rename");
  const isPlaced = (path: string): boolean => isKnown(path) || path.startsWith(HOME);
  const folderOf = (call: Call): string => parentOf(pathOf(evaluatorOf(call).file));
  const calls: Table = {
    ...network.httpMethods("request needle superagent"),
    "<import> import require process.getBuiltinModule": (call) => {
      const name = call.text(0);
      // An address in the source is a dependency like any other, except that no registry has seen it.
      if (/^https?:/.test(name)) return call.context.gap("input", `it imports ${name}`);
      const path = name.startsWith(".") ? childOf(folderOf(call), name) : name;
      return (path.startsWith("/") ? importer(tidy(path), evaluatorOf(call)) : undefined) ?? importing(call);
    },
    "<default>": ({ args: [module] }) =>
      (isA("dictionary", module) ? module.entries.get("default") : undefined) ?? module,
    "Buffer Buffer.from": (call) => {
      const encoding = /^(?:base64|hex)/.exec(call.text(1))?.[0] as "base64" | "hex" | undefined;
      if (encoding !== undefined) return decode(call, call.args[0], encoding);
      return isA("list", call.args[0]) ? fromCodes(call.with(call.args[0].items)) : call.text(0);
    },
    atob: (call) => decode(call, call.args[0], "base64"),
    "String.fromCharCode String.fromCodePoint": fromCodes,
    "crypto.createDecipheriv crypto.createDecipher": (call) => call.taint.decoded(UNKNOWN),
    [`eval ${within("vm", "compileFunction runInThisContext runInNewContext runInContext Script")}`]: running,
    "Function Function.constructor": (call) => running(call.with(call.args.slice(-1))),
    "JSON.stringify": serialising,
    "request undici.request navigator.sendBeacon": (call) =>
      typeof call.args[1] === "string" ? network.request(call, "POST", call.text(0), call.args[1]) : fetching(call),
    "WebSocket ws ws.WebSocket": (call) => network.request(call, "GET", call.text(0)),
    XMLHttpRequest: (call) => network.socket(call),
    "Socket.open": (call) => network.connect(call.self, call.text(1)),
    [within("dns", "resolve4 resolve6 resolveTxt resolveAny")]: network.lookingUp,
    // Moving one unknown path to another says nothing, and a loop of them fills the imagined disk.
    "fs.move fs.rename": (call) => (call.words().some(isPlaced) ? moving(call) : UNKNOWN),
    "url.fileURLToPath tslib.__importStar tslib.__importDefault": data.first,
  };
  return extend(JAVASCRIPT, calls, { "import.meta.dirname __dirname": folderOf, self: () => thing("globalThis") });
}

/** The reader drops a slice's step, so the one step that hides text is spelled as a call. */
const readPython: Library["read"] = (source, analysis) =>
  PYTHON.read(source.replaceAll("[::-1]", ".__reversed__()"), analysis);

export function librariesFor(importer: Importer): Readonly<Record<InlineLanguage, Library>> {
  return {
    javascript: javascript(importer),
    python: extend(
      { ...PYTHON, read: readPython },
      {
        ".__reversed__": (call) => [...(knownText(call.self) ?? "")].reverse().join("") || call.self,
        "base64.b64decode base64.urlsafe_b64decode": (call) => decode(call, call.args[0], "base64"),
        "bytes.fromhex binascii.unhexlify": (call) => decode(call, call.args[0], "hex"),
        chr: fromCodes,
        "eval exec": running,
        "json.dumps str": serialising,
        "marshal.loads": (call) => call.taint.decoded(textOf(call.args[0])),
      },
    ),
    ruby: extend(RUBY),
    perl: extend(PERL),
  };
}
