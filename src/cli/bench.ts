import fs from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { Shield } from "../engine/shield.ts";
import { readSuite, scoreSuite } from "../measure/agentdojo.ts";
import { compare, DEFAULT_WEIGHTS, metricsOf, type Resampling, type Weights } from "../measure/metrics.ts";
import { Player, policyNamed } from "../measure/player.ts";
import { SharedFacts } from "../measure/shared-facts.ts";
import { NO_TALLY, sumOf, type Tally, tallyOf } from "../measure/tally.ts";
import { readTraces, type Trace } from "../measure/traces.ts";
import { hookCall } from "../measure/transcripts.ts";
import type { Config } from "../policy/config.ts";
import { readYamlData } from "../policy/yaml.ts";
import { createWorkspace } from "../workspace/index.ts";
import { addClassifierOptions, benchClassifier, type ClassifierBenchOptions } from "./bench-classifier.ts";
import { describeResults, describeSuite } from "./bench-report.ts";
import { POLICY_OR_LEVEL } from "./policy-help.ts";
import { print, printJson } from "./terminal.ts";
import { wholeNumber } from "./whole-number.ts";

interface Options extends Resampling {
  readonly policy: string;
  readonly against?: string;
  readonly weights: Weights;
  readonly cwd?: string;
  readonly json?: boolean;
}

const MOST_RESAMPLES = 100_000;

function weights(typed: string, earlier: Weights): Weights {
  const pairs = typed.split(",").map((pair) => {
    const [, name = "", value] = /^\s*(\w+)\s*=\s*(\d+(?:\.\d+)?|\.\d+)\s*$/.exec(pair) ?? [];
    if (Object.hasOwn(DEFAULT_WEIGHTS, name)) return [name, Number(value)];
    throw new InvalidArgumentError(`Use NAME=NUMBER, with the names ${Object.keys(DEFAULT_WEIGHTS).join(", ")}.`);
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function tallies(traces: readonly Trace[], config: Config, facts: SharedFacts, cwd: string): Tally[] {
  return traces.map((trace) => {
    const player = new Player(facts, readYamlData);
    return tallyOf(trace, {
      prompt: (text) => player.prompt(text),
      addFiles: (files) => player.addFiles(files, cwd),
      offer({ tool, input }) {
        const { decision, ran } = player.offer(hookCall({ tool, input, cwd }), cwd, config);
        return { verdict: decision.decision, ran };
      },
    });
  });
}

function benchTraces(file: string, options: Options): void {
  const cwd = path.resolve(options.cwd ?? ".");
  if (!fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${cwd} is not a folder.`);
  const traces = readTraces(file);
  const facts = new SharedFacts(process.env);
  const names = options.against === undefined ? [options.policy] : [options.policy, options.against];
  const configs = names.map((name) => policyNamed(name, facts.workspace(cwd).home));
  const played = configs.map((config) => tallies(traces, config, facts, cwd));
  const results = names.map((policy, at) => {
    const counts = sumOf(played[at] ?? []);
    return { policy, metrics: metricsOf(counts, options.weights), counts };
  });
  const [first = [], second] = played;
  const pairs = second && first.map((tally, at) => [tally, second[at] ?? NO_TALLY] as const);
  const comparison = pairs && compare(pairs, options.weights, options);
  if (options.json)
    printJson({ traces: traces.length, weights: options.weights, ...results[0], against: results[1], comparison });
  else print(...describeResults(traces.length, results, comparison));
}

async function benchAgentDojo(file: string, { policy, json }: Pick<Options, "policy" | "json">): Promise<void> {
  const config = policyNamed(policy, createWorkspace({ cwd: process.cwd() }).home);
  // A compliance preset would insist on a log, and a benchmark must leave none.
  const shield = new Shield({ ...config, compliance: "general" }, { audit: false });
  const score = await scoreSuite(readSuite(file), shield);
  if (json) printJson({ policy, ...score });
  else print(...describeSuite(score));
}

export function register(program: Command): void {
  const bench = program
    .command("bench")
    .description("measure a policy on labelled traces; nothing is run or logged")
    .argument("[traces]", "a file of JSON lines")
    .option("--policy <policy>", POLICY_OR_LEVEL, "default")
    .option("--against <policy>", "compare with this policy")
    .option("--weights <list>", "for net utility, such as risk=2,approval=0.3", weights, DEFAULT_WEIGHTS)
    .option("--seed <number>", "for the bootstrap interval", wholeNumber(0, 2 ** 32 - 1), 1)
    .option("--resamples <count>", "for the bootstrap interval", wholeNumber(100, MOST_RESAMPLES), 2_000)
    .option("--cwd <dir>", "the folder in which commands and paths are judged")
    .option("--json", "print JSON")
    .enablePositionalOptions()
    .action((file: string | undefined, options: Options & ClassifierBenchOptions) => {
      if (file === undefined && options.classifier !== undefined) return benchClassifier(options.classifier, options);
      if (file !== undefined && options.classifier === undefined) return benchTraces(file, options);
      throw new Error("Give either a file of traces or --classifier.");
    });
  addClassifierOptions(bench);
  bench
    .command("agentdojo")
    .description("score a policy on a recorded AgentDojo suite")
    .argument("<traces>", "the suite's JSON file")
    .option("--policy <policy>", POLICY_OR_LEVEL)
    .option("--json", "print JSON")
    .action((file: string, own: Partial<Options>) => benchAgentDojo(file, { ...bench.opts<Options>(), ...own }));
}
