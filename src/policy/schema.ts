// The one schema of config and policy files. The shipped JSON Schema is generated from it.
import * as v from "valibot";
import { isHostPattern } from "../egress/host-pattern.ts";
import type { PolicyFile } from "./file.ts";
import { isDomain, isRegex } from "./patterns.ts";

/** Other tools' words for the same outcomes. */
const SYNONYMS = { review: "ask", require_approval: "ask", block: "deny", allow_with_redaction: "redact" } as const;
type Synonym = keyof typeof SYNONYMS;

type Schema<Output> = v.GenericSchema<unknown, Output>;

function optional<Output>(schema: Schema<Output>, description: string): v.OptionalSchema<Schema<Output>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

function outcome<const Word extends string>(words: readonly Word[]): Schema<Word> {
  const synonyms = (Object.keys(SYNONYMS) as Synonym[]).filter((word) => words.includes(SYNONYMS[word] as Word));
  return v.pipe(
    v.picklist([...words, ...synonyms]),
    v.transform((word) => (SYNONYMS[word as Synonym] ?? word) as Word),
  );
}

/** A list, where a single item needs no brackets. */
function some<Item extends string>(item: Schema<Item>): Schema<Item[]> {
  return v.pipe(
    v.union([item, v.array(item)]),
    v.transform((value) => (Array.isArray(value) ? value : [value])),
  );
}

function whole(least: number): Schema<number> {
  const message = `must be a whole number, ${least} or more`;
  return v.pipe(v.number(), v.integer(message), v.minValue(least, message));
}

