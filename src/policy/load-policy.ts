// An application's policy: one source, in any format, that is obeyed as written or refused whole.
import path from "node:path";
import { sha256 } from "../storage/sha256.ts";
import { checkFile } from "./check-file.ts";
import type { Config } from "./config.ts";
import type { PolicyFile, Problem } from "./file.ts";
import { combineLayers } from "./layering.ts";
import { isPreset } from "./presets.ts";
import { describeProblem, type Parsed, readSource } from "./source.ts";
import { parseToml } from "./toml.ts";
import { parseYaml } from "./yaml.ts";

/** A preset's name, the path of a TOML, YAML or JSON file, or the same keys as an object. */
export type PolicySource = string | URL | Readonly<Record<string, unknown>> | PolicyFile;

const LONGEST_CHAIN = 16;

/** A policy could not be loaded. The message has a line for each problem. */
export class PolicyError extends Error {
  override readonly name = "PolicyError";
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super(problems.map(describeProblem).join("\n"));
    this.problems = problems;
  }
}

function parseFile(file: string): Parsed {
  const source = readSource(file) ?? { error: 'There is no such file, and the presets are "strict" and "monitor".' };
  if ("error" in source) return source;
  const parsed = /\.toml$/i.test(file) ? parseToml(source.text) : parseYaml(source.text);
  // A file that was cut short must not pass for a policy that allows everything.
  const isEmpty = "data" in parsed && Object.keys(parsed.data ?? {}).length === 0;
  return isEmpty ? { error: "It is empty. To allow everything, give an empty list of rules." } : parsed;
}

function read(source: string, parsed: Parsed, chain: readonly string[]): PolicyFile {
  const { file, problems } = checkFile(source, parsed, (written) => {
    const parent = path.resolve(path.dirname(source), written);
    if (chain.includes(parent) || chain.length > LONGEST_CHAIN)
      throw new PolicyError([
        { source, message: `extends leads round in a circle, or through more than ${LONGEST_CHAIN} files.` },
      ]);
    return read(parent, parseFile(parent), [...chain, parent]);
  });
  if (problems.length > 0) throw new PolicyError(problems);
  return file;
}

/** Throws `PolicyError` for any mistake. No config file on the machine has a say in the result. */
export function loadPolicy(given: PolicySource, home: string): Config {
  const named = given instanceof URL ? process.getBuiltinModule("node:url").fileURLToPath(given) : given;
  const isFile = typeof named === "string" && !isPreset(named);
  const source = isFile ? path.resolve(named) : "policy";
  const data = typeof named === "string" ? { extends: named } : named;
  const file = read(source, isFile ? parseFile(source) : { data, lineOf: () => undefined }, [source]);
  // An application that lists its tools has listed all of them.
  const policy: PolicyFile = { unlabelled_tools: file.tools ? "deny" : "allow", ...file };
  return combineLayers([{ kind: "application", source, mayLoosen: true, policy }], home);
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(root: unknown): string {
  return JSON.stringify(root, (_, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** SHA-256 of the policies in force, whatever their format, layout and order of keys. */
export function digestOf({ layers }: Config): string {
  const policies = layers.map(({ policy }) => ({ ...policy, extends: undefined, $schema: undefined }));
  return sha256(canonicalJson(policies).normalize());
}
