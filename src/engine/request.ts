// From what an application says of a call, or the arguments of a wrapped function, to a ToolCall.
import type { Operation, ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import type { ArgumentRole } from "../policy/file.ts";
import { PolicyError } from "../policy/load-policy.ts";
import { entryOf } from "../policy/patterns.ts";
import { operationsFor } from "../policy/roles.ts";

type Args = ToolCall["args"];

/** The circumstances of a call. A session's hold for each call that does not give its own. */
export type CallDetails = Partial<
  Pick<ToolCall, "actor" | "server" | "context" | "intent" | "delegated" | "class" | "cwd" | "mcp">
>;

export interface CallRequest extends CallDetails {
  readonly tool?: string;
  readonly args?: Args;
  /** Another spelling of `tool`. */
  readonly action?: string;
  /** Another spelling of `args`. */
  readonly arguments?: Args;
  /** Arguments that are commands, paths or URLs, which then get the analysis that the hooks give. */
  readonly roles?: Readonly<Record<string, ArgumentRole>>;
  /** What the call does, where `roles` cannot say it. */
  readonly operations?: readonly Operation[];
  /** The tool's labels, unless the policy gives it some. */
  readonly labels?: ToolCall["labels"];
}

export function toCall(request: CallRequest, session: CallDetails, cwd: string): ToolCall {
  const tool = request.tool ?? request.action;
  const args = request.args ?? request.arguments ?? {};
  if (typeof tool !== "string" || tool === "") throw new TypeError("A request needs the name of its tool.");
  if (typeof args !== "object" || Array.isArray(args))
    throw new TypeError("A request's args must be an object of arguments by name.");
  const declared = Object.entries(request.roles ?? {}).flatMap(([name, role]) =>
    operationsFor(role, name, entryOf(args, name)),
  );
  return {
    tool,
    args,
    operations: [...(request.operations ?? []), ...declared],
    cwd: process.getBuiltinModule("node:path").resolve(cwd, request.cwd ?? session.cwd ?? "."),
    actor: request.actor ?? session.actor,
    server: request.server ?? session.server,
    context: { ...session.context, ...request.context },
    intent: request.intent ?? session.intent,
    delegated: request.delegated ?? session.delegated,
    class: request.class ?? session.class,
    mcp: request.mcp ?? session.mcp,
    labels: request.labels,
  };
}

export interface Binding {
  readonly args: Args;
  /** The function's own argument list, with rewritten arguments put back in their places. */
  unbind(args: Args): unknown[];
}

function isRecord(value: unknown): value is Args {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** The arguments that some policy has a rule for. */
export function ruledArguments({ layers }: Config, tool: string): string[] {
  return layers.flatMap(({ policy }) => Object.keys(entryOf(policy.tools, tool)?.args ?? {}));
}

/** JavaScript does not know its parameters' names. A rule whose argument cannot be found is an error, never skipped. */
export function bindArguments(
  tool: string,
  values: readonly unknown[],
  params: readonly string[] | undefined,
  ruled: readonly string[],
): Binding {
  const [first, ...rest] = values;
  // What follows an object of arguments is a framework's own, such as an abort signal.
  if (params === undefined && isRecord(first)) return { args: first, unbind: (args) => [args, ...rest] };
  const names = params ?? (values.length === 1 && ruled.length === 1 ? ruled : []);
  const lost = values.length === 0 ? [] : ruled.filter((name) => !names.includes(name));
  if (lost.length > 0) {
    const message = `There is a rule for ${lost.join(", ")}, but no argument has that name. Take one object of arguments, or list their names in the params option.`;
    throw new PolicyError([{ source: `tools.${tool}`, message }]);
  }
  const keys = values.map((_, index) => names[index] ?? String(index));
  return {
    args: Object.fromEntries(keys.map((key, index) => [key, values[index]])),
    unbind: (args) => keys.map((key) => args[key]),
  };
}
