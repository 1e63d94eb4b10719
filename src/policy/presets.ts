// The ready-made policies, and how one policy extends another.
import type { PolicyFile, PresetName } from "./file.ts";

const STRICT: PolicyFile = {
  mode: "enforce",
  unlabelled_tools: "deny",
  limits: { max_tool_calls: 50, max_identical_calls: 5 },
  flows: [
    {
      name: "untrusted-and-confidential-to-external",
      when: { session_has: ["untrusted", "confidential"], tool_has: ["external"] },
      // biome-ignore lint/suspicious/noThenProperty: the key is the file format's, and never holds a function
      then: "ask",
    },
  ],
};

export const PRESETS: Readonly<Record<PresetName, PolicyFile>> = {
  strict: STRICT,
  monitor: { ...STRICT, mode: "monitor" },
};

export function isPreset(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name);
}

/** Tables merge by key, lists are joined, and the rest replaces. The child's rules come first, so that they win ties. */
export function extend(parent: PolicyFile, child: PolicyFile): PolicyFile {
  const merged: Record<string, unknown> = { ...parent };
  for (const [key, value] of Object.entries(child)) {
    const inherited = merged[key];
    if (value === undefined) continue;
    if (Array.isArray(value) && Array.isArray(inherited))
      merged[key] = key === "flows" ? [...inherited, ...value] : [...value, ...inherited];
    // A child's deny list must not take the place of its parent's.
    else if (key === "egress" && inherited) merged[key] = extend(inherited, value);
    else merged[key] = typeof inherited === "object" ? { ...inherited, ...value } : value;
  }
  return merged;
}
