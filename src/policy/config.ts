// The effective configuration, as every part of the product reads it.
import type { AnchorOptions } from "../audit/options.ts";
import type { Level } from "../model/decision.ts";
import type { Compliance, ErrorPolicy, OllamaAction, PolicyFile, Problem } from "./file.ts";

export type LayerKind = "managed" | "user" | "project" | "environment" | "application";

/** One source of policy. Each layer judges a call by itself, and the strictest answer stands. */
export interface Layer {
  readonly kind: LayerKind;
  /** The file's path, or the variable's name. */
  readonly source: string;
  /** The folder that relative path patterns start from. Without one, they start from the project's root. */
  readonly base?: string;
  readonly mayLoosen: boolean;
  readonly policy: PolicyFile;
}

export interface AuditConfig {
  readonly enabled: boolean;
  readonly path: string;
  /** With `closed`, a call that cannot be logged is denied. */
  readonly failMode: "open" | "closed";
  readonly retentionDays: number;
  readonly signingKey?: string;
  readonly anchor?: AnchorOptions;
}

export interface Config {
  readonly layers: readonly Layer[];
  /** Which answers are only logged: none, those that ask (all that a trusted project may soften), or all. */
  readonly monitor: "none" | "asks" | "all";
  readonly level: Level;
  readonly compliance: Compliance;
  readonly guard: { readonly errorPolicy: ErrorPolicy; readonly unattended: boolean };
  readonly secrets: { readonly trustedHosts: readonly string[] };
  /** The lists and rate limits stay in their layers, each of which judges by itself. */
  readonly egress: { readonly ollamaAllow: readonly OllamaAction[] };
  readonly audit: AuditConfig;
  readonly undo: { readonly enabled: boolean; readonly snapshotBytes: number; readonly storeBytes: number };
  readonly sanitize: { readonly strict: boolean };
  readonly structuredOutput: { readonly mode: "strict" | "lenient" };
  /** Mistakes in files. While there is one, no call passes unasked. */
  readonly problems: readonly Problem[];
  /** Settings that were left out, such as a project's attempt to loosen. */
  readonly warnings: readonly Problem[];
}
