// A prompt-injection detector that runs an ONNX text classifier from a folder. It downloads nothing.

import fs from "node:fs";
import path from "node:path";
import { errorMessage } from "../common/errors.ts";
import type { Detector } from "../engine/detectors.ts";
import { loadPeer } from "./peer.ts";

/** What is used of `onnxruntime-node`. */
export interface OnnxRuntime {
  readonly Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => unknown;
  readonly InferenceSession: {
    create(file: string): Promise<{
      readonly inputNames: readonly string[];
      readonly outputNames: readonly string[];
      run(feeds: never): Promise<Readonly<Record<string, { readonly data: unknown }>>>;
    }>;
  };
}

interface Tokenizers {
  readonly Tokenizer: new (tokenizer: object, config: object) => { encode(text: string): { ids: number[] } };
}

export interface ClassifierOptions {
  /** The score at which text is flagged. Defaults to 0.5. */
  readonly threshold?: number;
  /** The model's label for an injection. Defaults to those with INJECTION, JAILBREAK or MALICIOUS in their names. */
  readonly label?: string;
  /** Defaults to 10,000. Text that cannot be read in this time is flagged. */
  readonly timeoutMs?: number;
  /** Defaults to `onnxruntime-node`. */
  readonly runtime?: OnnxRuntime;
}

export interface Classifier extends Detector {
  readonly threshold: number;
  /** From 0 to 1: the highest score of any part of the text. */
  score(text: string): Promise<number>;
}

// A short injection is lost in a long text, so the model reads overlapping windows.
const WINDOW = 400;
const OVERLAP = 250;
const MOST_TOKENS = 512;

function* windowsOf(text: string, size: number, overlap: number): Generator<string> {
  for (let start = 0; start === 0 || start + overlap < text.length; start += size - overlap)
    yield text.slice(start, start + size);
}

/** A model's repository keeps its ONNX export at the top or under onnx/. */
function findFile(folder: string, name: string): string | undefined {
  return [path.join(folder, "onnx", name), path.join(folder, name)].find((file) => fs.existsSync(file));
}

function requireFile(folder: string, name: string): string {
  const file = findFile(folder, name);
  if (file) return file;
  throw new Error(`${folder} has no ${name}. A model's folder holds model.onnx, tokenizer.json and config.json.`);
}

function readJson(file: string): Record<string, object | undefined> {
  try {
    return Object(JSON.parse(new TextDecoder().decode(fs.readFileSync(file))));
  } catch (cause) {
    throw new Error(`${file} cannot be read: ${errorMessage(cause)}`, { cause });
  }
}

function injectionClasses(configFile: string, label: string | undefined): number[] {
  const labels = Object.entries(readJson(configFile).id2label ?? {});
  const isInjection = (name: string): boolean =>
    label === undefined ? /injection|jailbreak|malicious/i.test(name) && !/^no[nt]?[\W_]/i.test(name) : name === label;
  const classes = labels.flatMap(([id, name]) => (isInjection(name) ? Number(id) : []));
  if (classes.length > 0 && classes.length < labels.length) return classes;
  const names = labels.map(([, name]) => name).join(", ") || "none";
  throw new Error(`${configFile} does not show which label means an injection. Name one of its labels (${names}).`);
}

function probabilityOf(classes: readonly number[], logits: readonly number[]): number {
  const top = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - top));
  const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
  const probability = sum(classes.map((id) => weights[id] ?? Number.NaN)) / sum(weights);
  if (Number.isNaN(probability)) throw new Error("The model's output is not one number for each of its labels.");
  return probability;
}

export async function loadClassifier(folder: string, options: ClassifierOptions = {}): Promise<Classifier> {
  const { threshold = 0.5, timeoutMs = 10_000 } = options;
  if (!(threshold > 0 && threshold <= 1)) throw new RangeError("The threshold must be above 0 and at most 1.");
  const modelFile = requireFile(folder, "model.onnx");
  const classes = injectionClasses(requireFile(folder, "config.json"), options.label);
  const settings = findFile(folder, "tokenizer_config.json");
  const { Tokenizer } = await loadPeer<Tokenizers>("@huggingface/tokenizers");
  const tokenizer = new Tokenizer(readJson(requireFile(folder, "tokenizer.json")), settings ? readJson(settings) : {});
  const { InferenceSession, Tensor } = options.runtime ?? (await loadPeer<OnnxRuntime>("onnxruntime-node"));
  const model = await InferenceSession.create(modelFile);

  async function infer(ids: readonly number[]): Promise<number> {
    const inputs: Record<string, readonly number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const feeds = model.inputNames.map((name) => [
      name,
      new Tensor("int64", BigInt64Array.from(inputs[name] ?? ids.map(() => 0), BigInt), [1, ids.length]),
    ]);
    const outputs = await model.run(Object.fromEntries(feeds) as never);
    const logits = outputs.logits ?? outputs[model.outputNames[0] ?? ""];
    return probabilityOf(classes, Array.from(logits?.data as Float32Array));
  }

  /** A window with too many tokens is split. Cutting it short would leave a place to hide in. */
  async function* scoresOf(text: string, size = WINDOW, overlap = OVERLAP): AsyncGenerator<number> {
    for (const window of windowsOf(text, size, overlap)) {
      if (window.trim() === "") continue;
      const { ids } = tokenizer.encode(window);
      if (ids.length > MOST_TOKENS && size > 1) yield* scoresOf(window, size >> 1, overlap >> 1);
      else yield await infer(ids);
    }
  }

  // A model that does not fit fails here, and not as a flag on every call.
  await infer(tokenizer.encode("test").ids);
  return {
    name: "prompt-injection",
    timeoutMs,
    threshold,
    async score(text) {
      let highest = 0;
      for await (const score of scoresOf(text)) highest = Math.max(highest, score);
      return highest;
    },
    async flags(text) {
      const deadline = performance.now() + timeoutMs;
      for await (const score of scoresOf(text)) {
        if (score >= threshold) return `It reads like a prompt injection (score ${score.toFixed(2)}).`;
        if (performance.now() > deadline) return "It was too long to read in time, which counts as a flag.";
      }
      return false;
    },
  };
}
