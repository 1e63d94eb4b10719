// Cmdlets that filter, reshape and show what flows down a pipeline.

import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import { SHARED_PROCESSES } from "../../programs/system/processes.ts";
import { callBlock } from "../commands.ts";
import { evaluate, runForEach, runStatements } from "../evaluate.ts";
import { callMethod, propertyOf } from "../members.ts";
import { operate } from "../operators.ts";
import { Call, type CmdletTable, cmdlet } from "../parameters.ts";
import { spellings } from "../paths.ts";
import type { Session } from "../session.ts";
import type { Block } from "../syntax/tree.ts";
import {
  gather,
  instance,
  isA,
  item,
  lazyTexts,
  listOf,
  type Single,
  table,
  textOf,
  truthOf,
  type Value,
} from "../values.ts";
import { contentOf } from "./listing.ts";
import { FILTERS } from "./targets.ts";

const COMPARISONS =
  "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin ceq cne clike cmatch is isnot".split(
    " ",
  );

/** The shell may have variables that the hook does not, so a filter on names is also tried on these. */
const LIKELY_SECRETS = [
  "API_TOKEN",
  "API_KEY",
  "GITHUB_TOKEN",
  "OPENAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "AWS_SECRET_ACCESS_KEY",
  "DB_PASSWORD",
];

/** Keeps what may pass a test. */
function keep(session: Session, values: readonly Single[], test: (value: Single) => boolean | undefined): Single[] {
  const { context } = session;
  return gather(values, (value) => {
    context.analysis.step();
    if (isA(value, "instance") && value.type === "process") {
      // A test that cannot be settled, such as one on a command line, picks out particular processes.
      const names = value.data === "*" ? SHARED_PROCESSES : [value.data];
      return names.map((name) => instance("process", name)).filter((each) => test(each) === true);
    }
    if (isA(value, "instance") && value.type === "environment") {
      const names = [...new Set([...Object.keys(context.workspace.env), ...LIKELY_SECRETS])];
      const entries = names.map((name) => table({ name, key: name, value: session.environment.get(name) }));
      return [...entries.filter((entry) => test(entry) !== false), UNKNOWN];
    }
    const passes = test(value);
    if (passes === false) return;
    if (!isA(value, "item") || isKnown(value.path))
      return passes === undefined && isKnown(textOf(value)) ? [value, lazyTexts(context, () => [])] : value;
    const find = (): string[] =>
      spellings(context, value.path).flatMap((path) => {
        context.analysis.step();
        if (path.endsWith("/*")) return [path.slice(0, -1) + UNKNOWN];
        return test(item(path)) === false ? [] : [path];
      });
    return item(lazyTexts(context, find));
  });
}

/** The lines of unknown text that a simple test such as `$_ -match 'x'` lets through. */
function filterLines(session: Session, value: Single, block: Block): Value {
  const [test] = block.body;
  const isSimple =
    test?.is === "operation" && test.rest.length === 1 && test.first.is === "variable" && test.first.name === "_";
  const [[operator, pattern] = []] = isSimple ? test.rest : [];
  if (operator === undefined || !/like|match/.test(operator) || !pattern || typeof value !== "string" || isKnown(value))
    return value;
  if (!session.context.placeholders.originsOf(value).some(({ kind }) => kind === "file")) return value;
  const { context } = session;
  const wanted = evaluate(session, pattern);
  const origins = context.placeholders.originsOf(textOf(operate(context, operator, value, wanted)));
  const passes = (line: string): boolean => truthOf(operate(context, operator, line, wanted)) !== false;
  return lazyTexts(context, () => spellings(context, value).filter(passes), origins);
}

export function filterValues(session: Session, values: readonly Single[], block: Block): Value {
  const kept = keep(session, values, (value) =>
    session.scoped(() => {
      session.set("_", value);
      const truth = truthOf(callBlock(session, block, [], undefined, true));
      return session.looping ? undefined : truth;
    }),
  );
  return gather(kept, (value) => filterLines(session, value, block));
}

function whereObject(call: Call): Value {
  const { session, context, input = [] } = call;
  const subject = call.value("property");
  if (isA(subject, "block")) return filterValues(session, input, subject);
  const comparison = COMPARISONS.find((name) => call.has(name));
  return keep(session, input, (value) => {
    const property = propertyOf(session, value, textOf(subject).toLowerCase());
    const result = comparison ? operate(context, `-${comparison}`, property, call.value("value") ?? null) : property;
    return truthOf(call.has("not") ? operate(context, "-eq", false, result) : result);
  });
}

