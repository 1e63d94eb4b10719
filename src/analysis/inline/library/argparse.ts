// Python's argparse, through which a script learns the paths that it acts on.
import { UNKNOWN } from "../../../common/unknown.ts";
import { type Arguments, parseArguments } from "../../programs/arguments.ts";
import { isA, listOf, textOf, type Value } from "../values.ts";
import type { Call, Handler } from "./call.ts";

/** The `add_argument` calls of each parser. */
const declarations = new WeakMap<object, Call[]>();

const declaredBy = ({ self }: Call): Call[] | undefined =>
  isA("dictionary", self) ? declarations.get(self) : undefined;
const actionOf = (declaration: Call): string => textOf(declaration.option("action") ?? "store");
const takesOne = (declaration: Call): boolean => actionOf(declaration) === "store";

export const newParser: Handler = () => {
  const parser: Value = { is: "dictionary", entries: new Map() };
  declarations.set(parser, []);
  return parser;
};

export const declaring: Handler = (call) => void declaredBy(call)?.push(call);

function givenFor(declaration: Call, parsed: Arguments): Value {
  const [name = ""] = declaration.words();
  const count = textOf(declaration.option("nargs") ?? "?");
  const type = declaration.option("type");
  const typed = (word: Value): Value => (type === undefined ? word : declaration.runner.call(type, [word]));
  const fallback = declaration.option("default");
  if (!name.startsWith("-") && count !== "?") return listOf(parsed.operands.splice(0).map(typed));
  if (actionOf(declaration) === "store_true") return parsed.has(name);
  if (!takesOne(declaration) || count !== "?") return UNKNOWN;
  const given = (name.startsWith("-") ? parsed.value(name) : parsed.operands.shift()) ?? fallback;
  return typeof given === "string" ? typed(given) : (given ?? UNKNOWN);
}

export const parsing: Handler = (call) => {
  const declared = declaredBy(call);
  if (declared === undefined || call.args.length > 0) return;
  const options = declared
    .filter((each) => each.text(0).startsWith("-"))
    .map((each) => each.words().join("|") + (takesOne(each) ? "=" : ""));
  const words = call.process.args.items.map((item) => textOf(item));
  const parsed = parseArguments(words, { options: options.join(" "), abbreviations: true });
  const entries = declared.map((each): [string, Value] => {
    const name = each.words().find((word) => word.startsWith("--")) ?? each.text(0);
    return [textOf(each.option("dest") ?? name.replace(/^-+/, "").replaceAll("-", "_")), givenFor(each, parsed)];
  });
  return { is: "dictionary", entries: new Map(entries) };
};
