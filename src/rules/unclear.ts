import type { GapEffect } from "../model/effect.ts";
import { defineRule, type Rule } from "./rule.ts";

function unclear(gap: GapEffect["gap"], summary: string, instead: string, stops: readonly string[] = []): Rule {
  return defineRule({
    id: `unclear.${gap}`,
    verdict: "ask",
    risk: "medium",
    summary,
    on: ["gap"],
    stops,
    passes: [],
    judge: (effect) =>
      effect.gap === gap
        ? { reason: `This could not be checked, because ${effect.cause}.`, instead, uncertain: true }
        : undefined,
  });
}

export const UNCLEAR: readonly Rule[] = [
  unclear("input", "A call whose input cannot be read.", "Check the call by hand."),
  unclear("syntax", "A command with a syntax error.", "Fix the syntax and try again.", ["echo 'unfinished"]),
  unclear("limit", "A command past a limit of size, nesting or expansion.", "Split it into smaller commands.", [
    "touch {1..999}{1..999}",
  ]),
  unclear("deadline", "A check that ran out of time.", "Narrow the command, or check it by hand."),
  unclear("error", "An error inside the guard.", "Check the call by hand, and report the error."),
];
