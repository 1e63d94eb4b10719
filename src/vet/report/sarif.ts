// A result as a SARIF 2.1.0 log, for code scanning.
import { CATEGORIES, type VetFinding, type VetResult, type VetSeverity } from "../finding.ts";

const LEVELS: Readonly<Record<VetSeverity, string>> = {
  critical: "error",
  high: "error",
  medium: "warning",
  low: "note",
};

function resultOf({ category, severity, file, line, snippet, why }: VetFinding): object {
  const uri = Buffer.from(file).toString().split("/").map(encodeURIComponent).join("/");
  const region = line === null ? undefined : { startLine: line, snippet: { text: snippet } };
  return {
    ruleId: category,
    level: LEVELS[severity],
    // In a message, square brackets make a link and braces make a placeholder.
    message: { text: why.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    properties: { severity },
  };
}

export function asSarif({ findings, ...verdict }: VetResult, version: string): object {
  const rules = Object.entries(CATEGORIES).map(([id, text]) => ({ id, shortDescription: { text } }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "agent-shield", version, rules } },
        results: findings.map(resultOf),
        properties: verdict,
      },
    ],
  };
}
