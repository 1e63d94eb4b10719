// What becomes of a call that could not be judged, and how a broken guard can still be repaired.
import { gapFor } from "../common/gaps.ts";
import type { Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import { objection } from "../policy/finding.ts";
import { describeProblem } from "../policy/source.ts";

const BROKEN_CONFIG = "unclear.config";
const BROKEN_GUARD = "unclear.error";

/** Matched as whole text, because the analysis may be the very thing that is broken. */
const REPAIR_COMMAND =
  /^(?:agent-shield (?:doctor|--version|--help)(?: --json)?|agent-shield[ -]plugin (?:enable|status|disable)(?: --yes| --force)?|npm (?:i|install|update|uninstall) (?:-g|--global) agent-shield(?:@latest)?|(?:which|command -v) agent-shield(?:-plugin)?)$/;

export const isUnclear = ({ rule }: Finding): boolean => rule.startsWith("unclear.");

export function failureFinding(error: unknown): Finding {
  const { gap, cause } = gapFor(error);
  return objection(`unclear.${gap}`, "ask", `This could not be checked, because ${cause}.`);
}

export function configFindings({ problems }: Config): Finding[] {
  return problems.map((problem) =>
    objection(BROKEN_CONFIG, "ask", describeProblem(problem), {
      instead: "No call passes unasked until this is fixed.",
    }),
  );
}

/** A harmless repair needs no question. One that changes the guard is asked about, and never denied. */
function repairKind(
  call: ToolCall,
  effects: readonly Effect[],
  { problems }: Config,
): "harmless" | "change" | undefined {
  const [only, ...others] = call.operations;
  if (only === undefined || others.length > 0) return;
  if (only.kind === "shell") {
    if (!REPAIR_COMMAND.test(only.command.trim())) return;
    return /disable|uninstall/.test(only.command) ? "change" : "harmless";
  }
  const isBroken = (path: string): boolean => problems.some(({ source }) => source === path);
  if (effects.some((effect) => effect.kind === "write" && isBroken(effect.path))) return "change";
  const reads =
    only.kind === "read" &&
    effects.some(
      (effect) =>
        effect.kind === "print" && effect.origins.some((origin) => origin.kind === "file" && isBroken(origin.path)),
    );
  return reads ? "harmless" : undefined;
}

export function applyErrorPolicy(
  unclear: readonly Finding[],
  call: ToolCall,
  effects: readonly Effect[],
  config: Config,
): Finding[] {
  const { errorPolicy, unattended } = config.guard;
  return unclear.flatMap((finding): Finding[] => {
    const repair =
      finding.rule === BROKEN_CONFIG || finding.rule === BROKEN_GUARD ? repairKind(call, effects, config) : undefined;
    if (repair) return repair === "change" ? [finding] : [];
    // The broken file may be the one that would have stopped this call, so no policy lets it by.
    if ((errorPolicy === "open" || errorPolicy === "observe") && finding.rule !== BROKEN_CONFIG) return [];
    return [errorPolicy === "closed" || unattended ? { ...finding, verdict: "deny" } : finding];
  });
}
