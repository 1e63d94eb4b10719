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
  /** An event that makes this harness's usual call with a shell command, for the build's lessons and for checking an install. */
  shellEvent(command: string, cwd: string): JsonObject;
}

/** Whose settings are meant: a project's when it is given, and otherwise the user's. */
export interface Scope {
  readonly env: Environment;
  readonly project?: string;
  /** The whole machine's, through the harness's `managed` wiring. */
  readonly managed?: boolean;
  /** The user's are to be wired for resident mode. */
  readonly resident?: boolean;
  /** In place of the root of the file system, for the system's folders. */
  readonly root?: string;
}

/** How a harness starts the installed hook. A project's `script` is relative to the project. */
export interface Launch {
  readonly node: string;
  readonly script: string;
  readonly inProject: boolean;
  /** In resident mode, the name under which the harness keeps the hook running. */
  readonly server?: string;
}

/** `jsonc` allows comments. */
export type Dialect = "json" | "jsonc" | "json5";

/** An item that belongs in the array at `path` in a settings file, or with `set`, the value that belongs at `path`. */
export interface SettingsEntry {
  readonly path: readonly string[];
  readonly value: unknown;
  readonly set?: boolean;
}

/** Code that a harness loads into its own process, where others start a hook. */
export interface Module {
  /** Where the user's copy of the entry file goes. It becomes the launch's `script`. */
  script(scope: Scope): string;
  /** The text of each file to install, by path, in the order to write them. `dist` is the built package's folder. */
  files(dist: string, script: string): ReadonlyMap<string, string>;
  /** Node's arguments for a trial that loads the module, takes the protocol's `shellEvent` on stdin, and prints the answer. */
  trial(script: string): readonly string[];
}

/** How a harness keeps the hook running between calls. */
export interface Resident {
  /** Throws where resident mode would not be safe. */
  launch(usual: Launch, scope: Scope): Launch;
  /** The second file, which names the server. Undefined when it has no part in this launch, and none left over. */
  registration(scope: Scope, launch: Launch): Wiring | undefined;
  /** Node's arguments and stdin for a trial of the server with one shell command. */
  trial(launch: Launch, command: string, cwd: string): { readonly args: readonly string[]; readonly input: string };
}

/** The guard as a harness's own plugin manager has installed it. */
export interface PluginInstall {
  readonly folder: string;
  readonly launch: Launch;
  /** The command that installs it afresh. */
  readonly repair: string;
  readonly obstacles: readonly string[];
}

/** What is installed for a harness, and where it is named. */
interface Installation {
  readonly title: string;
  /** The built executable that is installed, by its name in hooks/, or else a module. */
  readonly bundle: string | Module;
  /** Where a project keeps its copy of the executable. Without it, only the user's settings can be wired. */
  readonly projectScript?: string;
  settingsFile(scope: Scope): string;
  /** What else, in any settings that apply to this scope, keeps the hook from running. The last sentence is the fix. */
  obstacles(scope: Scope): readonly string[];
  /** What is left for the user to do after `enable`, such as trusting the hook. */
  manualStep?(scope: Scope): string | undefined;
  readonly resident?: Resident;
  /** The Node that the settings name, where no record of the install is kept. */
  wiredNode?(scope: Scope): string | undefined;
}

/** A settings file that we share with the user, and what our hooks look like there. */
export interface Wiring extends Installation {
  readonly dialect?: Dialect;
  /** `settings` are the file's values, without the handlers that are ours. */
  entries(launch: Launch, settings?: JsonObject): readonly SettingsEntry[];
  /** The place of each handler or value of ours, whichever version wrote it, in the file's order within each list. */
  ownHandlers(settings: JsonObject): readonly (readonly (string | number)[])[];
  /** Whether these settings start the hook on every event, as `entries` would. */
  isWired(settings: JsonObject, launch: Launch): boolean;
  /** Why the harness would ignore this whole file. */
  invalidity(settings: JsonObject): string | undefined;
}

/** A file that is ours whole, in a folder from which the harness loads every file. */
export interface FileWiring extends Installation {
  wholeFile(launch: Launch, dist: string): string;
}

export interface Harness {
  readonly protocol: Protocol;
  readonly wiring: Wiring | FileWiring;
  /** For every user of the machine, set by an administrator. */
  readonly managed?: Wiring;
  plugin?(scope: Scope): PluginInstall | undefined;
  /** What weakens the hook without stopping it, written as obstacles are. It may run the harness for its version. */
  cautions?(scope: Scope): readonly string[];
  /** It is taken to be present if this program is on PATH, or this folder is in the user's home. */
  readonly signs: { readonly program: string; readonly folder: string };
}
