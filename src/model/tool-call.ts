import type { AlterEffect } from "./effect.ts";

export type ShellLanguage = "bash" | "powershell" | "cmd";

/** What a tool is known to do, in words that every harness shares. Paths may be relative to the call's `cwd`. */
export type Operation =
  | {
      readonly kind: "shell";
      readonly language: ShellLanguage;
      readonly command: string;
      readonly cwd?: string;
      /** Variables that the tool sets for the command. */
      readonly env?: Readonly<Record<string, string>>;
      /** The other machine that it runs on. */
      readonly host?: string;
    }
  | { readonly kind: "write"; readonly path: string; readonly content?: string }
  /** `content` is the text that the edit puts in. */
  | { readonly kind: "edit"; readonly path: string; readonly content?: string }
  | { readonly kind: "delete"; readonly path: string; readonly recursive?: boolean }
  | { readonly kind: "move"; readonly path: string; readonly to: string }
  | { readonly kind: "read"; readonly path: string }
  /** A file's content goes to the host or service `to`. */
  | { readonly kind: "upload"; readonly path: string; readonly to: string }
  | {
      readonly kind: "search";
      readonly pattern: string;
      readonly path?: string;
      readonly glob?: string;
      readonly ignoreCase?: boolean;
      /** False when the tool gives only file names or counts. */
      readonly showsLines: boolean;
    }
  | { readonly kind: "fetch"; readonly url: string }
  /** It damages or changes something other than a file. */
  | AlterEffect
  /** The agent arranges for a prompt to be sent to itself later. */
  | { readonly kind: "schedule"; readonly prompt: string }
  /** The adapter could not read the tool's arguments. */
  | { readonly kind: "unreadable"; readonly cause: string };

/** What a tool brings into a session (`untrusted`, `confidential`), or that it reaches outside (`external`). */
export type Label = "untrusted" | "confidential" | "external";
export type ToolClass = "read" | "write" | "destructive";

/** One call that an agent wants to make. */
export interface ToolCall {
  /** The tool's name, as the harness or application spells it. */
  readonly tool: string;
  readonly args: Readonly<Record<string, unknown>>;
  /** Empty for a tool whose workings the adapter does not know. */
  readonly operations: readonly Operation[];
  readonly cwd: string;
  /** Who makes the call. Rules take it to be `agent` when absent. */
  readonly actor?: string;
  /** The MCP server or service that the tool belongs to. */
  readonly server?: string;
  readonly context?: Readonly<Record<string, unknown>>;
  /** What the user declared that the task is for. */
  readonly intent?: string;
  /** Another agent handed this work on, as to a subagent. */
  readonly delegated?: boolean;
  readonly class?: ToolClass;
  /** The labels of a harness's own tool, beyond what its operations show. */
  readonly labels?: readonly Label[];
  /** The arguments of a harness's own tool that say where its data goes. */
  readonly destinationArgs?: readonly string[];
  /** It is an MCP tool, whose workings and labels are guessed from its name unless a policy gives them. */
  readonly mcp?: boolean;
}
