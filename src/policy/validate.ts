// Checks parsed data against the schema, and words each mistake with its likely fix.
import * as v from "valibot";
import { checkProvenance } from "./check-provenance.ts";
import type { KeyPath, PolicyFile } from "./file.ts";
import { entryOf } from "./patterns.ts";
import { policySchema } from "./schema.ts";
import { didYouMean } from "./suggest.ts";

export interface Mistake {
  readonly at: KeyPath;
  readonly message: string;
}

export interface Validated {
  /** With mistakes, what is left once the entries that hold them are taken out. */
  readonly file: PolicyFile;
  readonly mistakes: readonly Mistake[];
}

/** The parts of a valibot schema that say what belongs where. */
interface Shape {
  readonly type: string;
  readonly wrapped?: Shape;
  readonly entries?: Readonly<Record<string, Shape>>;
  readonly item?: Shape;
  readonly value?: Shape;
}

const KINDS: Readonly<Record<string, string>> = {
  string: "text in quotes",
  number: "a number with no quotes",
  boolean: "true or false, with no quotes",
  Array: "a list (in TOML, head each entry with [[double brackets]])",
  Object: "a table of keys and values",
};
/** Valibot leaves these out of a table without a word, which would lose the rule. */
const RESERVED = ["__proto__", "constructor", "prototype"];

export function validate(data: unknown): Validated {
  const result = v.safeParse(policySchema(), data);
  const mistakes = [
    ...misshapen(data, policySchema(), []),
    ...(result.issues ?? []).flatMap((issue) => explain(issue, [])),
  ];
  if (result.success && mistakes.length === 0) return { file: result.output, mistakes };
  const rest = v.safeParse(policySchema(), without(data, mistakes));
  return { file: rest.success ? rest.output : {}, mistakes };
}

export function showPath(at: KeyPath): string {
  return (
    at.map((key, index) => (typeof key === "number" ? `[${key}]` : index === 0 ? key : `.${key}`)).join("") ||
    "the policy"
  );
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** What valibot lets by: a list or date in place of a table, a reserved name, and all unknown keys but the first. */
function misshapen(value: unknown, { wrapped, ...own }: Shape, at: KeyPath): Mistake[] {
  const { entries, item, value: each } = wrapped ?? own;
  if (item && Array.isArray(value)) return value.flatMap((entry, index) => misshapen(entry, item, [...at, index]));
  if (!(entries || each) || typeof value !== "object" || value === null) return [];
  if (!isTable(value))
    return [{ at, message: `${showPath(at)} must be ${KINDS.Object} (in TOML, under [single brackets]).` }];
  return Object.entries(value).flatMap(([key, inner]) => {
    const here = [...at, key];
    const shape = each ?? entryOf(entries, key);
    if (shape === undefined)
      return [
        { at: here, message: `Unknown key ${showPath(here)}. ${fixForKey(key, Object.keys(entries ?? {}), at)}` },
      ];
    return RESERVED.includes(key)
      ? [{ at: here, message: `${showPath(here)} is a reserved name. Rename it.` }]
      : misshapen(inner, shape, here);
  });
}

function fixForKey(key: string, known: readonly string[], at: KeyPath): string {
  const top = (policySchema() as Shape).entries ?? {};
  if (at.length > 0 && Object.hasOwn(top, key))
    return "It belongs at the top level (in TOML, above the first [table]).";
  const table = Object.keys(top).find((name) => entryOf(top[name]?.wrapped?.entries, key));
  return didYouMean(key, known) ?? (table ? `It belongs under [${table}].` : `The keys here are ${known.join(", ")}.`);
}

function explain(issue: v.GenericIssue, above: KeyPath): Mistake[] {
  const at = [...above, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  const name = showPath(at);
  if (issue.path?.at(-1)?.origin === "key") {
    const isMissing = issue.expected !== "never" && isTable(issue.path.at(-1)?.input);
    return isMissing ? [{ at, message: `${name} is missing. Add it.` }] : [];
  }
  if (issue.kind === "validation") return [{ at, message: `${name} ${issue.message}.` }];
  const inner = issue.issues ?? [];
  if (inner.some(({ type, path }) => type === "array" || path)) {
    const relevant = inner.filter(({ type, path }) => (Array.isArray(issue.input) ? path : type !== "array"));
    return relevant.flatMap((each) => explain(each, at));
  }
  const choices = (issue.expected ?? "").replace(/^\(|\)$/g, "").split(" | ");
  const words = choices.map((choice) => choice.replaceAll('"', ""));
  const fix = issue.type === "picklist" ? didYouMean(String(issue.input), words) : undefined;
  const wanted = choices.map((choice) => KINDS[choice] ?? choice).join(" or ");
  return [
    {
      at,
      message: `${name} must be ${wanted}, not ${issue.input === null ? "empty" : issue.received}.${fix ? ` ${fix}` : ""}`,
    },
  ];
}

/** Takes out each top-level value, list entry or table entry that holds a mistake. */
function without(data: unknown, mistakes: readonly Mistake[]): Record<string, unknown> {
  if (!isTable(data)) return {};
  const faulty = new Set(mistakes.map(({ at }) => JSON.stringify(at.slice(0, 2))));
  const isSound = (...at: KeyPath): boolean => !faulty.has(JSON.stringify(at));
  const prune = (key: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.filter((_, index) => isSound(key, index));
    return isTable(value) ? Object.fromEntries(Object.entries(value).filter(([name]) => isSound(key, name))) : value;
  };
  return Object.fromEntries(
    Object.entries(data).flatMap(([key, value]) => (isSound(key) ? [[key, prune(key, value)]] : [])),
  );
}

/** Mistakes that the shape alone does not show. `whole` is the file with what it extends. */
export function crossCheck(file: PolicyFile, whole: PolicyFile): Mistake[] {
  const mistakes: Mistake[] = [];
  const report = (at: KeyPath, message: string): void =>
    void mistakes.push({ at, message: `${showPath(at)} ${message}` });
  for (const list of ["rules", "flows"] as const) {
    const own: readonly { readonly name: string }[] = file[list] ?? [];
    const mine = new Set(own);
    const seen = new Set(whole[list]?.filter((entry) => !mine.has(entry)).map(({ name }) => name));
    own.forEach(({ name }, index) => {
      if (seen.has(name)) report([list, index, "name"], `repeats "${name}". Give each a name of its own.`);
      seen.add(name);
    });
  }
  file.rules?.forEach(({ fields, outcome }, index) => {
    if (fields && outcome !== "redact") report(["rules", index, "fields"], 'needs outcome "redact".');
  });
  file.flows?.forEach(({ when }, index) => {
    if (Object.keys(when).length === 0) report(["flows", index, "when"], "needs a condition, such as session_has.");
    if (when.tool === undefined || entryOf(whole.tools, when.tool)) return;
    const fix = didYouMean(when.tool, Object.keys(whole.tools ?? {})) ?? "Declare it there.";
    report(["flows", index, "when", "tool"], `names "${when.tool}", which is not under tools. ${fix}`);
  });
  checkProvenance(file, whole, report);
  file.exceptions?.forEach(({ rule, path, host, package: name }, index) => {
    if (!(rule || path || host || name)) report(["exceptions", index], "needs a rule, path, host or package.");
  });
  if (whole.audit?.anchor_every_rows === 0 && whole.audit.anchor_every_minutes === 0) {
    report(
      ["audit", "anchor_every_rows"],
      "and anchor_every_minutes are both 0, so nothing would be anchored. Raise one.",
    );
  }
  return mistakes;
}
