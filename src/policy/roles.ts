// Arguments that are declared to be commands, paths or URLs, and so get the analysis that the hooks give.
import type { Operation, ToolCall } from "../model/tool-call.ts";
import type { ArgumentRole, PolicyFile } from "./file.ts";
import { argumentsOf } from "./tool-rules.ts";

/** What a value does in its role. A list is several of them, except as `argv`, where it is the words of one command. */
export function operationsFor(role: ArgumentRole, name: string, value: unknown): Operation[] {
  if (value === undefined || value === null) return [];
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const texts = items
    .map((item) => (item instanceof URL ? item.href : item))
    .filter((item) => typeof item === "string");
  if (texts.length < items.length) return [{ kind: "unreadable", cause: `the argument ${name} is not text` }];
  if (role === "argv" && !Array.isArray(value)) return operationsFor("shell", name, value);
  if (role === "shell" || role === "powershell" || role === "cmd") {
    const language = role === "shell" ? "bash" : role;
    return texts.map((command) => ({ kind: "shell", language, command }));
  }
  if (role === "argv")
    return [
      { kind: "shell", language: "bash", command: texts.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ") },
    ];
  return texts.map((text) =>
    role === "fetch" ? { kind: role, url: text } : { kind: role, path: text, recursive: true },
  );
}

export function declaredOperations(policy: PolicyFile, call: ToolCall): Operation[] {
  return argumentsOf(policy, call).flatMap(({ name, rule, value }) =>
    rule.role ? operationsFor(rule.role, name, value) : [],
  );
}
