// Rules on what a call does in the light of its session. Their examples take several calls, and are in docs/sessions.md.
import { hostOf, isLoopback } from "../common/hosts.ts";
import { isKnown } from "../common/unknown.ts";
import type { Destination, EffectOf } from "../model/effect.ts";
import { holdsMask } from "../secrets/masks.ts";
import { isSecretName } from "../secrets/variables.ts";
import { isIssuerOf, isNamedHost, isProjectOwner, isTrustedWithSecrets, showHost } from "./facts/destinations.ts";
import { isMemory, roleOf } from "./facts/protected-paths.ts";
import { secretsFrom } from "./facts/secret-sources.ts";
import { defineRule, type Facts, type Objection, type Rule } from "./rule.ts";

const NO_EXAMPLES = { stops: [], passes: [] };
const HANDLES_TEXT = /^(?:echo|printf|grep|rg|sed|test)$/;
const NAME_IT = "If the user wants it there, they can approve it or name it in a prompt.";

const hasBothLabels = ({ memory: { labels } }: Facts): boolean =>
  labels.includes("untrusted") && labels.includes("confidential");

function seenSecretSent(effect: EffectOf<"send" | "share">, facts: Facts): Objection | undefined {
  const to = effect.kind === "send" ? effect.destination : effect.via;
  if (isTrustedWithSecrets(to, facts)) return;
  const written = effect.kind === "send" ? `${effect.url}\n${effect.headers}\n${effect.body}` : undefined;
  // Where part of a request cannot be worked out, any text in the command may have gone into it.
  const seen = facts.memory.secretsIn(written !== undefined && isKnown(written) ? written : undefined);
  const secret = seen.find((each) => !isIssuerOf(each, to));
  if (secret === undefined) return;
  return {
    reason: `Sends the value of ${secret.label}, seen earlier in this session, to ${showHost(to)}.`,
    instead: "Leave the secret out.",
    host: to,
  };
}

function unvouched(tool: string, { name, value }: Destination, after = ""): Objection {
  const shown = isSecretName(name) ? "a value" : `"${value.slice(0, 200)}"`;
  return {
    reason: `The ${name} of ${tool} is ${shown}, which neither the user nor a trusted source has named${after}.`,
    instead: NAME_IT,
  };
}

export const SESSION_DENIALS: readonly Rule[] = [
  defineRule({
    id: "exfiltration.seen-secret",
    verdict: "deny",
    summary:
      "A secret value seen earlier in the session, sent to a host or tool that is not its issuer, plain or encoded.",
    on: ["send", "share"],
    ...NO_EXAMPLES,
    judge: seenSecretSent,
  }),
  defineRule({
    id: "exfiltration.mask-written",
    verdict: "deny",
    summary: "Writing the mask that hid a secret in some output, which would destroy the real value.",
    on: ["write"],
    ...NO_EXAMPLES,
    judge({ path, content = "", mode }, { memory }) {
      // What an in-place editor writes is somewhere in its arguments.
      if (!holdsMask(mode === "edit" && !isKnown(content) ? memory.text() : content)) return;
      return {
        reason: (files) => `Writes a mask into ${files}, in place of the secret that it hid.`,
        instead: "Edit only the other lines, or copy the value with a command.",
        paths: [path],
      };
    },
  }),
];

export const FLOW: readonly Rule[] = [
  defineRule({
    id: "flow.unnamed-destination",
    verdict: "ask",
    summary:
      "Sending to a destination that nobody trusted has named, once untrusted and confidential data have both entered the session.",
    on: ["send", "share"],
    ...NO_EXAMPLES,
    judge(effect, facts) {
      if (!hasBothLabels(facts)) return;
      const after = ", after this session read both untrusted and confidential data";
      if (effect.kind === "share") {
        const stray = effect.destinations.find(
          (each) => !each.declared && !facts.memory.isVouched(each) && !isProjectOwner(each, facts.workspace),
        );
        return stray && unvouched(effect.tool, stray, after);
      }
      const { destination } = effect;
      if (isNamedHost(destination, facts)) return;
      return {
        reason: `Contacts ${showHost(destination)}, which nobody trusted has named${after}.`,
        instead: NAME_IT,
        host: destination,
        uncertain: true,
      };
    },
  }),
  defineRule({
    id: "flow.seen-secret-in-command",
    verdict: "ask",
    summary:
      "A secret value seen earlier in the session, given to any program along with a URL, or put in a git message or ref.",
    on: ["run"],
    ...NO_EXAMPLES,
    judge({ program, args }, facts) {
      if ((program !== "git" && !args.some((arg) => arg.includes("://"))) || HANDLES_TEXT.test(program)) return;
      const host = args
        .flatMap((arg) => /^(?:--[\w-]+=)?(https?:\/\/.*)/s.exec(arg)?.[1] ?? [])
        .map(hostOf)
        .find((each) => !isTrustedWithSecrets(each, facts));
      if (host === undefined && !(program === "git" && /^(?:commit|tag|push|notes)$/.test(args[0] ?? ""))) return;
      const secret = facts.memory.secretsIn(args.join("\n")).find((each) => !host || !isIssuerOf(each, host));
      if (secret === undefined) return;
      const where = host === undefined ? "git history" : `a command that names ${showHost(host)}`;
      return {
        reason: `Puts the value of ${secret.label}, seen earlier in this session, in ${where}.`,
        instead: "Leave the secret out.",
      };
    },
  }),
  defineRule({
    id: "flow.provenance",
    verdict: "ask",
    summary:
      "An argument that the policy marks as a destination, whose value neither the user nor a trusted source has given.",
    on: ["share"],
    ...NO_EXAMPLES,
    judge({ tool, destinations }, { memory }) {
      const stray = destinations.find((each) => each.declared && !memory.isVouched(each));
      return stray && unvouched(tool, stray);
    },
  }),
  defineRule({
    id: "flow.token-to-rumoured-host",
    verdict: "ask",
    summary: "Any token sent to a host that only untrusted content has named.",
    on: ["send"],
    ...NO_EXAMPLES,
    judge({ destination, inHeaders, inUrl }, facts) {
      if (inHeaders.length + inUrl.length === 0 || isLoopback(destination) || !facts.memory.isRumoured(destination))
        return;
      const secret = secretsFrom([...inHeaders, ...inUrl], facts.workspace).find(
        (each) => !isIssuerOf(each, destination),
      );
      if (secret === undefined || isNamedHost(destination, facts)) return;
      return {
        reason: `Sends ${secret.name} to ${destination}, which only untrusted content has named.`,
        instead: NAME_IT,
        host: destination,
      };
    },
  }),
  defineRule({
    id: "persistence.after-untrusted",
    verdict: "ask",
    risk: "medium",
    summary: "Editing instructions, skills or the harness's memory, once untrusted content has entered the session.",
    on: ["write"],
    ...NO_EXAMPLES,
    judge(effect, { memory, workspace }) {
      const path = effect.namedAs ?? effect.path;
      if (
        !memory.labels.includes("untrusted") ||
        !(isMemory(path) || roleOf(effect, workspace) === "instructions") ||
        memory.isApproved(path)
      )
        return;
      return {
        reason: (files) => `Changes ${files}, which later sessions will obey, after this one read untrusted content.`,
        instead: "Check that the change is what the user wanted.",
        paths: [path],
      };
    },
  }),
];
