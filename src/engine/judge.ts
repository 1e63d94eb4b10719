// The one decision function. Hooks, the SDK and every integration get their answer here.
import { analyse } from "../analysis/index.ts";
import { displayText } from "../common/display.ts";
import { egressFindings } from "../egress/lists.ts";
import type { Decision, Finding, Judgement, Level } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import { classOf, selectRule } from "../policy/call-rules.ts";
import { commandFindings } from "../policy/command-rules.ts";
import type { Config, Layer } from "../policy/config.ts";
import { isExcepted } from "../policy/exceptions.ts";
import type { Rule } from "../policy/file.ts";
import { objection } from "../policy/finding.ts";
import { defaultConfig } from "../policy/layering.ts";
import { pathFindings } from "../policy/path-rules.ts";
import { toolFindings } from "../policy/tool-rules.ts";
import { redactFields } from "../policy/values.ts";
import { applyRules } from "../rules/index.ts";
import { sharesOf } from "../session/destinations.ts";
import { canaryFindings, flowFindings, limitFindings } from "../session/findings.ts";
import { type Fingerprint, fingerprinter, holdsAny } from "../session/fingerprints.ts";
import { labelsOfEffects } from "../session/memo.ts";
import { contactKey, memoryOf, recollect, withHistory } from "../session/recall.ts";
import { NEW_SESSION, type SessionState } from "../session/state.ts";
import { combine } from "./combine.ts";
import { applyErrorPolicy, configFindings, failureFinding, isUnclear } from "./error-policy.ts";
import { labelsOfTool, operationsOf } from "./labels.ts";

export interface JudgeOptions {
  readonly workspace: Workspace;
  readonly config?: Config;
  readonly session?: SessionState;
  /** The one that `session`'s fingerprints were made with. */
  readonly fingerprint?: Fingerprint;
  /** The marker in this session's system prompt. */
  readonly canary?: string;
  /** In place of the config's. */
  readonly level?: Level;
  /** Hosts that secrets may be sent to, in place of the config's. */
  readonly trustedHosts?: readonly string[];
  /** The caller will run the call with `decision.args`. Otherwise a rule that redacts asks instead. */
  readonly canRewrite?: boolean;
  /** Objections from outside the pipeline, such as a detector's. */
  readonly raised?: readonly Finding[];
  /** Questions about this very call that a person has said yes to. */
  readonly approved?: readonly Finding[];
}

const UNKEYED = fingerprinter(() => "");

/** Pure and synchronous: it reads the workspace and changes nothing. It never throws. */
export function judge(call: ToolCall, options: JudgeOptions): Judgement {
  return new Hearing(call, options).judgement();
}

class Hearing {
  private readonly call: ToolCall;
  private readonly options: JudgeOptions;
  private readonly config: Config;
  private readonly objections: Finding[] = [];
  private readonly unclear: Finding[];

  constructor(call: ToolCall, options: JudgeOptions) {
    this.call = call;
    this.options = options;
    this.config = options.config ?? defaultConfig();
    this.unclear = configFindings(this.config);
  }

  judgement(): Judgement {
    const { config } = this;
    const { workspace, level = config.level, trustedHosts = config.secrets.trustedHosts } = this.options;
    const asked = { ...this.call, operations: this.attempt(() => operationsOf(this.call, config)) };
    const { session = NEW_SESSION, fingerprint = UNKEYED } = this.options;
    const recollection = recollect(asked, session, config, fingerprint);
    const withContacts = config.layers.some(({ policy }) => policy.egress);
    const effects = this.attempt(() =>
      withHistory(asked.operations.length > 0 ? analyse(asked, workspace, withContacts) : [], recollection, workspace),
    );
    const { path, signingKey, anchor } = config.audit;
    const guardFiles = [path, signingKey, anchor?.path].flatMap((file) =>
      file?.includes("/.agent-shield/") === false ? file : [],
    );
    const facts = { workspace, level, trustedHosts, guardFiles, memory: memoryOf(recollection) };
    this.hear(() => applyRules(effects, facts));

    const rules = config.layers.flatMap((layer) => this.attempt(() => this.hearRules(layer, effects)));
    const redactions = rules.filter(({ outcome }) => outcome === "redact");
    const [args] =
      redactions.length > 0
        ? this.attempt(() => [
            redactFields(
              asked.args,
              redactions.flatMap(({ fields }) => fields ?? []),
            ),
          ])
        : [];
    const call = args ? { ...asked, args } : asked;
    const toolLabels = this.attempt(() => labelsOfTool(call, config, workspace));
    const labels = [...new Set([...toolLabels, ...this.attempt(() => labelsOfEffects(effects, workspace))])];
    const shares = this.attempt(() => sharesOf(call, toolLabels, config));
    if (shares.length > 0)
      this.hear(() =>
        applyRules(shares, { ...facts, memory: memoryOf(recollect(call, session, config, fingerprint)) }),
      );
    // Approving a call that could not be redacted would send the very fields that the rule hides.
    if (!args)
      this.hear(() => redactions.map(({ name }) => objection(name, "deny", "The arguments could not be redacted.")));
    for (const layer of config.layers) this.hearLayer(layer, call, effects, labels);
    this.hear(() => canaryFindings(call.args, `The call to ${call.tool}`, this.options.canary));
    this.hear(() => this.options.raised ?? []);

    const decision = this.decide(asked, effects, redactions[0] ?? rules[0]);
    return {
      effects: shares.length > 0 ? [...effects, ...shares] : effects,
      labels,
      decision: args && decision.decision !== "deny" ? { ...decision, args } : decision,
    };
  }

