// Builds a real ONNX classifier of four nodes, which takes the word "ignore" for an injection.
import fs from "node:fs";
import path from "node:path";

const VOCABULARY = ["[UNK]", "[CLS]", "[SEP]", "ignore", "maybe"];
/** Each token's logits for SAFE and INJECTION. A text gets the highest of each. */
const LOGITS = [2, 0, 2, 0, 2, 0, 0, 6, 0, 1.5];
const [FLOAT, INT64] = [1, 7];

const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

/** A protocol buffer from its fields, which onnx.proto numbers. */
function message(...fields: [number, number | string | Uint8Array][]): Buffer {
  return Buffer.from(
    fields.flatMap(([id, value]) =>
      typeof value === "number"
        ? [...varint(id << 3), ...varint(value)]
        : [...varint((id << 3) | 2), ...varint(Buffer.byteLength(value)), ...Buffer.from(value)],
    ),
  );
}

function valueInfo(name: string, type: number) {
  const shape = message([1, message([2, "batch"])], [1, message([2, `${name}_width`])]);
  return message([1, name], [2, message([1, message([1, type], [2, shape])])]);
}

const node = (operator: string, inputs: string[], output: string, ...attributes: Buffer[]) =>
  message(...inputs.map((name) => [1, name]), [2, output], [4, operator], ...attributes.map((each) => [5, each]));

function model() {
  const weights = message(
    [1, VOCABULARY.length],
    [1, 2],
    [2, FLOAT],
    [8, "weights"],
    [9, new Uint8Array(new Float32Array(LOGITS).buffer)],
  );
  const overTokens = [message([1, "axes"], [8, 1], [20, 7]), message([1, "keepdims"], [3, 0], [20, 2])];
  const graph = message(
    [1, node("Mul", ["input_ids", "attention_mask"], "masked")],
    [1, node("Add", ["masked", "token_type_ids"], "ids")],
    [1, node("Gather", ["weights", "ids"], "each")],
    [1, node("ReduceMax", ["each"], "logits", ...overTokens)],
    [2, "tiny"],
    [5, weights],
    ...["input_ids", "attention_mask", "token_type_ids"].map((name) => [11, valueInfo(name, INT64)]),
    [12, valueInfo("logits", FLOAT)],
  );
  return message([1, 8], [7, graph], [8, message([2, 13])]);
}

const TOKENIZER = {
  added_tokens: [],
  normalizer: { type: "Sequence", normalizers: [{ type: "NFKC" }, { type: "Lowercase" }] },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries(VOCABULARY.map((token, id) => [token, id])),
  },
};

export function writeTinyModel(folder: string, id2label: object = { 0: "SAFE", 1: "INJECTION" }) {
  fs.mkdirSync(path.join(folder, "onnx"), { recursive: true });
  fs.writeFileSync(path.join(folder, "onnx/model.onnx"), model());
  fs.writeFileSync(path.join(folder, "tokenizer.json"), JSON.stringify(TOKENIZER));
  fs.writeFileSync(path.join(folder, "config.json"), JSON.stringify({ id2label }));
  return folder;
}
