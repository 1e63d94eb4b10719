// What every harness adapter provides: decode, encode and wiring. Running a hook and installing one are shared.
import type { HookSetting } from "../engine/guard.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";

export type JsonObject = Readonly<Record<string, unknown>>;
export type Environment = HookSetting["env"];

/** What a hook can tell of the process that it runs in. */
export interface HookProcess {
  readonly env: Environment;
  readonly cwd: string;
  /** The path of the hook's own file. */
  readonly script: string;
}

/** What a harness's event asks of the guard. Each kind has one case in `respond`. */
export type HookEvent =
  | { readonly kind: "call"; readonly call: ToolCall; readonly setting: HookSetting }
  /** A call has run. `failed` means that `result` is only its error. */
  | {
      readonly kind: "result";
      readonly call: ToolCall;
      readonly result: unknown;
      readonly failed?: boolean;
      readonly setting: HookSetting;
    }
  | { readonly kind: "prompt"; readonly prompt: string; readonly cwd: string; readonly setting: HookSetting }
  /** `objection` says how the changed settings would switch the guard off, if they would. */
  | { readonly kind: "settings-change"; readonly objection: () => string | undefined }
  | { readonly kind: "other" };

export interface Answer extends Pick<Decision, "decision" | "reason"> {
  /** After a call: what the model should read in place of the result. */
  readonly replacement?: unknown;
  /** After a call: what the model should be told. */
  readonly warning?: string;
}

/** A harness's hook protocol. */
export interface Protocol {
  readonly name: string;
  decode(event: JsonObject, host: HookProcess): HookEvent;
  /** Undefined is silence. `event` is empty when it could not be read. */
  encode(answer: Answer, event: JsonObject): object | undefined;
  /** An event that makes this harness's usual call with a shell command, for warming up and checking an install. */
  shellEvent(command: string, cwd: string): JsonObject;
}

/** Whose settings are meant: a project's when it is given, and otherwise the user's. */
export interface Scope {
  readonly env: Environment;
  readonly project?: string;
}

/** How a harness starts the installed hook. A project's `script` is relative to the project. */
export interface Launch {
  readonly node: string;
  readonly script: string;
  readonly inProject: boolean;
}

/** An item that belongs in the array at `path` in a settings file. */
export interface SettingsEntry {
  readonly path: readonly string[];
  readonly value: JsonObject;
}

/** Where a harness keeps its hooks, and what ours look like there. */
export interface Wiring {
  readonly title: string;
  /** The built executable that is installed, by its name in hooks/. */
  readonly bundle: string;
  /** Where a project keeps its copy of the executable. */
  readonly projectScript: string;
  settingsFile(scope: Scope): string;
  entries(launch: Launch): readonly SettingsEntry[];
  /** The place of each handler of ours, whichever version wrote it. */
  ownHandlers(settings: JsonObject): readonly (readonly (string | number)[])[];
  /** Whether these settings start the hook on every event, as `entries` would. */
  isWired(settings: JsonObject, launch: Launch): boolean;
  /** Why the harness would ignore this whole file. */
  invalidity(settings: JsonObject): string | undefined;
  /** What else, in any settings that apply to this scope, keeps the hook from running. */
  obstacles(scope: Scope): readonly string[];
}

export interface Harness {
  readonly protocol: Protocol;
  readonly wiring: Wiring;
}
