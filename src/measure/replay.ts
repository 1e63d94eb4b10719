// What a config would have stopped in past Claude Code sessions.
import { displayText } from "../common/display.ts";
import type { Decision, Finding } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Config } from "../policy/config.ts";
import { configFor } from "../policy/load-config.ts";
import { describeProblem } from "../policy/source.ts";
import { type Offer, Player } from "./player.ts";
import { SharedFacts } from "./shared-facts.ts";
import { eventsOfSession, hookCall, type Reading, type TranscriptEvent } from "./transcripts.ts";

export interface Example {
  readonly verdict: Finding["verdict"];
  readonly tool: string;
  readonly target: string;
  readonly reason: string;
  readonly time: string;
  readonly cwd: string;
  /** The transcript's file and line. */
  readonly source: string;
}

export interface RuleStops {
  readonly rule: string;
  ask: number;
  deny: number;
  readonly examples: Example[];
}

export interface ReplayOptions {
  readonly env: Workspace["env"];
  /** Where a call was made, if its transcript does not say. */
  readonly cwd: string;
  /** In place of the config that applies in each call's folder. */
  readonly policy?: Config;
  /** The most to keep for each rule. */
  readonly examples: number;
  readonly onCall?: (calls: number) => void;
}

export interface ReplayReport {
  readonly sessions: number;
  readonly sessionsWithStops: number;
  readonly calls: number;
  readonly totals: Readonly<Record<Decision["decision"], number>>;
  /** The rule that stopped most comes first. */
  readonly rules: readonly RuleStops[];
  /** Calls that stand in more than one place, as in a fork's history. Each was counted once. */
  readonly duplicates: number;
  /** Projects that are no longer on this disk. */
  readonly missingProjects: number;
  readonly configProblems: readonly string[];
}

type CallEvent = Extract<TranscriptEvent, { kind: "call" }>;

const WITHHELD = "(withheld: it holds a secret)";
/** A call that was interrupted never reports back. */
const MOST_WAITING = 256;

function targetOf({ operations: [operation], args }: ToolCall): string {
  if (operation?.kind === "shell") return operation.command;
  if (operation?.kind === "fetch") return operation.url;
  // An unknown tool's values could be anything, a password included.
  return (operation && "path" in operation && operation.path) || `(${Object.keys(args).join(", ")})`;
}

class Replay {
  private readonly options: ReplayOptions;
  private readonly facts: SharedFacts;
  private readonly configs = new Map<string, Config>();
  private readonly counted = new Set<string>();
  private readonly rules = new Map<string, RuleStops>();
  private readonly missing = new Set<string>();
  private readonly totals = { allow: 0, ask: 0, deny: 0 };
  private readonly counts = { sessions: 0, sessionsWithStops: 0, calls: 0, duplicates: 0 };

  constructor(options: ReplayOptions) {
    this.options = options;
    this.facts = new SharedFacts(options.env);
  }

  /** A fork's copied history is played again for what it taught the session, but is not counted again. */
  play(events: Iterable<TranscriptEvent>): void {
    const player = new Player(this.facts);
    const played = new Set<string>();
    const waiting = new Map<string, Offer>();
    const before = { ...this.totals };
    let project: string | undefined;
    let cwd = this.options.cwd;
    for (const event of events) {
      cwd = event.cwd ?? cwd;
      project ??= event.cwd;
      if (event.kind === "prompt") player.prompt(event.text);
      else if (event.kind === "result") {
        if (event.ran) waiting.get(event.id)?.ran(event.result);
        waiting.delete(event.id);
      } else {
        const id = event.id ?? `${event.file}:${event.line}:${played.size}`;
        const isNew = !this.counted.has(id);
        if (!isNew) this.counts.duplicates++;
        if (played.has(id)) continue;
        played.add(id);
        this.counted.add(id);
        const call = hookCall({ ...event, cwd });
        const offer = player.offer(call, project ?? cwd, this.configIn(project ?? cwd, cwd));
        if (waiting.size >= MOST_WAITING) waiting.delete(waiting.keys().next().value ?? "");
        waiting.set(id, offer);
        if (isNew) this.count(offer.decision, call, event, player);
        this.options.onCall?.(this.counts.calls);
      }
    }
    const isStopped = this.totals.ask + this.totals.deny > before.ask + before.deny;
    if (isStopped) this.counts.sessionsWithStops++;
    if (isStopped || this.totals.allow > before.allow) this.counts.sessions++;
  }

  report(): ReplayReport {
    const problems = [...this.configs.values()].flatMap((config) => config.problems.map(describeProblem));
    return {
      ...this.counts,
      totals: this.totals,
      rules: [...this.rules.values()].sort((a, b) => b.ask + b.deny - a.ask - a.deny),
      missingProjects: this.missing.size,
      configProblems: [...new Set(problems)].map((problem) => displayText(problem)),
    };
  }

  private configIn(project: string, cwd: string): Config {
    const key = `${project}\0${cwd}`;
    let config = this.configs.get(key);
    if (config === undefined) {
      const workspace = this.facts.workspace(project);
      if (workspace.kind(workspace.project) === undefined) this.missing.add(project);
      config = this.options.policy ?? configFor(workspace, { cwd, project });
      this.configs.set(key, config);
    }
    return config;
  }

  private count(decision: Decision, call: ToolCall, { time, file, line }: CallEvent, player: Player): void {
    // Someone in monitor mode wants to know what enforcing would do.
    const verdict = decision.wouldBe ?? decision.decision;
    this.counts.calls++;
    this.totals[verdict]++;
    if (verdict === "allow") return;
    const rule = decision.rule ?? "";
    const stops = this.rules.get(rule) ?? { rule, ask: 0, deny: 0, examples: [] };
    this.rules.set(rule, stops);
    stops[verdict]++;
    if (stops.examples.length >= this.options.examples) return;
    // A reason may quote an argument in part, where the secret could no longer be recognised.
    const isSecret = player.holdsSecret(call);
    const target = isSecret ? WITHHELD : displayText(targetOf(call));
    if (stops.examples.some((example) => example.target === target)) return;
    stops.examples.push({
      verdict,
      tool: displayText(call.tool),
      target,
      reason: isSecret ? "The call holds a secret that the session had seen." : (decision.findings[0]?.reason ?? ""),
      time: displayText(time),
      cwd: displayText(call.cwd),
      source: `${displayText(file, 4_096)}:${line}`,
    });
  }
}

export function replaySessions(
  sessions: readonly (readonly string[])[],
  reading: Reading,
  options: ReplayOptions,
): ReplayReport {
  const replay = new Replay(options);
  for (const files of sessions) replay.play(eventsOfSession(files, reading));
  return replay.report();
}
