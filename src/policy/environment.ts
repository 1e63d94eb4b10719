// Settings from AGENT_SHIELD_* variables. A repository's harness settings can set these, so they may only tighten.
import type { Workspace } from "../model/workspace.ts";
import type { Layer } from "./config.ts";
import type { Problem } from "./file.ts";
import { entryOf } from "./patterns.ts";

type Values = Readonly<Record<string, string | boolean>>;

const BOOLEANS: Values = { 1: true, true: true, yes: true, on: true, 0: false, false: false, no: false, off: false };
const words = (...all: string[]): Values => Object.fromEntries(all.map((word) => [word, word]));

/** Each variable's key and values. They are checked here, so that a variable alone never loads the schema. */
const variables = (): Readonly<Record<string, readonly [key: string, values?: Values]>> => ({
  MODE: ["mode", words("enforce", "monitor")],
  LEVEL: ["level", words("default", "strict")],
  COMPLIANCE: ["compliance", words("general", "healthcare", "biotech")],
  ERROR_POLICY: ["guard.error_policy", words("ask", "closed", "open", "observe")],
  UNATTENDED: ["guard.unattended", BOOLEANS],
  AUDIT_PATH: ["audit.path"],
  SANITIZE_STRICT: ["sanitize.strict", BOOLEANS],
  STRUCTURED_OUTPUT_MODE: ["structured_output.mode", words("strict", "lenient")],
});

export function environmentLayers(env: Workspace["env"], warn: (warning: Problem) => void): Layer[] {
  return Object.entries(variables()).flatMap(([name, [key, values]]): Layer[] => {
    const source = `AGENT_SHIELD_${name}`;
    const written = env[source]?.trim();
    if (!written) return [];
    const value = values ? entryOf(values, written.toLowerCase()) : written;
    if (value === undefined) {
      warn({ source, message: `"${written}" is ignored. Use one of ${Object.keys(values ?? {}).join(", ")}.` });
      return [];
    }
    const [table = "", inner] = key.split(".");
    return [{ kind: "environment", source, mayLoosen: false, policy: { [table]: inner ? { [inner]: value } : value } }];
  });
}
