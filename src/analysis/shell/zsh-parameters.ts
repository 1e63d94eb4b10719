// zsh's own forms of `${...}`: flags as in `${(f)text}`, `${=text}`, and one expansion inside another.
import { parse, type Word } from "unbash";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Shell } from "./shell.ts";
import type { Value } from "./variables.ts";

const FORM = /^\$\{(?:\(([^)]*)\))?([=~^+#]*)(.*)\}$/s;
/** A flag that takes a text between two marks, as `s:,:` does. */
const WITH_TEXT = /([sjlrZ_])([^\w\s])(.*?)\2/gs;
/** These change which words come first, or how they are split, and leave their text alone. */
const KEEPS_TEXT = /^[@fszwoOuinaAv0p]*$/;

/** The expansion inside, without any operation that follows it, and whether there was one. */
function innerWord(body: string): { word: Word; isWhole: boolean } | undefined {
  const isNested = /^(?:"|\$[({])/.test(body);
  const { commands, errors } = parse(isNested ? `: ${body}` : `: \${${body}}`);
  const command = commands[0]?.command;
  const [word, ...others] = command?.type === "Command" ? command.args : [];
  if (errors?.length || commands.length > 1 || word?.type !== "Word" || others.length > 0) return;
  return { word, isWhole: word.parts?.length === 1 };
}

export function expandZshParameter(shell: Shell, text: string, expand: (shell: Shell, word: Word) => string): Value {
  const { base } = shell;
  const [, allFlags = "", marks = "", body = ""] = FORM.exec(text) ?? [];
  const inner = allFlags + marks === "" && !/^(?:"|\$[({])/.test(body) ? undefined : innerWord(body);
  if (inner === undefined) {
    if (/\$\(|`/.test(body)) base.gap("syntax", "of a zsh expansion that cannot be read");
    return [UNKNOWN];
  }
  const flags = allFlags.replace(WITH_TEXT, "$1");
  let value = expand(shell, inner.word);
  if (flags.includes("P")) value = /^\w+$/.test(value) ? shell.text(value) : UNKNOWN;
  if (flags.includes("e")) return [shell.context.runCode("bash", `cat <<ZSH_TEXT\n${value}\nZSH_TEXT`)];
  if (/[+#]/.test(marks) || flags.includes("t")) return [UNKNOWN];
  if (!inner.isWhole || !KEEPS_TEXT.test(flags)) return [base.placeholders.derived(value)];
  const given = [...allFlags.matchAll(WITH_TEXT)].find(([, flag]) => flag === "s")?.[3];
  const separator = given ?? (flags.includes("f") ? "\n" : /[z=]/.test(flags + marks) ? " " : undefined);
  return separator === undefined || !isKnown(value) ? [value] : value.split(separator).filter(Boolean);
}

/** zsh counts from 1, so there is nothing at 0. */
export function selectAsZsh(words: Value, index: number): Value {
  return words.slice(Math.max(0, index - 1), index);
}
