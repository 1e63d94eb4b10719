// What the SDK costs, with and without config files.
import { checkCommand, loadConfig, Shield } from "../../dist/index.js";
import { createMachine, everySetting, typicalTime } from "./support.mjs";

const COMMAND = "cd src && npm test 2>&1 | tail -20";
const bare = createMachine();
const configured = createMachine({
  "../.agent-shield/config.toml": everySetting("user.toml"),
  "agent-shield.toml": everySetting("project.toml"),
});

const config = loadConfig(configured.options);
const rules = Array.from({ length: 1000 }, (_, index) => ({
  name: `r${index}`,
  tool: `t${index}.*`,
  outcome: "deny",
  risk: "low",
}));
const evaluating = (policy, audit) => {
  const shield = Shield.fromPolicy(policy, { ...bare.options, audit });
  return () => shield.evaluate({ tool: "search_docs", args: { url: "https://example.com/a" } });
};
const calls = {
  checkCommand: () => checkCommand(COMMAND, configured.options),
  "checkCommand, with config": () => checkCommand(COMMAND, { ...configured.options, config }),
  "evaluate, no log": evaluating("templates/config/application.yaml", false),
  "evaluate, logged": evaluating("templates/config/application.yaml", undefined),
  "evaluate, 1,000 rules, no log": evaluating({ rules }, false),
};
for (const [name, call] of Object.entries(calls)) {
  console.log(`${name}: ${(typicalTime(call, 4000) * 1000).toFixed(0)} µs`);
}
