// Turns a tool's name and arguments into a ToolCall, by a harness's table of tools.
import { isObject } from "../common/objects.ts";
import type { Operation, ShellLanguage, ToolCall } from "../model/tool-call.ts";
import type { JsonObject } from "./harness.ts";

export type ToolTable = Readonly<Record<string, (args: JsonObject, cwd: string) => readonly Operation[]>>;

class ArgumentError extends Error {}

/** For fields that only add context, where a wrong type is the same as none. */
export function textOrNothing(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The first of these arguments that is given, which must be text. */
export function text(args: JsonObject, ...names: readonly string[]): string {
  const value = optionalText(args, ...names);
  if (value === undefined) throw new ArgumentError(`the argument ${names[0]} is missing`);
  return value;
}

export function optionalText(args: JsonObject, ...names: readonly string[]): string | undefined {
  const name = names.find((each) => args[each] != null);
  if (name === undefined) return;
  const value = args[name];
  if (typeof value !== "string") throw new ArgumentError(`the argument ${name} is not text`);
  return value;
}

/** The first of these arguments that is given, which must be text or a list of it. */
export function texts(args: JsonObject, ...names: readonly string[]): string[] {
  const name = names.find((each) => args[each] != null);
  return name === undefined ? [] : [args[name]].flat().map((item) => text({ [name]: item }, name));
}

/** For a field that some versions of a harness send as JSON text. */
export function parsedIfJson(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** A result, for a harness that takes only text in its place. */
export function asText(result: unknown): string {
  if (Array.isArray(result)) return result.map(asText).join("\n");
  if (!isObject(result)) return String(result);
  if (typeof result.text === "string") return result.text;
  if (Array.isArray(result.content) && result.content.length > 0) return asText(result.content);
  return "data" in result || "inlineData" in result ? "[media left out]" : JSON.stringify(result);
}

export function object(value: unknown, name: string): JsonObject {
  if (!isObject(value)) throw new ArgumentError(`${name} is not an object`);
  return value;
}

export function objects(value: unknown, name: string): readonly JsonObject[] {
  if (!Array.isArray(value)) throw new ArgumentError(`${name} is not a list`);
  return value.map((item) => object(item, `an item of ${name}`));
}

export function shell(command: string, language: ShellLanguage = "bash"): Operation {
  return { kind: "shell", language, command };
}

/** For a tool that uses whichever shell this system has. */
export function ownShell(command: string, cwd?: string): Operation {
  return { kind: "shell", language: process.platform === "win32" ? "powershell" : "bash", command, cwd };
}

export function unreadableCall(cause: string, cwd: string, tool = "unknown"): ToolCall {
  return { tool, args: {}, operations: [{ kind: "unreadable", cause }], cwd };
}

/** A tool that the table lacks has no operations. Arguments of the wrong type make the call unreadable. */
export function readCall(tools: ToolTable, tool: string, input: unknown, cwd: string): ToolCall {
  try {
    const read = Object.hasOwn(tools, tool) ? tools[tool] : undefined;
    const args = object(read ? input : (input ?? {}), "the tool's input");
    return { tool, args, operations: read?.(args, cwd) ?? [], cwd };
  } catch (error) {
    if (error instanceof ArgumentError) return unreadableCall(error.message, cwd, tool);
    throw error;
  }
}

/** It gets Claude Code's spelling in every harness, so that one policy can name it in all of them. */
export function mcpCall(server: string | undefined, name: string, input: unknown, cwd: string): ToolCall {
  return { ...readCall({}, `mcp__${server ?? "unknown"}__${name}`, input, cwd), server, mcp: true };
}
