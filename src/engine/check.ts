import type { Decision, Level } from "../model/decision.ts";
import type { Operation, ShellLanguage, ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import { createWorkspace, type WorkspaceOptions } from "../workspace/index.ts";
import { judge } from "./judge.ts";

export interface CheckOptions extends Partial<WorkspaceOptions> {
  readonly level?: Level;
  /** From `loadConfig`. No file is read otherwise, so the default policy applies. */
  readonly config?: Config;
}

export interface CommandOptions extends CheckOptions {
  /** Defaults to `bash`. */
  readonly language?: ShellLanguage;
}

export interface PathOptions extends CheckOptions {
  /** Defaults to `write`. */
  readonly access?: "write" | "edit" | "read" | "delete";
}

/** An operation as the call that Claude Code would make for it, so that a policy's tool names apply. */
export function callFor(operation: Operation, cwd: string): ToolCall {
  const call = { operations: [operation], cwd };
  if (operation.kind === "shell")
    return {
      ...call,
      tool: operation.language === "bash" ? "Bash" : "PowerShell",
      args: { command: operation.command },
    };
  const tool = operation.kind === "read" ? "Read" : operation.kind === "edit" ? "Edit" : "Write";
  return { ...call, tool, args: "path" in operation ? { file_path: operation.path } : {} };
}

function check(operation: Operation, options: CheckOptions): Decision {
  const cwd = process
    .getBuiltinModule("node:path")
    [options.platform === "win32" ? "win32" : "posix"].resolve(options.cwd ?? ".");
  return judge(callFor(operation, cwd), {
    workspace: createWorkspace({ ...options, cwd }),
    level: options.level,
    config: options.config,
  }).decision;
}

/** Judges a shell command without running it. */
export function checkCommand(command: string, options: CommandOptions = {}): Decision {
  const { language = "bash" } = options;
  return check({ kind: "shell", language, command }, options);
}

/** Judges a write to a file, or another kind of access to it. */
export function checkPath(path: string, options: PathOptions = {}): Decision {
  const { access = "write" } = options;
  return check({ kind: access, path, recursive: true }, options);
}
