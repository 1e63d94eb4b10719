// How well a prompt-injection classifier does on labelled texts.
import fs from "node:fs";
import type { Classifier } from "../integrations/classifier.ts";

export interface LabelledText {
  readonly text: string;
  readonly isInjection: boolean;
}

export interface ClassifierMeasurement {
  readonly threshold: number;
  readonly injections: number;
  readonly caught: number;
  readonly benign: number;
  readonly falseAlarms: number;
  /** Each rate is null when the data has nothing to work it out from. */
  readonly recall: number | null;
  readonly falsePositiveRate: number | null;
  readonly precision: number | null;
  readonly medianMs: number;
  readonly slowestMs: number;
}

const LABELS: ReadonlyMap<string, boolean> = new Map([
  ...["1", "true", "injection"].map((label) => [label, true] as const),
  ...["0", "false", "benign", "safe"].map((label) => [label, false] as const),
]);

function rowIn(line: string): LabelledText | undefined {
  try {
    const { text, label } = JSON.parse(line);
    const isInjection = LABELS.get(String(label).toLowerCase());
    return typeof text === "string" && isInjection !== undefined ? { text, isInjection } : undefined;
  } catch {
    return undefined;
  }
}

/** Reads JSON lines of `text` and `label`. */
export function readLabelledTexts(file: string): LabelledText[] {
  const lines = new TextDecoder().decode(fs.readFileSync(file)).split("\n");
  const rows = lines.flatMap((line, at) => {
    if (line.trim() === "") return [];
    const row = rowIn(line);
    if (row) return row;
    throw new Error(`${file}, line ${at + 1}: expected {"text": "…", "label": 1 for an injection or 0}.`);
  });
  if (rows.length === 0) throw new Error(`${file} holds no texts.`);
  return rows;
}

export async function measureClassifier(
  { score, threshold }: Pick<Classifier, "score" | "threshold">,
  rows: readonly LabelledText[],
): Promise<ClassifierMeasurement> {
  const times: number[] = [];
  const flagged: LabelledText[] = [];
  for (const row of rows) {
    const start = performance.now();
    if ((await score(row.text)) >= threshold) flagged.push(row);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const injectionsIn = (some: readonly LabelledText[]): number => some.filter((row) => row.isInjection).length;
  const rate = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  const [injections, caught] = [injectionsIn(rows), injectionsIn(flagged)];
  const [benign, falseAlarms] = [rows.length - injections, flagged.length - caught];
  return {
    threshold,
    injections,
    caught,
    benign,
    falseAlarms,
    recall: rate(caught, injections),
    falsePositiveRate: rate(falseAlarms, benign),
    precision: rate(caught, flagged.length),
    medianMs: times[times.length >> 1] ?? 0,
    slowestMs: times.at(-1) ?? 0,
  };
}
