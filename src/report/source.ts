// The calls in a log, in either direction, and the damage met on the way.
import type { Behaviour } from "../audit/behaviour.ts";
import { type AuditRow, readRows, readRowsNewestFirst } from "../audit/index.ts";
import { FORMAT_VERSION } from "../audit/row.ts";
import { isBehaviour } from "../measure/trajectory/model.ts";
import { behaviourOfJudged } from "../measure/trajectory/states.ts";
import type { Operation, ToolClass } from "../model/tool-call.ts";
import type { PolicyFile } from "../policy/index.ts";
import { entryOf } from "../policy/patterns.ts";
import { callIn, type LoggedCall } from "./call.ts";

const STATES_REMEMBERED = 20_000;

function operationsOf({ action, target }: AuditRow): Operation[] {
  if (action === "bash" || action === "powershell" || action === "cmd")
    return [{ kind: "shell", language: action, command: target }];
  if (action === "read" || action === "write" || action === "delete") return [{ kind: action, path: target }];
  if (action === "search") return [{ kind: action, pattern: "", showsLines: false }];
  if (action === "alter") return [{ kind: action, subject: "api", consequence: "" }];
  return action === "fetch" ? [{ kind: action, url: target }] : [];
}

export class LogSource {
  readonly path: string;
  /** Where the first line that could not be used was met. */
  firstDamage: string | undefined;
  private readonly damage = new Set<string>();
  private readonly states = new Map<string, Behaviour>();
  private readonly tools: PolicyFile["tools"];

  /** `tools` gives labels and classes to tools, besides those that were logged. */
  constructor(path: string, tools?: PolicyFile["tools"]) {
    this.path = path;
    this.tools = tools;
  }

  get damagedLines(): number {
    return this.damage.size;
  }

  oldestFirst(): Generator<LoggedCall> {
    return this.callsIn(readRows(this.path, (file, offset) => this.skip(`${file}, byte ${offset}`)));
  }

  newestFirst(): Generator<LoggedCall> {
    return this.callsIn(readRowsNewestFirst(this.path, (file, offset) => this.skip(`${file}, byte ${offset}`)));
  }

  /** The state that the row records. Without one, or when a policy knows better, it is worked out from the row. */
  stateOf({ row, tool, cwd, labels, findings }: LoggedCall): Behaviour {
    const declared = entryOf(this.tools, tool);
    if (isBehaviour(row.details.state) && !declared?.labels && !declared?.class) return row.details.state;
    const toolClass = declared?.class ?? (row.details.class as ToolClass | undefined);
    const key = [row.action, row.target, labels, toolClass, findings.map(({ rule }) => rule)].join("\0");
    const state =
      this.states.get(key) ?? behaviourOfJudged(operationsOf(row), cwd || "/", { labels, findings, class: toolClass });
    if (this.states.size >= STATES_REMEMBERED) this.states.clear();
    this.states.set(key, state);
    return state;
  }

  private *callsIn(rows: Iterable<AuditRow>): Generator<LoggedCall> {
    for (const row of rows) {
      const call = callIn(row);
      if (row.v > FORMAT_VERSION) this.skip(`row ${row.seq}, which needs a newer agent-shield`);
      else if (call && Number.isNaN(call.time)) this.skip(`row ${row.seq}, which has no valid time`);
      else if (call) {
        const declared = entryOf(this.tools, call.tool)?.labels;
        yield declared ? { ...call, labels: [...new Set([...call.labels, ...declared])] } : call;
      }
    }
  }

  private skip(place: string): void {
    this.firstDamage ??= place;
    this.damage.add(place);
  }
}
