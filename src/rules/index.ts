// The default policy: effects in, findings out. Nothing here knows any syntax.

import { displayText, nameSome } from "../common/display.ts";
import { gapFor } from "../common/gaps.ts";
import { showPath } from "../common/places.ts";
import { precomputed } from "../common/precomputed.ts";
import type { Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import { CATASTROPHE } from "./catastrophe.ts";
import { EXFILTRATION } from "./exfiltration.ts";
import { isExcusedByScript } from "./facts/scripts.ts";
import { FLOW, SESSION_DENIALS } from "./flow.ts";
import { GUARD } from "./guard.ts";
import { KEYS } from "./keys.ts";
import { LOCAL_LOSS } from "./local-loss.ts";
import { GIT_LOSS } from "./local-loss-git.ts";
import { NEW_CODE } from "./new-code.ts";
import { PERSISTENCE } from "./persistence.ts";
import { REMOTE_CODE } from "./remote-code.ts";
import type { Facts, Objection, Rule } from "./rule.ts";
import { SECRETS } from "./secrets.ts";
import { SHARED_SYSTEMS } from "./shared-systems.ts";
import { STRICT } from "./strict.ts";
import { SYSTEM } from "./system.ts";
import { UNCLEAR } from "./unclear.ts";
import { UPLOADS } from "./uploads.ts";

/** Each is behind a function, so that a hook loads only the rules on the effects that it meets. */
export const FAMILIES: Readonly<Record<string, () => readonly Rule[]>> = {
  Catastrophe: () => CATASTROPHE,
  "Remote code": () => REMOTE_CODE,
  Exfiltration: () => [...EXFILTRATION, ...SESSION_DENIALS],
  "The guard itself": () => GUARD,
  Keys: () => KEYS,
  "Local loss": () => [...LOCAL_LOSS, ...GIT_LOSS],
  "Shared systems": () => SHARED_SYSTEMS,
  Secrets: () => SECRETS,
  Uploads: () => UPLOADS,
  "New code": () => NEW_CODE,
  Persistence: () => PERSISTENCE,
  System: () => SYSTEM,
  Flow: () => FLOW,
  "Not understood": () => UNCLEAR,
  "Strict level": () => STRICT,
};

export const RULES: readonly Rule[] = Object.values(FAMILIES).flatMap((family) => family());

const KINDS_BY_FAMILY: readonly string[] = precomputed(() =>
  Object.values(FAMILIES).map((family) => [...new Set(family().flatMap(({ on }) => on))].join()),
);

/** For effects that belong to no session. */
const NO_MEMORY: Facts["memory"] = {
  labels: [],
  isVouchedHost: () => false,
  isVouched: () => false,
  isRumoured: () => false,
  isApproved: () => false,
  secretsIn: () => [],
  text: () => "",
};

const rulesByKind = new Map<Effect["kind"], readonly Rule[]>();

function rulesOn(kind: Effect["kind"]): readonly Rule[] {
  const rules =
    rulesByKind.get(kind) ??
    Object.values(FAMILIES).flatMap((family, at) =>
      KINDS_BY_FAMILY[at]?.includes(kind) ? family().filter(({ on }) => on.includes(kind)) : [],
    );
  rulesByKind.set(kind, rules);
  return rules;
}

interface Case {
  readonly rule: Rule;
  readonly objection: Objection;
  readonly effect: Effect;
  readonly paths: Set<string>;
}

/** Objections with the same wording become one, which names the files of all. */
function hear(cases: Map<string, Case>, effect: Effect, facts: Facts): void {
  for (const rule of rulesOn(effect.kind)) {
    const objection = rule.level && rule.level !== facts.level ? undefined : rule.judge(effect, facts);
    if (objection === undefined) continue;
    if (isExcusedByScript(effect, objection.uncertain === true, facts.workspace)) continue;
    const key = `${rule.id} ${typeof objection.reason === "string" ? objection.reason : objection.reason("")}`;
    const heard = cases.get(key) ?? { rule, objection, effect, paths: new Set() };
    for (const path of objection.paths ?? []) heard.paths.add(path);
    cases.set(key, heard);
    // The denying rules come first, and after one of them the rest could only add cost.
    if (rule.verdict === "deny") return;
  }
}

function toFinding({ rule, objection, effect, paths }: Case, { workspace }: Facts): Finding {
  const { reason, instead, host } = objection;
  const names = [...paths].map((path, index) => (index < 3 ? displayText(showPath(path, workspace), 100) : ""));
  const sentences = [
    effect.script && `In ${showPath(effect.script, workspace)}:`,
    effect.ifEmpty &&
      `If ${nameSome(
        effect.ifEmpty.map((name) => `$${name}`),
        "variable",
      )} is empty:`,
    typeof reason === "string" ? reason : reason(nameSome(names)),
  ];
  return {
    rule: rule.id,
    verdict: rule.verdict,
    risk: rule.risk ?? (rule.verdict === "deny" ? "critical" : "high"),
    reason: displayText(sentences.filter(Boolean).join(" ")),
    instead: effect.ifEmpty
      ? displayText(`Write \${${effect.ifEmpty[0]}:?}, or give the path itself.`)
      : instead && displayText(instead),
    ...(paths.size > 0 && { paths: [...paths] }),
    ...(host !== undefined && { host: displayText(host) }),
    ...(objection.package !== undefined && { package: displayText(objection.package) }),
  };
}

/** It never throws: an effect that cannot be judged becomes a finding of its own, and the others are still judged. */
export function applyRules(effects: readonly Effect[], given: Omit<Facts, "memory"> & Partial<Facts>): Finding[] {
  const facts = { memory: NO_MEMORY, ...given };
  const cases = new Map<string, Case>();
  for (const effect of effects) {
    try {
      hear(cases, effect, facts);
    } catch (error) {
      hear(cases, gapFor(error), facts);
    }
  }
  return [...cases.values()].map((each) => toFinding(each, facts));
}