function build(): Schema<PolicyFile> {
  const text = v.pipe(v.string(), v.regex(/\S/, "must not be blank"));
  const texts = some(text);
  const flag = v.boolean();
  const risk = v.picklist(["low", "medium", "high", "critical"]);
  const toolClass = v.picklist(["read", "write", "destructive"]);
  const labels = some(v.picklist(["untrusted", "confidential", "external"]));
  const domains = some(
    v.pipe(
      v.string(),
      v.check(isDomain, 'must be a bare host name, such as "example.com", which covers its subdomains'),
    ),
  );
  const verdict = outcome(["allow", "ask", "deny"]);
  const objection = outcome(["ask", "deny"]);
  const reason = optional(v.string(), "Why, in words for whoever is stopped.");
  const circumstances = {
    intent: optional(texts, "The declared intent is one of these."),
    delegated: optional(flag, "Whether another agent handed the work on."),
    class: optional(some(toolClass), "The call is of one of these classes."),
  };
  const rule = v.strictObject({
    name: text,
    actor: optional(text, "The exact actor."),
    server: optional(text, "The exact server."),
    tool: optional(text, "The tool's name, with * and ? as wildcards."),
    context: optional(
      v.record(v.string(), v.union([v.string(), v.number(), flag])),
      "Values that the call's context must hold.",
    ),
    ...circumstances,
    outcome: outcome(["allow", "ask", "deny", "redact"]),
    risk,
    reason,
    fields: optional(texts, "For the redact outcome: fields to hide at any depth, besides credentials."),
  });
  const argument = v.strictObject({
    role: optional(
      v.picklist(["shell", "argv", "powershell", "cmd", "read", "write", "edit", "delete", "fetch"]),
      "Analyse the value as a command, a path or a URL.",
    ),
    deny_glob: optional(texts, "Deny a path that matches."),
    deny_regex: optional(
      some(v.pipe(v.string(), v.check(isRegex, "must be a JavaScript regular expression"))),
      "Deny a value that holds a match.",
    ),
    allow_domains: optional(domains, "Deny a URL or address outside these domains."),
    sensitive_glob: optional(texts, "A path that matches makes the session confidential."),
    destination: optional(
      v.union([flag, v.literal("links"), v.literal("phrases")]),
      'Ask unless the user or a trusted source gave the value: with "links" each URL in it, with "phrases" each part.',
    ),
    trusted_from: optional(texts, 'Who may vouch for this destination: "user", or tools by name. Defaults to all.'),
    trusted_values: optional(texts, "Destinations that always pass: whole values, sites, or @domain for mail."),
    except_fields: optional(texts, "Fields of the argument's records that are not destinations."),
  });
  const tool = v.strictObject({
    labels: optional(labels, "What the tool brings into a session, and whether it reaches outside."),
    class: optional(toolClass, "What the tool does to what it touches."),
    deny: optional(flag, "The tool never runs."),
    trusted_fields: optional(texts, "Fields of the result whose values may be used as destinations."),
    args: optional(v.record(v.string(), argument), "Rules by the name of a top-level argument."),
  });
  const flow = v.strictObject({
    name: text,
    when: v.strictObject({
      session_has: optional(labels, "The session holds all of these labels."),
      tool_has: optional(labels, "The tool has all of these labels."),
      tool: optional(text, "The name of a declared tool."),
      ...circumstances,
    }),
    // biome-ignore lint/suspicious/noThenProperty: the key is the file format's, and never holds a function
    then: objection,
    reason,
  });
  const matcher = {
    name: optional(text, "The rule's id in decisions and logs."),
    match: texts,
    outcome: objection,
    risk: v.optional(risk),
    reason,
    instead: optional(v.string(), "A safer way, for the agent to take."),
  };
  const access = optional(some(v.picklist(["read", "write", "delete"])), "Defaults to write and delete.");
  const exception = v.strictObject({
    rule: optional(texts, "Rule ids, with * as a wildcard."),
    path: optional(texts, "Globs that must cover every path in the finding."),
    host: optional(domains, "Domains, with their subdomains."),
    package: optional(texts, "Package names, with * as a wildcard."),
    reason,
  });
  const host = v.pipe(
    v.string(),
    v.check(
      isHostPattern,
      'must be a host with no scheme or path, such as "example.com", "localhost:3000" or "10.0.0.0/8"',
    ),
  );
  const rateLimit = v.strictObject({ host, requests: whole(1), per: v.picklist(["second", "minute", "hour", "day"]) });
  return v.strictObject({
    $schema: v.optional(v.string()),
    version: optional(v.literal(2), "The version of this format."),
    name: v.optional(v.string()),
    extends: optional(text, 'The "strict" or "monitor" preset. In an application, also the path of another policy.'),
    mode: optional(v.picklist(["enforce", "monitor"]), "In monitor mode, calls are logged and not stopped."),
    level: optional(v.picklist(["default", "strict"]), "How readily the built-in rules ask."),
    compliance: optional(
      v.picklist(["general", "healthcare", "biotech"]),
      "The last two fail closed and keep logs for a year.",
    ),
    lock: optional(flag, "In managed config: no other file may loosen anything."),
    default: optional(verdict, "The outcome when none of the rules matches."),
    rules: optional(v.array(rule), "Of those that match a call, the most specific one applies."),
    unlabelled_tools: optional(verdict, "The outcome for a tool that is not under tools."),
    tools: optional(v.record(v.string(), tool), "Tools by their exact names."),
    flows: optional(v.array(flow), "What to stop once a session holds certain labels."),
    limits: v.optional(
      v.strictObject({
        max_tool_calls: optional(whole(1), "Calls in one session."),
        max_identical_calls: optional(whole(1), "Calls of one tool in one session."),
      }),
    ),
    commands: optional(v.array(v.strictObject(matcher)), 'Commands to stop, such as "terraform apply".'),
    paths: optional(v.array(v.strictObject({ ...matcher, access })), "Files and folders to protect, as globs."),
    exceptions: optional(
      v.array(exception),
      "Questions not to ask. Every condition given must hold. No deny is lifted.",
    ),
    guard: v.optional(
      v.strictObject({
        error_policy: optional(
          v.picklist(["ask", "closed", "open", "observe"]),
          "What to do with a call that cannot be judged.",
        ),
        unattended: optional(flag, "Nobody is there to ask, so a call that cannot be judged is denied."),
      }),
    ),
    secrets: v.optional(v.strictObject({ trusted_hosts: optional(domains, "Domains that secrets may be sent to.") })),
    egress: v.optional(
      v.strictObject({
        allow: optional(
          some(host),
          "Hosts that may be contacted: domains with their subdomains, addresses and ranges.",
        ),
        deny: optional(some(host), "Hosts that are never contacted, even if allowed."),
        unlisted: optional(verdict, "For a host on neither list. Defaults to deny once there is an allow list."),
        unknown: optional(objection, "For a host that cannot be worked out. Defaults to ask under an allow list."),
        rate_limits: optional(v.array(rateLimit), 'The most requests to a host. With "*", to each host.'),
        ollama_allow: optional(
          some(v.picklist(["pull", "push", "create", "copy", "delete"])),
          "The model management that the proxy's Ollama front lets through.",
        ),
      }),
    ),
    audit: v.optional(
      v.strictObject({
        enabled: v.optional(flag),
        path: optional(text, "The log file."),
        fail_mode: optional(v.picklist(["open", "closed"]), "With closed, a call that cannot be logged is denied."),
        retention_days: optional(whole(1), "How long rotated logs are kept."),
        signing_key: optional(text, "The Ed25519 key that signs checkpoints."),
        anchor_path: optional(text, "A file on another volume that receives the head of the chain."),
        anchor_command: optional(v.array(text), "A program and its arguments, which gets each receipt on stdin."),
        anchor_every_rows: optional(whole(0), "0 turns this trigger off."),
        anchor_every_minutes: optional(whole(0), "0 turns this trigger off."),
      }),
    ),
    undo: v.optional(
      v.strictObject({
        enabled: optional(flag, "Snapshot unsaved work before a call destroys it."),
        max_snapshot_mb: optional(whole(1), "The most that one snapshot holds."),
        max_total_mb: optional(whole(1), "Past this, the oldest snapshots make way."),
      }),
    ),
    sanitize: v.optional(
      v.strictObject({ strict: optional(flag, "Neutralise injection markers, besides flagging them.") }),
    ),
    structured_output: v.optional(v.strictObject({ mode: v.optional(v.picklist(["strict", "lenient"])) })),
    mcp: v.optional(
      v.strictObject({ allowed_servers: optional(texts, "The exact commands that the gateway may start.") }),
    ),
  });
}

let schema: Schema<PolicyFile> | undefined;

export function policySchema(): Schema<PolicyFile> {
  schema ??= build();
  return schema;
}
