// What a plain sed script makes of a text. It is worked out only when a verdict depends on an edited file.
import { isKnown } from "../../common/unknown.ts";
import { toRegExpSource } from "./search.ts";

/** One `d`, `s`, `a` or `i` command, with a line, a range of lines or a pattern before it. */
const COMMAND =
  /[\s;]*(?:(\d+|\$)(?:,(\d+|\$))?|\/((?:[^/\\\n]|\\.)+)\/)?\s*(?:d|s([/|#,@:])((?:(?!\4)[^\\\n]|\\.)+)\4((?:(?!\4)[^\\\n]|\\.)*)\4([gI]*)|([ai])(?:\\\n?)? *([^\n]+))[ \t]*(?:[;\n]\s*|$)/gy;
const LONGEST_SCRIPT = 2_000;
const LONGEST_TEXT = 200_000;

function filled(template: string, groups: readonly unknown[]): string {
  return template.replace(/&|\\(.)/g, (_, escaped?: string) => {
    if (escaped !== undefined && !/\d/.test(escaped)) return { n: "\n", t: "\t" }[escaped] ?? escaped;
    return String(groups[Number(escaped ?? 0)] ?? "");
  });
}

/** Undefined for a script that does anything but delete lines, add them and substitute. */
export function applySed(script: string, text: string, dialect: "basic" | "extended"): string | undefined {
  if (script.length > LONGEST_SCRIPT || text.length > LONGEST_TEXT || !isKnown(script + text)) return;
  const commands = [...script.matchAll(COMMAND)];
  if (commands.map(([whole]) => whole).join("") !== script) return;
  let lines: (string | undefined)[] = text.replace(/\n$/, "").split("\n");
  const numberOf = (address: string): number => (address === "$" ? lines.length : Number(address));
  try {
    for (const [, first, last, address, , sought, template = "", flags = "", adds, added] of commands) {
      const picks = new RegExp(toRegExpSource(address ?? "", dialect));
      const pattern = new RegExp(toRegExpSource(sought ?? "", dialect), flags.toLowerCase());
      let room = LONGEST_TEXT;
      const replacement = (...groups: unknown[]): string => {
        const result = added?.replaceAll("\\n", "\n") ?? filled(template, groups);
        room -= result.length;
        if (room < 0) throw new RangeError("it grows too long");
        return result;
      };
      lines = lines.map((line, at) => {
        const isInRange = first === undefined || (at + 1 >= numberOf(first) && at + 1 <= numberOf(last ?? first));
        if (line === undefined || !isInRange || !picks.test(line)) return line;
        if (adds) return adds === "a" ? `${line}\n${replacement()}` : `${replacement()}\n${line}`;
        return sought === undefined ? undefined : line.replace(pattern, replacement);
      });
    }
  } catch {
    // JavaScript cannot read the pattern, or the result is too long to be worth following.
    return;
  }
  return lines.flatMap((line) => (line === undefined ? [] : `${line}\n`)).join("");
}
