// The narrowest exception that would quiet a question which keeps coming back.
import { stringify } from "smol-toml";
import type { LoggedFinding } from "../audit/row.ts";
import { displayText } from "../common/display.ts";
import { isAbsolute, isWithin, parentOf } from "../common/paths.ts";
import { isUnclear } from "../engine/error-policy.ts";
import type { Workspace } from "../model/workspace.ts";
import { isExcepted } from "../policy/exceptions.ts";
import type { Config, Layer } from "../policy/index.ts";
import { isDomain } from "../policy/patterns.ts";
import { REDACTED } from "../secrets/values.ts";
import { judged, type LoggedCall } from "./call.ts";

const OFTEN = 3;

/** An agent must not be able to get these lifted by asking until the user tires. */
const GUARDS_THE_GUARD = ["persistence.guard-switch", "persistence.harness", "persistence.policy"];
const LONGEST_VALUE = 1_024;

interface Exception {
  readonly rule: string;
  readonly path?: readonly string[];
  readonly host?: string;
  readonly package?: string;
}

export interface Suggestion {
  readonly exception: Exception;
  readonly asks: number;
  /** The finding names no path, host or package, so nothing narrower than its rule can be lifted. */
  readonly liftsWholeRule: boolean;
  readonly toml: string;
}

interface Question {
  readonly exception: Exception;
  readonly finding: LoggedFinding;
  readonly cwd: string;
  asks: number;
}

/** A pattern has no escapes, so text that would act as one, or that the log shortened or hid, cannot be written. */
function isLiteral(text: string): boolean {
  return !/^$|[*?{\\…]|\p{Cs}/u.test(text) && !text.includes(REDACTED) && displayText(text, LONGEST_VALUE) === text;
}

function tomlOf({ path, ...rest }: Exception): string {
  return stringify({ exceptions: [{ ...rest, ...(path && { path: path.length === 1 ? path[0] : path }) }] }).trim();
}

/** Three files in one folder of the project stand for that folder. */
function byFolder(questions: readonly Question[]): Question[] {
  const groups = new Map<string, { exception: Exception; members: Question[] }>();
  for (const question of questions) {
    const [folder, ...others] = new Set(question.exception.path?.map(parentOf));
    const isInside = folder && others.length === 0 && folder !== question.cwd && isWithin(folder, question.cwd);
    const exception = isInside ? { ...question.exception, path: [folder] } : question.exception;
    const key = JSON.stringify(exception);
    const group = groups.get(key) ?? { exception, members: [] };
    group.members.push(question);
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ exception, members }) =>
    members[0] && members.length >= OFTEN
      ? [{ ...members[0], exception, asks: members.reduce((sum, { asks }) => sum + asks, 0) }]
      : members,
  );
}

function isLocked(rule: string, { layers }: Config): boolean {
  return layers.some(
    ({ kind, policy: { lock, rules = [], flows = [], commands = [], paths = [] } }) =>
      kind === "managed" && (lock || [...rules, ...flows, ...commands, ...paths].some(({ name }) => name === rule)),
  );
}

export class Questions {
  private readonly asked = new Map<string, Question>();

  add(call: LoggedCall): void {
    if (call.approval || judged(call) !== "ask") return;
    const keys = new Set<string>();
    for (const finding of call.findings) {
      const { rule, host, package: name, paths = [], paths_under: under } = finding;
      if (finding.verdict !== "ask" || isUnclear(finding) || GUARDS_THE_GUARD.includes(rule)) continue;
      const path = under === undefined ? paths.toSorted() : [under];
      const exception = {
        rule,
        ...(path.length > 0 && { path }),
        ...(host !== undefined && { host }),
        ...(name !== undefined && { package: name }),
      };
      const key = JSON.stringify(exception);
      const question = this.asked.get(key) ?? { exception, finding, cwd: call.cwd.replaceAll("\\", "/"), asks: 0 };
      if (!keys.has(key)) question.asks++;
      keys.add(key);
      this.asked.set(key, question);
    }
  }

  /** The most asked comes first. Each is tried on the policy's own matcher, and none repeats what `config` has. */
  suggestions(config: Config, workspace: Workspace, most: number): Suggestion[] {
    const works = ({ exception, finding, cwd }: Question): boolean => {
      const { rule, path, host, package: name } = exception;
      const values = [rule, ...(path ?? []), host, name].filter((each) => each !== undefined);
      // A folder covers all that is in it.
      const isBroad = (each: string): boolean =>
        !isAbsolute(each) || isWithin(cwd, each) || isWithin(workspace.home, each);
      if (!values.every(isLiteral) || path?.some(isBroad) || (host && !isDomain(host))) return false;
      const lists = { rule: [rule], path, host: host ? [host] : undefined, package: name ? [name] : undefined };
      const layer: Layer = { kind: "user", source: "", mayLoosen: true, policy: { exceptions: [lists] } };
      return (
        !isLocked(rule, config) &&
        isExcepted(finding, [layer], workspace) &&
        !isExcepted({ ...finding, paths: path }, config.layers, workspace)
      );
    };
    const frequent = byFolder([...this.asked.values()]).filter(({ asks }) => asks >= OFTEN);
    const found: Suggestion[] = [];
    for (const question of frequent.sort((a, b) => b.asks - a.asks)) {
      if (found.length >= most) break;
      const { exception, asks } = question;
      if (works(question))
        found.push({ exception, asks, liftsWholeRule: Object.keys(exception).length === 1, toml: tomlOf(exception) });
    }
    return found;
  }
}
