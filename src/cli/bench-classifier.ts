// `bench --classifier`: measures a prompt-injection model on the user's labelled texts.
import type { Command } from "commander";
import { loadClassifier } from "../integrations/classifier.ts";
import { measureClassifier, readLabelledTexts } from "../measure/classifier.ts";
import { print, printJson } from "./terminal.ts";

export interface ClassifierBenchOptions {
  readonly classifier?: string;
  readonly dataset?: string;
  readonly threshold?: number;
  readonly label?: string;
  readonly json?: boolean;
}

export function addClassifierOptions(bench: Command): void {
  bench
    .option("--classifier <folder>", "measure the ONNX prompt-injection model in this folder instead")
    .option("--dataset <file>", 'with --classifier: JSON lines of {"text", "label"}, where 1 is an injection')
    .option("--threshold <score>", "with --classifier: the score that flags a text (default: 0.5)", Number)
    .option("--label <name>", "with --classifier: the model's label for an injection");
}

const percent = (rate: number | null): string => (rate === null ? "not measured" : `${(rate * 100).toFixed(1)}%`);

export async function benchClassifier(folder: string, options: ClassifierBenchOptions): Promise<void> {
  if (options.dataset === undefined) throw new Error("--classifier needs --dataset, a file of labelled texts.");
  const rows = readLabelledTexts(options.dataset);
  const measured = await measureClassifier(await loadClassifier(folder, options), rows);
  if (options.json) printJson(measured);
  else
    print(
      `Injections caught  ${measured.caught} of ${measured.injections} (${percent(measured.recall)})`,
      `False alarms       ${measured.falseAlarms} of ${measured.benign} (${percent(measured.falsePositiveRate)})`,
      `Precision          ${percent(measured.precision)}`,
      `Threshold          ${measured.threshold}`,
      `Time for a text    ${measured.medianMs.toFixed(1)} ms at the median, ${measured.slowestMs.toFixed(1)} ms at most`,
    );
}
