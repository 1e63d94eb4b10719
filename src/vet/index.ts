// Vetting: what a skill, plugin, MCP server, hook or package would do, read without running any of it.
import { displayText } from "../common/display.ts";
import type { VetResult } from "./finding.ts";
import { Scan } from "./scan.ts";
import { verdictOn } from "./score.ts";
import { Tree } from "./tree.ts";

export type { VetCategory, VetFinding, VetResult, VetSeverity, VetTier } from "./finding.ts";

export interface VetOptions {
  /** Called after each file. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** Vets a folder or one file. What cannot be read, a missing target included, is a finding and never an exception. */
export function vetPath(target: string, { onProgress }: VetOptions = {}): VetResult {
  if (typeof target !== "string" || target === "") throw new TypeError("vetPath needs the path of a folder or a file.");
  const tree = new Tree(target);
  const scan = new Scan(tree);
  for (const [index, name] of [...tree.files.keys()].entries()) {
    scan.file(name);
    onProgress?.(index + 1, tree.files.size);
  }
  scan.finish();
  const findings = scan.findings.worstFirst();
  const unscanned = new Set(findings.filter(({ category }) => category === "UNSCANNED").map(({ file }) => file)).size;
  const scanned = Math.max(0, tree.files.size + tree.omitted.size - scan.data.size - unscanned);
  const files = { scanned, data: scan.data.size, unscanned };
  return { target: displayText(target), ...verdictOn(findings), findings, files };
}
