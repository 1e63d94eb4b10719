// Strings, lists, dictionaries, streams and the environment. Methods are alike enough for one table to serve all.
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import { isHint, replacementHidesValues } from "../../programs/hidden-values.ts";
import { contains, entryOf, formatted, isOneValue, matchesPattern } from "../operators.ts";
import {
  dictionaryOf,
  either,
  flattened,
  isA,
  knownText,
  listOf,
  optionsOf,
  textOf,
  thing,
  truthOf,
  type Value,
} from "../values.ts";
import type { Call, Handler, Table } from "./call.ts";
import { PATH_METHODS, PATH_PROPERTIES } from "./paths.ts";

const FIELD = /\{(\w*)(?:[!:][^{}]{0,20})?\}/g;
const MOST_PIECES = 1_000;

export const first: Handler = (call) => call.args[0];
export const itself: Handler = (call) => call.self;
export const asText: Handler = (call) => call.text(0);
export const showing: Handler = (call) => call.taint.derived(listOf([...call.args, ...call.named.values()]));
export const decoding: Handler = (call) => call.taint.decoded(call.args[0]);
/** A fact about data, such as its length, which does not show it. */
export const fact: Handler = () => UNKNOWN;
export const formatting: Handler = (call) =>
  call.context.analysis.produced(formatted(call.text(0), flattened(call.args.slice(1))));
export const environment: Handler = (call) => thing("Environment", call.taint.from([{ kind: "environment" }]));

export const variable: Handler = (call) => {
  const name = knownText(call.args[0]);
  if (name === undefined) return call.taint.derived(call.text(0), environment(call) ?? UNKNOWN);
  const value = call.context.variable(name);
  const fallback = call.option("default") ?? call.args[1];
  return fallback === undefined || isKnown(value) ? value : either([value, fallback]);
};

export function write(target: Value | undefined, data: string): void {
  for (const each of optionsOf(target ?? UNKNOWN)) if (isA("thing", each)) each.write?.(data);
}

export const printing =
  (ending: string, to: "stdout" | "stderr" = "stdout"): Handler =>
  (call) =>
    write(
      call.named.get("file") ?? call.process[to],
      call.args.map((arg) => textOf(arg)).join(ending === "" ? "" : " ") + textOf(call.named.get("end") ?? ending),
    );

/** `dump(data, file)`. With no file it returns the text. */
export const dumping: Handler = (call) => {
  write(call.option("fp", "stream") ?? call.args[1], call.text(0));
  return call.text(0);
};

export const joined = (items: Value | undefined, separator: string, call: Call): Value =>
  isA("list", items)
    ? call.context.analysis.produced(items.items.map((item) => textOf(item)).join(separator))
    : call.taint.derived(items);

/** Calls the block or function for each item. A block with several parameters takes an item apart. */
function turns(call: Call, use: (result: Value, item: Value) => Value[]): Value {
  const { runner, self } = call;
  const action = call.callbacks[0] ?? call.args[0] ?? UNKNOWN;
  const unpacks = isA("closure", action) && action.node.params.length > 1 && runner.global("<unpacks>") === true;
  const over = unpacks && !isA("list", self) ? (entries(call) ?? self) : self;
  const kept = runner.flow.each(over, (item) => {
    const result =
      typeof action === "string"
        ? runner.call(item, [], action)
        : runner.call(action, unpacks && isA("list", item) ? item.items : [item]);
    return listOf(use(result, item));
  });
  return listOf(kept.flatMap((each) => (isA("list", each) ? each.items : [])));
}

export const mapping: Handler = (call) => turns(call, (result) => [result]);
export const keeping =
  (wanted: boolean): Handler =>
  (call) =>
    turns(call, (result, item) => (truthOf(result) === !wanted ? [] : [item]));

export const keys: Handler = ({ self }) => (isA("dictionary", self) ? listOf([...self.entries.keys()]) : UNKNOWN);

export const entries = ({ self, taint }: Call): Value =>
  listOf(
    isA("dictionary", self)
      ? [...self.entries].map((entry) => listOf(entry))
      : [listOf([UNKNOWN, taint.derived(self)])],
  );

const splitting: Handler = (call) => {
  const [text, separator] = [textOf(call.self), knownText(call.args[0])];
  // What stands before `=` on a line of settings is a name, and no secret.
  if (separator === "=" && !isKnown(text)) return listOf([call.taint.opaque(text), call.taint.derived(text)]);
  const isPlain =
    typeof call.self === "string" && (isKnown(text) || /[ -~]/.test(text)) && (separator || call.args.length === 0);
  const pieces = isPlain ? (separator ? text.split(separator) : text.match(/\S+/g)) : undefined;
  return pieces && pieces.length <= MOST_PIECES ? listOf([...pieces]) : call.taint.derived(text);
};

