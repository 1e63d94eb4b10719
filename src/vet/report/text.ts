// A result for people to read, on a terminal or as Markdown.
import type { VetFinding, VetResult, VetTier } from "../finding.ts";

/** The worst come first, and JSON and SARIF hold them all. */
const MOST_SHOWN = 100;

export const placeOf = ({ file, line }: VetFinding): string => (line === null ? file : `${file}:${line}`);

const countsOf = ({ files }: VetResult): string =>
  `Files: ${files.scanned} scanned, ${files.data} data, ${files.unscanned} not scanned.`;

function listed({ findings }: VetResult, show: (finding: VetFinding) => string[]): string[] {
  const more = findings.length - MOST_SHOWN;
  const rest = more > 0 ? ["", `And ${more} more findings, which --json lists.`] : [];
  return [...findings.slice(0, MOST_SHOWN).flatMap((finding) => ["", ...show(finding)]), ...rest];
}

export function asText(result: VetResult, paint: (tier: VetTier) => string): string {
  const findings = listed(result, (finding) => [
    `${finding.severity} ${finding.category} ${placeOf(finding)}`,
    `  ${finding.why}`,
    ...(finding.snippet ? [`  > ${finding.snippet}`] : []),
  ]);
  const heading = `${paint(result.tier)} (${result.score}/10): ${result.target}`;
  return [heading, result.summary, countsOf(result), ...findings].join("\n");
}

/** Inside a code span nothing is a link, a mention or HTML. Its fence is longer than any run of backticks in it. */
function span(text: string): string {
  const fence = "`".repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  return `${fence} ${text} ${fence}`;
}

export function asMarkdown(result: VetResult): string {
  const findings = listed(result, (finding) => [
    `- **${finding.severity}** \`${finding.category}\` in ${span(placeOf(finding))}`,
    `  - Why: ${span(finding.why)}`,
    ...(finding.snippet ? [`  - Text: ${span(finding.snippet)}`] : []),
  ]);
  const heading = `# Vetting of ${span(result.target)}`;
  const verdict = `**${result.tier}** (${result.score}/10). ${result.summary}`;
  return [heading, "", verdict, "", countsOf(result), ...findings].join("\n");
}