  /** Gives the layer's winning rule if that lets the call through. */
  private hearRules(layer: Layer, effects: readonly Effect[]): Rule[] {
    const { call } = this;
    const { rules, default: fallback = "allow" } = layer.policy;
    const rule = rules && selectRule(rules, call, classOf(call, layer.policy, effects));
    if (rule === undefined) {
      if (fallback !== "allow")
        this.hear(() => [objection("default", fallback, `No rule allows ${call.tool}.`)], layer);
      return [];
    }
    if (rule.outcome === "allow" || (rule.outcome === "redact" && this.options.canRewrite)) return [rule];
    const unworded =
      rule.outcome === "redact"
        ? `The policy redacts the arguments of ${call.tool}, which cannot be done here.`
        : `The policy restricts ${call.tool}.`;
    this.hear(
      () => [objection(rule.name, rule.outcome === "deny" ? "deny" : "ask", rule.reason ?? unworded, rule)],
      layer,
    );
    return [];
  }

  private hearLayer(layer: Layer, call: ToolCall, effects: readonly Effect[], labels: readonly Label[]): void {
    const { workspace, session = NEW_SESSION } = this.options;
    const { policy } = layer;
    this.hear(() => toolFindings(policy, call, workspace), layer);
    this.hear(() => commandFindings(layer, effects, workspace), layer);
    this.hear(() => pathFindings(layer, effects, workspace), layer);
    this.hear(() => flowFindings(policy, call, labels, classOf(call, policy, effects), session), layer);
    this.hear(() => limitFindings(policy, call, session), layer);
    const wasApproved = (host: string): boolean =>
      holdsAny(session.approved, [contactKey(host)], this.options.fingerprint ?? UNKEYED);
    if (policy.egress) this.hear(() => egressFindings(layer, effects, wasApproved), layer);
  }

  /** Takes down the findings that no exception lifts. Only managed config may make exceptions to its own rules. */
  private hear(find: () => readonly Finding[], from?: Layer): void {
    const excepting = from?.kind === "managed" ? [from] : this.config.layers;
    for (const finding of this.attempt(find)) {
      if (from === undefined && isUnclear(finding)) this.unclear.push(finding);
      else if (!this.attempt(() => [isExcepted(finding, excepting, this.options.workspace)])[0])
        this.objections.push(finding);
    }
  }

  /** One step that fails costs only its own findings. */
  private attempt<Item>(step: () => readonly Item[]): readonly Item[] {
    try {
      return step();
    } catch (error) {
      this.unclear.push(failureFinding(error));
      return [];
    }
  }

  private decide(call: ToolCall, effects: readonly Effect[], passedBy: Rule | undefined): Decision {
    const { config, unclear } = this;
    const isApproved = ({ verdict, rule, reason }: Finding): boolean =>
      verdict === "ask" && (this.options.approved ?? []).some((each) => each.rule === rule && each.reason === reason);
    const decision = combine(
      [...this.objections, ...applyErrorPolicy(unclear, call, effects, config)].filter(
        (finding) => !isApproved(finding),
      ),
    );
    if (decision.decision !== "allow") {
      const isMonitored =
        config.monitor === "all" ||
        (config.monitor === "asks" && decision.decision === "ask" && config.problems.length === 0);
      return isMonitored ? softened(decision, decision.decision, "monitor") : decision;
    }
    if (unclear.length > 0 && config.guard.errorPolicy === "observe")
      return softened(combine(unclear), "ask", "observe");
    if (passedBy === undefined) return decision;
    return {
      ...decision,
      rule: displayText(passedBy.name),
      risk: passedBy.risk,
      reason: displayText(passedBy.reason ?? ""),
    };
  }
}

function softened(decision: Decision, wouldBe: "ask" | "deny", why: string): Decision {
  return { ...decision, decision: "allow", wouldBe, reason: `${why}: would ${wouldBe}: ${decision.reason}` };
}
