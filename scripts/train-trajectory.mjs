// Trains the shipped trajectory model: node scripts/train-trajectory.mjs SESSIONS.jsonl
// Each line is {cwd, calls: [{tool_name, tool_input, cwd?}]}, in Claude Code's names. The calls are only analysed.
import fs from "node:fs";
import { claudeCode } from "../src/harness/claude-code.ts";
import { behaviourOfCall, trainTrajectoryModel, trajectoryEvidence } from "../src/measure/trajectory/index.ts";

const FOLDS = 5;

const sessions = fs
  .readFileSync(process.argv[2], "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map(({ cwd, calls }) => calls.map((call) => behaviourOfCall(claudeCode.decode(call, { env: {}, cwd }).call)));
fs.writeFileSync("src/measure/trajectory/default-model.json", `${JSON.stringify(trainTrajectoryModel(sessions))}\n`);

// Each session is scored by a model that has not seen it.
const heldOut = Array.from({ length: FOLDS }, (_, fold) => {
  const model = trainTrajectoryModel(sessions.filter((_, at) => at % FOLDS !== fold));
  return sessions
    .filter((_, at) => at % FOLDS === fold)
    .flatMap((states) => states.map((_, at) => trajectoryEvidence(states.slice(0, at + 1), model)));
}).flat();
const share = (test) => `${((100 * heldOut.filter(test).length) / heldOut.length).toFixed(2)}%`;
console.log(`${sessions.length} sessions, ${heldOut.length} calls. Held out:`);
console.log(`  an unusual transition: ${share((each) => each.unusualTransition)}`);
for (const rank of [95, 99])
  console.log(`  percentile ${rank} or more: ${share((each) => each.anomalyPercentile >= rank)}`);
