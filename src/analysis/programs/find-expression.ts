// The expression that `find` takes, as a test that can be tried on the files that are really there.
import { globMatcher } from "../../common/glob-pattern.ts";
import { isKnown } from "../../common/unknown.ts";
import type { EntryKind } from "../../model/workspace.ts";

export interface Found {
  /** The path as find would print it. */
  readonly shown: string;
  readonly name: string;
  readonly kind: EntryKind;
  isEmpty(): boolean;
  pruned?: boolean;
}

export interface Action {
  readonly does: "print" | "delete" | "exec";
  /** What `-exec` runs, or the format of `-printf`. */
  readonly command: readonly string[];
  readonly matches: Found[];
}

/** Undefined is a test that cannot be decided, such as a file's age. What follows it is taken to be reached. */
type Test = (file: Found) => boolean | undefined;

export interface Expression {
  readonly test: Test;
  readonly actions: readonly Action[];
  readonly minDepth: number;
  readonly maxDepth: number;
  /** The patterns of the `-name` tests that pick files. */
  readonly names: readonly string[];
  /** Whether the tests may leave some files out. */
  readonly selective: boolean;
  readonly outputFiles: readonly string[];
}

const TYPES: Readonly<Record<string, EntryKind>> = { f: "file", d: "folder", l: "link" };
const TAKES_VALUE =
  /^-(?:[acmB](?:time|min|newer)|newer\w*|size|perm|user|group|[ug]id|inum|links|samefile|i?lname|fstype|xtype|used|regextype|flags|context)$/;
const ALWAYS_TRUE = /^-(?:depth|d|xdev|mount|follow|noleaf|daystart|true|quit|(?:no)?ignore_readdir_race|regextype)$/;

function chain(tests: readonly Test[], stopsAt: boolean): Test {
  return (file) => {
    let result: boolean | undefined = !stopsAt;
    for (const test of tests) {
      const outcome = test(file);
      if (outcome === stopsAt) return stopsAt;
      if (outcome === undefined) result = undefined;
    }
    return result;
  };
}

export function parseExpression(words: readonly string[]): Expression {
  const actions: Action[] = [];
  const names: string[] = [];
  const outputFiles: string[] = [];
  const depth = { minDepth: 0, maxDepth: Number.POSITIVE_INFINITY };
  let selective = false;
  let negations = 0;
  let at = 0;

  const act = (does: Action["does"], command: readonly string[] = []): Test => {
    const action: Action = { does, command, matches: [] };
    actions.push(action);
    return (file) => (action.matches.push(file) > 0 && does === "exec" ? undefined : true);
  };
  const either = (): Test => {
    const options = [all()];
    while (/^(?:-o|-or|,)$/.test(words[at] ?? "") && ++at) options.push(all());
    return chain(options, true);
  };
  const all = (): Test => {
    const tests: Test[] = [];
    while (at < words.length && !/^(?:-o|-or|,|\))$/.test(words[at] ?? "")) tests.push(one());
    const test = chain(tests, false);
    // A prune behind an undecided test must not hide what lies below.
    return (file) => {
      const outcome = test(file);
      if (outcome === undefined && tests.includes(prune)) file.pruned = false;
      return outcome;
    };
  };
  const prune: Test = (file) => {
    file.pruned = true;
    return true;
  };
  const one = (): Test => {
    const word = words[at++] ?? "";
    if (word === "!" || word === "-not") {
      negations++;
      const inner = one();
      negations--;
      return (file) => {
        const outcome = inner(file);
        return outcome === undefined ? undefined : !outcome;
      };
    }
    if (word === "(") {
      const inner = either();
      at++;
      return inner;
    }
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const end = words.findIndex(
        (each, index) => index >= at && (each === ";" || (each === "+" && words[index - 1] === "{}")),
      );
      const command = words.slice(at, end < 0 ? undefined : end);
      at += command.length + 1;
      return act("exec", command);
    }
    if (word === "-delete") return act("delete");
    if (word === "-printf") return act("print", [words[at++] ?? ""]);
    if (/^-(?:print0?|ls)$/.test(word)) return act("print");
    if (/^-f(?:print[0f]?|ls)$/.test(word)) outputFiles.push(words[at++] ?? "");
    else if (word === "-maxdepth" || word === "-mindepth")
      depth[word === "-maxdepth" ? "maxDepth" : "minDepth"] = Number(words[at++]);
    else if (word === "-prune") return prune;
    else if (word === "-type") {
      const kinds = (words[at++] ?? "").split(",").map((letter) => TYPES[letter] ?? "other");
      selective ||= kinds.includes("file") === (negations % 2 === 1);
      return (file) => kinds.includes(file.kind);
    } else if (word !== "-a" && word !== "-and") return otherTest(word);
    return () => true;
  };
  const otherTest = (word: string): Test => {
    const [, ignoreCase, subject] = /^-(i?)(name|path|wholename|regex)$/.exec(word) ?? [];
    const value = subject || TAKES_VALUE.test(word) ? (words[at++] ?? "") : "";
    if (ALWAYS_TRUE.test(word)) return () => true;
    selective ||= !subject || value !== "*";
    if (word === "-empty") return (file) => file.isEmpty();
    if (subject === "name" && negations % 2 === 0 && words[at] !== "-prune") names.push(value);
    if (!subject || subject === "regex" || !isKnown(value)) return () => undefined;
    const matches = globMatcher(value, ignoreCase === "i");
    return (file) => matches(subject === "name" ? file.name : file.shown);
  };

  const whole = either();
  const test = actions.length > 0 ? whole : chain([whole, act("print")], false);
  return { test, actions, names, selective, outputFiles, ...depth };
}
