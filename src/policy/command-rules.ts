// A user's `commands` rules, matched on each program that a call would start, however it is wrapped.
import { baseName } from "../common/paths.ts";
import { isKnown } from "../common/unknown.ts";
import type { Finding } from "../model/decision.ts";
import type { Effect, RunEffect } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Layer } from "./config.ts";
import { objection } from "./finding.ts";
import { matchesWildcard } from "./patterns.ts";

type Fits = (word: string, arg: string) => boolean;

const WORD = /"([^"]*)"|'([^']*)'|\S+/g;
const isOption = (word: string): boolean => word.length > 1 && word.startsWith("-");
const mayFit: Fits = (word, arg) => !isKnown(arg) || matchesWildcard(word, arg);

function hasOption(option: string, args: readonly string[]): boolean {
  const given = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const spellings = given.flatMap((arg, index) =>
    isOption(arg) ? [arg, arg.split("=")[0] ?? "", `${arg}=${given[index + 1] ?? ""}`] : [],
  );
  if (spellings.some((spelling) => matchesWildcard(option, spelling))) return true;
  const letters = given.filter((arg) => /^-[A-Za-z\d]+$/.test(arg)).join("");
  return /^-[A-Za-z]{1,3}$/.test(option) && [...option].every((letter) => letters.includes(letter));
}

/** The first word must be the subcommand, so `git push` is not `git stash push`. The others follow in order. */
function hasOperands(words: readonly string[], args: readonly string[], fits: Fits): boolean {
  let next = 0;
  for (const [index, arg] of args.entries()) {
    const word = words[next];
    if (word === undefined) break;
    if (isOption(arg)) continue;
    const previous = args[index - 1] ?? "";
    const mayBeOptionValue = isOption(previous) && !previous.includes("=");
    if ((mayBeOptionValue ? matchesWildcard : fits)(word, arg)) next++;
    else if (next === 0 && !mayBeOptionValue) return false;
  }
  return next === words.length;
}

function matches(pattern: string, runs: readonly RunEffect[], fits: Fits): boolean {
  const [name = "", ...words] = [...pattern.matchAll(WORD)].map(([bare, double, single]) => double ?? single ?? bare);
  const wanted = baseName(name)
    .toLowerCase()
    .replace(/\.exe$/, "");
  const operands = words.filter((word) => !isOption(word));
  const parts = (args: readonly string[]): string[] =>
    args.flatMap((arg) =>
      isOption(arg) && arg.includes("=") ? [arg.slice(0, arg.indexOf("=")), arg.slice(arg.indexOf("=") + 1)] : arg,
    );
  return runs.some(
    ({ program, args }) =>
      matchesWildcard(wanted, program.toLowerCase()) &&
      words.filter(isOption).every((option) => hasOption(option, args)) &&
      (hasOperands(operands, args, fits) || hasOperands(operands, parts(args), fits)),
  );
}

/** A quick test of a pattern's program. Most rules are about others, and a hook can feel the cost of taking each apart. */
function mayConcern(pattern: string, runs: readonly RunEffect[]): boolean {
  const [first = ""] = pattern.toLowerCase().split(" ");
  const isPlain = first !== "" && !["*", "?", '"', "'"].some((mark) => first.includes(mark)) && first === first.trim();
  return !isPlain || runs.some(({ program }) => first.includes(program.toLowerCase()));
}

export function commandFindings({ policy }: Layer, effects: readonly Effect[], workspace: Workspace): Finding[] {
  if (!policy.commands?.length) return [];
  const runs = effects.filter((effect) => effect.kind === "run");
  const hasUnknown = runs.some(({ args }) => !args.every(isKnown));
  return policy.commands.flatMap((rule) => {
    const find = (fits: Fits): string | undefined =>
      rule.match.find((pattern) => {
        workspace.checkDeadline();
        return mayConcern(pattern, runs) && matches(pattern, runs, fits);
      });
    const certain = find(matchesWildcard);
    const pattern = certain ?? (hasUnknown ? find(mayFit) : undefined);
    if (pattern === undefined) return [];
    const reason = `${certain ? "Runs" : "Has an argument that cannot be worked out, so it may run"} "${pattern}", which the policy restricts. ${rule.reason ?? ""}`;
    return [objection(rule.name ?? "commands", certain ? rule.outcome : "ask", reason.trim(), rule)];
  });
}
