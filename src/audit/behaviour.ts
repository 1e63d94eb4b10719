// What kind of thing a call does, in one word. Rows record it, and the trajectory model reads it back.
import { isLoopback } from "../common/hosts.ts";
import type { Effect, Subject } from "../model/effect.ts";
import type { ToolClass } from "../model/tool-call.ts";

export const BEHAVIOURS = [
  "internal_read",
  "external_read",
  "sensitive_read",
  "internal_write",
  "external_write",
  "destructive_write",
  "unknown",
] as const;

export type Behaviour = (typeof BEHAVIOURS)[number];

export interface Conduct {
  readonly effects: readonly Effect[];
  /** False for a tool whose workings are not known, so that having no effects says nothing. */
  readonly isUnderstood: boolean;
  readonly findings: readonly { readonly rule: string }[];
  readonly labels?: readonly string[];
  readonly class?: ToolClass;
}

/** A call that does several things takes the first of these that fits. */
const PRECEDENCE: readonly Behaviour[] = [
  "external_write",
  "destructive_write",
  "sensitive_read",
  "external_read",
  "internal_write",
  "unknown",
  "internal_read",
];

const BY_SUBJECT: Partial<Record<Subject, Behaviour>> = {
  publication: "external_write",
  "socket-shell": "external_write",
  autorun: "internal_write",
  "system-settings": "internal_write",
};

const BY_GIT_VERB = new Map<string, Behaviour>([
  ["push", "external_write"],
  ["fetch", "external_read"],
  ["pull", "external_read"],
  ["clone", "external_read"],
  ["commit", "internal_write"],
]);

function ofEffect(effect: Effect): Behaviour | undefined {
  switch (effect.kind) {
    case "send":
      if (isLoopback(effect.destination)) return undefined;
      return effect.body !== "" || effect.inBody.length > 0 ? "external_write" : "external_read";
    case "alter":
      return BY_SUBJECT[effect.subject] ?? "destructive_write";
    case "delete":
    case "discard":
      return "destructive_write";
    case "install":
      return effect.declared ? undefined : "external_read";
    case "execute":
    case "gap":
      return "unknown";
    case "run":
      // No rule objects to everyday git, so it has no effect of its own.
      return effect.program === "git" ? BY_GIT_VERB.get(gitVerb(effect.args)) : undefined;
    case "print":
    case "share":
    case "contact":
      return undefined;
    default:
      return effect.path.startsWith("/dev/") ? undefined : "internal_write";
  }
}

function gitVerb(args: readonly string[]): string {
  return args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-C" && args[at - 1] !== "-c") ?? "";
}

/** What the labels and the class say. */
function declared({ effects, labels = [], class: toolClass }: Conduct): Behaviour | undefined {
  if (toolClass === "destructive") return "destructive_write";
  // A request that was seen says for itself whether it carries data.
  const fetches = labels.includes("untrusted") || effects.some(({ kind }) => kind === "send");
  const onlyReads = toolClass === undefined ? fetches : toolClass === "read";
  if (labels.includes("external") && !onlyReads) return "external_write";
  if (toolClass === "write") return "internal_write";
  if (labels.includes("confidential")) return "sensitive_read";
  if (labels.includes("untrusted") || labels.includes("external")) return "external_read";
  return toolClass && "internal_read";
}

export function behaviourOf(conduct: Conduct): Behaviour {
  const seen = new Set(conduct.effects.map(ofEffect)).add(declared(conduct));
  for (const { rule } of conduct.findings) {
    if (rule === "secrets.print") seen.add("sensitive_read");
    if (rule.startsWith("exfiltration.") || rule.startsWith("upload.")) seen.add("external_write");
  }
  return PRECEDENCE.find((each) => seen.has(each)) ?? (conduct.isUnderstood ? "internal_read" : "unknown");
}
