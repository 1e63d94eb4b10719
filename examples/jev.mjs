// Jev: a second opinion on calls that the policy allows. Without TYPESAFE_API_KEY, only the policy decides.
import { Shield } from "agent-shield";
import { jevEvaluator } from "agent-shield/jev";

const detectors = process.env.TYPESAFE_API_KEY ? [jevEvaluator()] : [];
console.log(`Jev: ${detectors.length > 0 ? "on" : "not configured"}`);
const rules = [{ name: "deploys", tool: "deploy", outcome: "allow", risk: "low" }];
const shield = Shield.fromPolicy({ rules }, { audit: false, detectors });

for (const context of [{ time: "Tuesday morning" }, { time: "Friday evening", database_migration: true }]) {
  const { decision, reason } = await shield.authorize({ tool: "deploy", context });
  console.log(`${context.time}: ${decision} ${reason}`);
}
