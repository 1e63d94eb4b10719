import type { Finding, Level, Risk } from "../model/decision.ts";
import type { Effect, EffectOf, Subject } from "../model/effect.ts";
import type { Memory } from "../model/memory.ts";
import type { Workspace } from "../model/workspace.ts";

/** What a rule may know besides the effect. */
export interface Facts {
  readonly workspace: Workspace;
  readonly level: Level;
  readonly memory: Memory;
  /** Files of the guard's that the config has put outside its folder, such as the audit log. */
  readonly guardFiles?: readonly string[];
  /** Hosts that secrets may be sent to. */
  readonly trustedHosts: readonly string[];
}

export interface Objection extends Pick<Finding, "instead" | "paths" | "host" | "package"> {
  /** As a function, it is given the names of `paths`, from this and every other objection with the same wording. */
  readonly reason: string | ((files: string) => string);
  /** It rests on something that could not be worked out, which is no reason to stop a committed script. */
  readonly uncertain?: boolean;
}

export interface Rule<Kind extends Effect["kind"] = Effect["kind"]> {
  readonly id: string;
  readonly verdict: Finding["verdict"];
  /** Defaults to `critical` for a deny and `high` for an ask. */
  readonly risk?: Risk;
  readonly level?: "strict";
  /** What it stops, in one sentence. */
  readonly summary: string;
  readonly on: readonly Kind[];
  /** Commands that it stops, and that are let through, in the example project of docs/rules.md. The tests run them. */
  readonly stops: readonly string[];
  readonly passes: readonly string[];
  judge(effect: EffectOf<Kind>, facts: Facts): Objection | undefined;
}

export function defineRule<Kind extends Effect["kind"]>(rule: Rule<Kind>): Rule {
  return rule as unknown as Rule;
}

/** A rule against any change to one subject. The program that makes the change has already put it into words. */
export function subjectRule(subject: Subject, rule: Omit<Rule, "on" | "judge">, otherwise: string): Rule {
  return defineRule({
    ...rule,
    on: ["alter"],
    judge: (effect) =>
      effect.subject === subject
        ? {
            reason: effect.host ? `On ${effect.host}: ${effect.consequence}` : effect.consequence,
            instead: effect.instead ?? otherwise,
            host: effect.host,
          }
        : undefined,
  });
}
