import type { Decision, Level } from "../model/decision.ts";
import type { Operation, ShellLanguage, ToolCall } from "../model/tool-call.ts";
import { createWorkspace, type WorkspaceOptions } from "../workspace/index.ts";
import { judge } from "./judge.ts";

export interface CheckOptions extends Partial<WorkspaceOptions> {
  readonly level?: Level;
}

export interface CommandOptions extends CheckOptions {
  /** Defaults to `bash`. */
  readonly language?: ShellLanguage;
}

export interface PathOptions extends CheckOptions {
  /** Defaults to `write`. */
  readonly access?: "write" | "edit" | "read" | "delete";
}

function check(tool: string, args: ToolCall["args"], operation: Operation, options: CheckOptions): Decision {
  const cwd = process.getBuiltinModule("node:path")[options.platform === "win32" ? "win32" : "posix"].resolve(options.cwd ?? ".");
  const call = { tool, args, operations: [operation], cwd };
  return judge(call, { workspace: createWorkspace({ ...options, cwd }), level: options.level }).decision;
}

/** Judges a shell command without running it. */
export function checkCommand(command: string, options: CommandOptions = {}): Decision {
  const { language = "bash" } = options;
  return check(language === "bash" ? "Bash" : "PowerShell", { command }, { kind: "shell", language, command }, options);
}

/** Judges a write to a file, or another kind of access to it. */
export function checkPath(path: string, options: PathOptions = {}): Decision {
  const { access = "write" } = options;
  return check(access === "read" ? "Read" : "Write", { file_path: path }, { kind: access, path, recursive: true }, options);
}
