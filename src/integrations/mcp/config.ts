// `gateway.yaml`: which server to start, and under which policy.
import path from "node:path";
import * as v from "valibot";
import type { KeyPath } from "../../policy/file.ts";
import { PolicyError } from "../../policy/load-policy.ts";
import { isPreset } from "../../policy/presets.ts";
import { readSource } from "../../policy/source.ts";
import { didYouMean } from "../../policy/suggest.ts";
import { showPath } from "../../policy/validate.ts";
import { parseYaml } from "../../policy/yaml.ts";
import type { GatewayOptions } from "./gateway.ts";
import { commandLine } from "./server-process.ts";

export interface GatewayConfig extends Omit<GatewayOptions, "shield"> {
  readonly policy?: string;
  readonly audit?: string;
  readonly auditKey?: string;
  /** A program and its arguments, for `commandApproval`. */
  readonly approveWith?: readonly string[];
}

function table<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, ({ expected, input }) => {
    if (expected === "never") return `is not a known key. ${didYouMean(String(input), Object.keys(entries)) ?? ""}`;
    return input === undefined ? "is missing." : "must be a table of keys and values.";
  });
}

const text = v.pipe(v.string("must be text."), v.nonEmpty("must not be empty."));
const word = v.pipe(v.union([v.string(), v.number(), v.boolean()], "must be text."), v.transform(String));
const words = v.array(word, "must be a list.");
const place = v.optional(v.union([text, table({ path: text })], "must be a path, or a table with the key path."));
const configSchema = table({
  server: v.nullish(table({ name: text })),
  downstream: table({
    command: text,
    args: v.nullish(words, []),
    env: v.nullish(v.record(v.string(), word, "must be a table of names and values."), {}),
    cwd: v.nullish(text),
  }),
  policy: place,
  lock: place,
  audit: v.nullish(table({ path: v.nullish(text), key: v.nullish(text) })),
  approval: v.nullish(table({ command: v.pipe(words, v.nonEmpty("must name a program.")) })),
  actor: v.nullish(text),
  session: v.nullish(text),
  context: v.nullish(v.record(v.string(), v.unknown(), "must be a table of keys and values."), {}),
});

/** Throws `PolicyError` for any mistake. Paths, the server's own included, start from the file's folder. */
export function loadGatewayConfig(file: string, env: NodeJS.ProcessEnv = process.env): GatewayConfig {
  const source = path.resolve(file);
  const read = readSource(source) ?? { error: "There is no such file." };
  const parsed = "error" in read ? { ...read, line: undefined } : parseYaml(read.text);
  if ("error" in parsed) throw new PolicyError([{ source, line: parsed.line, message: parsed.error }]);
  const problem = (at: KeyPath, message: string) => ({
    source,
    line: parsed.lineOf(at),
    message: `${at.length > 0 ? showPath(at) : "The file"} ${message}`.trim(),
  });
  const expand = (value: unknown, at: KeyPath): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => expand(item, [...at, index]));
    if (typeof value === "object" && value !== null)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, [...at, key])]));
    if (typeof value !== "string") return value;
    return value.replace(
      /\$(\$?)\{(\w+)(?::-([^{}]*))?\}/g,
      (whole, escaped: string, name: string, fallback?: string) => {
        const found = escaped ? whole.slice(1) : env[name] || fallback;
        if (found === undefined) throw new PolicyError([problem(at, `needs the variable ${name}, which is not set.`)]);
        return found;
      },
    );
  };
  const check = (data: unknown): v.InferOutput<typeof configSchema> => {
    const { success, output, issues } = v.safeParse(configSchema, data);
    if (success) return output;
    throw new PolicyError(
      issues.map((issue) => problem(issue.path?.map(({ key }) => key as string) ?? [], issue.message)),
    );
  };
  const written = check(parsed.data).downstream;
  const { server, downstream, policy, lock, audit, approval, actor, session, context } = check(expand(parsed.data, []));
  const locate = (given: v.InferOutput<typeof place> | null): string | undefined => {
    const named = typeof given === "string" ? given : given?.path;
    const home = process.getBuiltinModule("node:os").homedir();
    return (
      named &&
      path.resolve(
        path.dirname(source),
        named.replace(/^~(?=[\\/]|$)/, () => home),
      )
    );
  };
  const [approver, ...approverArgs] = approval?.command ?? [];
  return {
    ...downstream,
    cwd: locate(downstream.cwd ?? "."),
    name: server?.name,
    policy: typeof policy === "string" && isPreset(policy) ? policy : locate(policy),
    lock: locate(lock),
    // As written, so that no variable's value reaches the lock file.
    lockKey: commandLine({ command: written.command, args: written.args }),
    audit: locate(audit?.path),
    auditKey: locate(audit?.key),
    approveWith: approver ? [(/[\\/]/.test(approver) && locate(approver)) || approver, ...approverArgs] : undefined,
    actor: actor ?? undefined,
    session: session ?? undefined,
    context,
  };
}
