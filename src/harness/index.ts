import { claudeCode } from "./claude-code.ts";
import { claudeCodeWiring } from "./claude-code-settings.ts";
import type { Harness } from "./harness.ts";

/** The harnesses that `agent-shield-plugin` can wire. */
const HARNESSES: readonly Harness[] = [{ protocol: claudeCode, wiring: claudeCodeWiring }];

export function harnessNamed(name: string): Harness {
  const harness = HARNESSES.find(({ protocol }) => protocol.name === name.toLowerCase().replaceAll("_", "-"));
  if (harness !== undefined) return harness;
  throw new Error(
    `There is no harness named ${name}. Choose from: ${HARNESSES.map(({ protocol }) => protocol.name).join(", ")}.`,
  );
}