export const pushing: Handler = ({ self, args }) => {
  if (isA("list", self)) for (const arg of args) self.items.push(arg);
};

const hasAffix =
  (method: "startsWith" | "endsWith"): Handler =>
  (call) => {
    const [text, affixes] = [knownText(call.self), call.words()];
    return text === undefined || !affixes.every(isKnown) ? UNKNOWN : affixes.some((affix) => text[method](affix));
  };

const onKnownText =
  (change: (text: string, call: Call) => string | undefined): Handler =>
  (call) =>
    (typeof call.self === "string" && call.callbacks.length === 0 ? change(call.self, call) : undefined) ??
    call.taint.derived(call.self, listOf([...call.args]));

/** Whether a call's first two arguments, a pattern and its replacement, take the values out of settings. */
export const hidesValues = (call: Call): boolean =>
  call.callbacks.length === 0 && replacementHidesValues(call.text(0), call.text(1));

const replacing = (all: boolean): Handler =>
  onKnownText((text, call) => {
    const [old, replacement] = [knownText(call.args[0]), call.args[1]];
    if (!isKnown(text) && isA("thing", call.args[0]) && hidesValues(call)) return call.taint.opaque(text);
    if (!old || !isKnown(text) || typeof replacement !== "string") return;
    return text[all ? "replaceAll" : "replace"](old, () => call.context.analysis.produced(replacement));
  });

const setting: Handler = (call) => {
  const [of, key, wrapped] = call.args;
  const value = (isA("list", wrapped) ? wrapped.items[0] : undefined) ?? UNKNOWN;
  if (isA("dictionary", of)) {
    const name = knownText(textOf(key)) ?? UNKNOWN;
    const replaces = name !== UNKNOWN && call.runner.flow.isCertain;
    of.entries.set(name, replaces ? value : either([of.entries.get(name) ?? value, value]));
  } else if (isA("list", of)) of.items.push(value);
  else if (isA("thing", of) && of.name === "Environment") call.process.setVariable(textOf(key), textOf(value));
};

export const merging: Handler = (call) => {
  const { self, args, named } = call;
  if (isA("list", self)) return pushing(call.with(flattened(args)));
  const added = args.flatMap((arg): [string, Value][] =>
    isA("dictionary", arg) ? [...arg.entries] : [[UNKNOWN, call.taint.derived(arg)]],
  );
  for (const [key, value] of [...added, ...named]) {
    call.context.analysis.step();
    setting(call.with([self, key, listOf([value])]));
  }
  return isA("dictionary", self) ? self : call.taint.derived(self, call.taint.opaque(listOf([...args])));
};

const writingTo =
  (ending: string): Handler =>
  (call) => {
    if (call.args.length > 0) write(call.self, call.args.map((arg) => textOf(arg)).join("") + ending);
    return call.self;
  };

