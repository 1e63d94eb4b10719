// Which calls a person has asked to see.
import { isWithin } from "../common/paths.ts";
import type { Verdict } from "../model/decision.ts";
import { matchesWildcard } from "../policy/patterns.ts";
import { judged, type LoggedCall, reasonOf, rulesOf, subjectOf } from "./call.ts";

/** Every condition that is given must hold. Letter case matters only in `projects`. */
export interface Filter {
  readonly verdicts?: readonly Verdict[];
  /** An id, a family such as `loss`, or a pattern with `*`. */
  readonly rule?: string;
  /** The start of a session's id. */
  readonly session?: string;
  readonly tool?: string;
  /** The spellings of one folder. */
  readonly projects?: readonly string[];
  readonly since?: number;
  readonly text?: string;
}

const UNITS: Readonly<Record<string, number>> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };
const AGE = /^(\d+(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d.*))?$/;

/** An age such as `2h`, `today`, or a date. A date with no zone is local. Undefined for anything else. */
export function parseSince(typed: string, now: number = Date.now()): number | undefined {
  const text = typed.trim().toLowerCase();
  const [, amount, unit = ""] = AGE.exec(text) ?? [];
  if (amount) return now - Number(amount) * (UNITS[unit.charAt(0)] ?? 0);
  const daysBack = ["today", "yesterday"].indexOf(text);
  if (daysBack >= 0) return new Date(now).setHours(-24 * daysBack, 0, 0, 0);
  const [, day, time = "00:00"] = DATE.exec(text) ?? [];
  const parsed = Date.parse(`${day}T${time.toUpperCase()}`);
  // The parser would take 30 February for a day in March.
  return day && !Number.isNaN(parsed) && new Date(day).toISOString().startsWith(day) ? parsed : undefined;
}

export function matcherFor(filter: Filter): (call: LoggedCall) => boolean {
  const { verdicts, projects, since } = filter;
  const [rule, session, tool, text] = [filter.rule, filter.session, filter.tool, filter.text].map((each) =>
    each?.toLowerCase(),
  );
  const holdsText = (call: LoggedCall, sought: string): boolean =>
    [call.row.target, call.row.action === "tool" ? subjectOf(call) : "", reasonOf(call)].some((each) =>
      each.toLowerCase().includes(sought),
    );
  const namesRule = (id: string, sought: string): boolean => matchesWildcard(sought, id) || id.startsWith(`${sought}.`);
  return (call) =>
    (since === undefined || call.time >= since) &&
    (!verdicts || verdicts.includes(call.verdict) || verdicts.includes(judged(call))) &&
    (!session || call.row.session.toLowerCase().startsWith(session)) &&
    (!tool || matchesWildcard(tool, call.tool.toLowerCase())) &&
    (!rule || rulesOf(call).some((id) => namesRule(id.toLowerCase(), rule))) &&
    (!projects || projects.some((folder) => isWithin(call.cwd.replaceAll("\\", "/"), folder))) &&
    (!text || holdsText(call, text));
}
