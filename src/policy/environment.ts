// Settings from AGENT_SHIELD_* variables. A repository's harness settings can set these, so they may only tighten.
import type { Workspace } from "../model/workspace.ts";
import type { Layer } from "./config.ts";
import type { Problem } from "./file.ts";

const BOOLEANS = "1 true yes on 0 false no off";

/** Each variable's key and values. They are checked here, so that a variable alone never loads the schema. */
const VARIABLES: readonly (readonly [name: string, key: string, values?: string])[] = [
  ["MODE", "mode", "enforce monitor"],
  ["LEVEL", "level", "default strict"],
  ["COMPLIANCE", "compliance", "general healthcare biotech"],
  ["ERROR_POLICY", "guard.error_policy", "ask closed open observe"],
  ["UNATTENDED", "guard.unattended", BOOLEANS],
  ["AUDIT_PATH", "audit.path"],
  ["SANITIZE_STRICT", "sanitize.strict", BOOLEANS],
  ["STRUCTURED_OUTPUT_MODE", "structured_output.mode", "strict lenient"],
];

type Warn = (warning: Problem) => void;

function layersOf(source: string, written: string, [, key, values]: (typeof VARIABLES)[number], warn: Warn): Layer[] {
  const word = values ? written.toLowerCase() : written;
  if (values && !values.split(" ").includes(word)) {
    warn({ source, message: `"${written}" is ignored. Use one of ${values.replaceAll(" ", ", ")}.` });
    return [];
  }
  const value = values === BOOLEANS ? ["1", "true", "yes", "on"].includes(word) : word;
  const [table = "", inner] = key.split(".");
  return [{ kind: "environment", source, mayLoosen: false, policy: { [table]: inner ? { [inner]: value } : value } }];
}

export function environmentLayers(env: Workspace["env"], warn: Warn): Layer[] {
  return VARIABLES.flatMap((variable) => {
    const source = `AGENT_SHIELD_${variable[0]}`;
    const written = env[source]?.trim();
    return written ? layersOf(source, written, variable, warn) : [];
  });
}