export const COMMON_CALLS: Table = {
  ...PATH_METHODS,
  "<import>": (call) => (knownText(call.args[0]) === undefined ? UNKNOWN : call.runner.global(call.text(0))),
  "<use>": (call) => void (call.runner.opened.size < 16 && call.runner.opened.add(call.text(0))),
  "<set>": setting,
  "<fact>": fact,
  "<changed>": showing,
  "<pattern>": (call) => thing("Pattern", call.text(1).includes("x") ? UNKNOWN : call.text(0)),
  "<slice>": ({ args }) => thing("Slice", args.map((bound) => (typeof bound === "number" ? bound : "")).join(":")),
  "Environment.get Environment.fetch Environment.pop": variable,
  "Environment.copy Environment.to_h Environment.to_hash Environment.toObject": itself,
  ".read .readline .readlines .text .json .recv .gets .encode .toString .to_s .to_a .freeze .dup .copy .sort .uniq .reverse":
    (call) => (isA("thing", call.self) ? textOf(call.self) : call.self),
  ".decode": (call) => (/64|hex|rot/.test(call.text(0)) ? call.taint.decoded(call.self) : textOf(call.self)),
  ".makefile .setEncoding .close .flush .catch": itself,
  ".write .writelines .send .sendall .end .print .syswrite .communicate .writerow .writerows": writingTo(""),
  ".puts .say": writingTo("\n"),
  ".pipe .pipeTo": (call) => {
    write(call.args[0], textOf(call.self));
    return call.args[0];
  },
  ".then .tap .yield_self": (call) => call.runner.call(call.callbacks[0] ?? call.args[0] ?? UNKNOWN, [call.self]),
  ".forEach .each .each_line .each_with_index .each_pair .map .collect": mapping,
  ".flatMap .flat_map": (call) => listOf(flattened([mapping(call) ?? UNKNOWN])),
  ".filter .select": keeping(true),
  ".reject": keeping(false),
  ".keys .each_key": keys,
  ".items .entries": entries,
  ".values": ({ self, taint }) => (isA("dictionary", self) ? listOf([...self.entries.values()]) : taint.derived(self)),
  ".get .fetch": (call) =>
    isA("dictionary", call.self)
      ? (entryOf(call.process, call.self, call.text(0)) ?? call.args[1])
      : call.taint.derived(call.self),
  ".append .push .add": (call) =>
    isA("dictionary", call.self)
      ? setting(call.with([call.self, call.text(0), listOf(call.args.slice(1))]))
      : pushing(call),
  ".insert .unshift .splice": (call) => pushing(call.with(call.args.filter((arg) => typeof arg !== "number"))),
  ".update .merge!": merging,
  ".remove .discard": ({ self, args: [item = UNKNOWN], runner }) => {
    // A removal that may not happen leaves the item in.
    if (!isA("list", self) || knownText(item) === undefined || !runner.flow.isCertain) return;
    if (self.items.includes(item)) self.items.splice(self.items.indexOf(item), 1);
  },
  ".extend": (call) => pushing(call.with(flattened(call.args))),
  ".concat": (call) =>
    isA("list", call.self)
      ? listOf(flattened([call.self, ...call.args]).slice(0, MOST_PIECES * 100))
      : textOf(call.self) + call.words().join(""),
  ".slice .substring .substr": ({ self, args: [from, to], taint, process }) =>
    isA("list", self) && typeof from === "number"
      ? listOf(self.items.slice(from, typeof to === "number" ? to : undefined))
      : isOneValue(process, self) && isHint(from, to)
        ? taint.opaque(self)
        : taint.derived(self),
  ".first": ({ self, taint }) => (isA("list", self) ? self.items[0] : taint.derived(self)),
  ".join": (call) =>
    isA("list", call.self) || call.args.length === 0
      ? joined(call.self, call.text(0).replace(UNKNOWN, ""), call)
      : isA("list", call.args[0])
        ? joined(call.args[0], textOf(call.self), call)
        : call.taint.derived(call.self, call.args[0]),
  ".split .partition": splitting,
  ".strip .trim .rstrip .chomp .trimEnd": onKnownText((text, call) =>
    call.args.length === 0 ? text.trim() : undefined,
  ),
  ".lower .toLowerCase .downcase": onKnownText((text) => text.toLowerCase()),
  ".replace .replaceAll .gsub": replacing(true),
  ".sub": replacing(false),
  ".format": onKnownText((text, call) => {
    let next = 0;
    return text.replace(FIELD, (_, key: string) =>
      call.context.analysis.produced(
        textOf(call.named.get(key) ?? call.args[key === "" ? next++ : Number(key)] ?? UNKNOWN),
      ),
    );
  }),
  ".startswith .startsWith .start_with?": hasAffix("startsWith"),
  ".endswith .endsWith .end_with?": hasAffix("endsWith"),
  ".includes .include? .has": (call) => contains(call.self, call.args[0]),
  ".match?": (call) => matchesPattern(call.args[0], call.self),
  ".match": (call) => matchesPattern(call.args[0], call.self) && call.taint.derived(call.self),
  "Pattern.test": (call) => matchesPattern(call.self, call.args[0]),
  "Pattern.match Pattern.search Pattern.exec Pattern.findall Pattern.finditer": (call) =>
    matchesPattern(call.self, call.args[0]) && call.taint.derived(call.args[0]),
  "Pattern.sub": showing,
  ".count .index .indexOf .find_index .empty? .nil? .key? .has_key? .hasOwnProperty .exists .exist? .stat .fileno .isdigit .wait":
    fact,
};

export const COMMON_PROPERTIES: Table = {
  ...PATH_PROPERTIES,
  "Environment.*": variable,
  ".length .size .status .status_code .statusCode .ok .code .returncode": fact,
  ".stdout .stdin .buffer": itself,
};

export const newDictionary: Handler = (call) =>
  call.args[0] !== undefined && call.named.size === 0
    ? call.args[0]
    : dictionaryOf([...call.args.map((arg) => [UNKNOWN, arg] as const), ...call.named]);
