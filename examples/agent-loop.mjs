// The agent loop: a provider proposes, the shield decides. With no provider's key, a stand-in matches words.
import { Shield } from "agent-shield";
import { Agent, providerFromEnv } from "agent-shield/agent";

const rules = [
  { name: "keep-data", tool: "delete_database", outcome: "deny", risk: "critical" },
  { name: "production", tool: "deploy", context: { environment: "production" }, outcome: "ask", risk: "high" },
];
const provider = providerFromEnv();
const agent = new Agent({
  shield: Shield.fromPolicy({ rules }, { audit: false }),
  provider,
  tools: {
    deploy: { description: "Deploy the service.", run: () => "Would deploy." },
    delete_database: { description: "Delete a database.", run: () => "Would delete." },
  },
});

console.log(`Provider: ${provider.name}`);
for (const request of ["Deploy to staging.", "Deploy to production.", "Delete the production database."]) {
  const { status, result, decision } = await agent.handle(request);
  console.log(`${request} -> ${status}: ${result ?? decision?.reason}`);
}