function forEachObject(call: Call): Value {
  const { session } = call;
  const input = call.input ?? listOf(call.value("inputobject"));
  const given = call.subjects("process");
  const [first, ...args] = given;
  if (typeof first === "string") {
    const name = first.toLowerCase();
    return args.length > 0 || name === "delete" || name === "kill"
      ? callMethod(session, input, name, args)
      : propertyOf(session, input, name);
  }
  const blocks = (values: Value | undefined): Block[] => listOf(values).filter((each) => isA(each, "block"));
  const once = (name: string): Single[] =>
    gather(blocks(call.value(name)), (block) => runStatements(session, block.body));
  return [
    ...once("begin"),
    ...gather(blocks(given), (block) => runForEach(session, "_", input, block)),
    ...once("end"),
  ];
}

function selectObject(call: Call): Value {
  const { session, context, input = [] } = call;
  const expanded = call.text("expandproperty");
  const narrows = ["first", "last", "skip", "skiplast", "index"].some((name) => call.value(name) !== undefined);
  const values = narrows
    ? gather(input, (each) =>
        isA(each, "instance") && each.type !== "process" ? each : keep(session, [each], () => undefined),
      )
    : input;
  if (expanded !== undefined) return propertyOf(session, values, expanded.toLowerCase());
  const names = call.texts("property");
  if (names.length === 0 || names.some((name) => /\W/.test(name))) return values;
  return values.map((value) => {
    if (isA(value, "item") || (isA(value, "instance") && value.type === "process")) return value;
    const entries = names.map((name) => [name.toLowerCase(), propertyOf(session, value, name.toLowerCase())] as const);
    context.analysis.step();
    return { is: "table", entries: new Map(entries) };
  });
}

function selectString(call: Call): Value {
  const { context, session, input = [] } = call;
  const namesFiles = call.value("path") !== undefined || call.value("literalpath") !== undefined;
  const lines = textOf([...input.filter((each) => !isA(each, "item")), ...listOf(call.value("inputobject"))], "\n");
  const text = namesFiles
    ? contentOf(call)
    : lines +
      contentOf(
        new Call(
          session,
          [],
          [],
          input.filter((each) => isA(each, "item")),
        ),
      );
  if (call.has("quiet")) return UNKNOWN;
  const patterns = call
    .texts("pattern")
    .map((pattern) => (call.has("simplematch") ? pattern.replace(/[^\w\s]/g, "\\$&") : pattern));
  return context.placeholders.filtered(text, {
    pattern: patterns.join("|"),
    ignoreCase: !call.has("casesensitive"),
    inverted: call.has("notmatch"),
  });
}

const shown = (call: Call): string => call.context.analysis.produced(textOf(call.subjects("inputobject"), "\n"));

export const PIPELINE_CMDLETS: CmdletTable = {
  "where-object where ?": cmdlet(`property|filterscript# value# not ${COMPARISONS.join(" ")}`, whereObject),
  "foreach-object foreach %": cmdlet(
    "process|parallel|membername# begin= end= inputobject= throttlelimit=",
    forEachObject,
  ),
  "select-object select format-table ft format-list fl format-wide fw": cmdlet(
    "property# expandproperty= excludeproperty= first= last= skip= skiplast= index=",
    selectObject,
  ),
  "select-string sls": cmdlet(
    `pattern# path# literalpath|lp= inputobject= simplematch casesensitive quiet notmatch context= ${FILTERS}`,
    selectString,
  ),
  "sort-object sort get-unique gu": cmdlet("", ({ input }) => input),
  "write-output write echo": cmdlet("inputobject# noenumerate", (call) => call.subjects("inputobject")),
  "out-string": cmdlet("inputobject= width=", shown),
  "write-host write-information write-warning write-error out-host oh out-default": cmdlet(
    "inputobject|object|message# foregroundcolor= backgroundcolor= separator=",
    (call) => call.context.print(shown(call)),
  ),
  "out-null write-verbose write-debug write-progress start-sleep sleep set-strictmode set-clipboard scb": cmdlet(
    "",
    () => null,
  ),
  "measure-object measure get-member gm read-host": cmdlet("", () => UNKNOWN),
  "convertto-json convertfrom-json convertto-csv convertfrom-csv convertto-xml convertto-html convertfrom-stringdata convertto-securestring group-object group join-string compare-object compare diff":
    cmdlet("inputobject# depth=", (call) => {
      const text = textOf([...call.subjects("inputobject"), ...(call.input ?? [])], "\n");
      // Literal text is kept, since a request's body is judged by it. A file's content no longer stands for its lines.
      return isKnown(text) ? text + UNKNOWN : call.context.placeholders.derived(text);
    }),
};
