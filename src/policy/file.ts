// What a config or policy file holds once it is checked. The keys are spelled as users write them.
import type { Level, Risk } from "../model/decision.ts";
import type { Label, ToolClass } from "../model/tool-call.ts";

export type Compliance = "general" | "healthcare" | "biotech";
export type ErrorPolicy = "ask" | "closed" | "open" | "observe";
export type PresetName = "strict" | "monitor";
export type PathAccess = "read" | "write" | "delete";
export type Scalar = string | number | boolean;

/** What an argument means, so that it gets the analysis that a harness's own tools get. */
export type ArgumentRole = "shell" | "argv" | "powershell" | "cmd" | "read" | "write" | "edit" | "delete" | "fetch";

/** Conditions on the circumstances of a call, which rules and flows share. */
export interface Circumstances {
  readonly intent?: readonly string[];
  readonly delegated?: boolean;
  readonly class?: readonly ToolClass[];
}

export interface Rule extends Circumstances {
  readonly name: string;
  readonly actor?: string;
  readonly server?: string;
  readonly tool?: string;
  readonly context?: Readonly<Record<string, Scalar>>;
  readonly outcome: "allow" | "ask" | "deny" | "redact";
  readonly risk: Risk;
  readonly reason?: string;
  /** For `redact`: fields to hide, besides those that hold a credential. */
  readonly fields?: readonly string[];
}

export interface ArgumentRule {
  readonly role?: ArgumentRole;
  readonly deny_glob?: readonly string[];
  readonly deny_regex?: readonly string[];
  readonly allow_domains?: readonly string[];
  readonly sensitive_glob?: readonly string[];
  /** True when the whole value is a destination, `links` when the URLs in its text are, and `phrases` when each part is. */
  readonly destination?: boolean | "links" | "phrases";
  readonly trusted_from?: readonly string[];
  readonly trusted_values?: readonly string[];
  readonly except_fields?: readonly string[];
}

export interface ToolPolicy {
  readonly labels?: readonly Label[];
  readonly class?: ToolClass;
  readonly deny?: boolean;
  readonly trusted_fields?: readonly string[];
  readonly args?: Readonly<Record<string, ArgumentRule>>;
}

export interface Flow {
  readonly name: string;
  readonly when: Circumstances & {
    readonly session_has?: readonly Label[];
    readonly tool_has?: readonly Label[];
    readonly tool?: string;
  };
  readonly then: "ask" | "deny";
  readonly reason?: string;
}

export interface CommandRule {
  readonly name?: string;
  readonly match: readonly string[];
  readonly outcome: "ask" | "deny";
  readonly risk?: Risk;
  readonly reason?: string;
  readonly instead?: string;
}

export interface PathRule extends CommandRule {
  readonly access?: readonly PathAccess[];
}

export interface Exception {
  readonly rule?: readonly string[];
  readonly path?: readonly string[];
  readonly host?: readonly string[];
  readonly package?: readonly string[];
  readonly reason?: string;
}

export interface RateLimit {
  readonly host: string;
  readonly requests: number;
  readonly per: "second" | "minute" | "hour" | "day";
}

export type OllamaAction = "pull" | "push" | "create" | "copy" | "delete";

export interface Egress {
  readonly allow?: readonly string[];
  readonly deny?: readonly string[];
  readonly unlisted?: "allow" | "ask" | "deny";
  readonly unknown?: "ask" | "deny";
  readonly rate_limits?: readonly RateLimit[];
  readonly ollama_allow?: readonly OllamaAction[];
}

export interface PolicyFile {
  readonly version?: 2;
  readonly name?: string;
  readonly extends?: string;
  readonly mode?: "enforce" | "monitor";
  readonly level?: Level;
  readonly compliance?: Compliance;
  readonly lock?: boolean;
  readonly default?: "allow" | "ask" | "deny";
  readonly rules?: readonly Rule[];
  readonly unlabelled_tools?: "allow" | "ask" | "deny";
  readonly tools?: Readonly<Record<string, ToolPolicy>>;
  readonly flows?: readonly Flow[];
  readonly limits?: { readonly max_tool_calls?: number; readonly max_identical_calls?: number };
  readonly commands?: readonly CommandRule[];
  readonly paths?: readonly PathRule[];
  readonly exceptions?: readonly Exception[];
  readonly guard?: { readonly error_policy?: ErrorPolicy; readonly unattended?: boolean };
  readonly secrets?: { readonly trusted_hosts?: readonly string[] };
  readonly egress?: Egress;
  readonly audit?: {
    readonly enabled?: boolean;
    readonly path?: string;
    readonly fail_mode?: "open" | "closed";
    readonly retention_days?: number;
    readonly signing_key?: string;
    readonly anchor_path?: string;
    readonly anchor_command?: readonly string[];
    readonly anchor_every_rows?: number;
    readonly anchor_every_minutes?: number;
  };
  readonly undo?: { readonly enabled?: boolean; readonly max_snapshot_mb?: number; readonly max_total_mb?: number };
  readonly sanitize?: { readonly strict?: boolean };
  readonly structured_output?: { readonly mode?: "strict" | "lenient" };
  readonly mcp?: { readonly allowed_servers?: readonly string[] };
}

/** A mistake in a file or a variable. */
export interface Problem {
  /** The file or variable. */
  readonly source: string;
  readonly line?: number;
  /** What is wrong, and the likely fix. */
  readonly message: string;
}

export type KeyPath = readonly (string | number)[];
