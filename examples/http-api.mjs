// The decision API, called as a program in any language would call it. Set AGENT_SHIELD_STORE to keep sessions in Redis.
import { randomUUID } from "node:crypto";
import { Shield } from "agent-shield";
import { ExpiringStore, serve } from "agent-shield/http";
import { connectRedisStore } from "agent-shield/redis";

const redis = process.env.AGENT_SHIELD_STORE ? await connectRedisStore(process.env.AGENT_SHIELD_STORE) : undefined;
const tools = { read_inbox: { labels: ["untrusted", "confidential"] }, send_mail: { labels: ["external"] } };
const shield = Shield.fromPolicy({ extends: "strict", tools }, { audit: false, store: redis ?? new ExpiringStore() });
const token = randomUUID();
const service = await serve({ shield, token, port: 0 });

const session = randomUUID();
async function decide(call) {
  const response = await fetch(`${service.url}/v1/decisions`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ session, ...call }),
  });
  const answer = await response.json();
  console.log(`${call.tool}: ${answer.decision}`);
  return answer;
}

await decide({ tool: "read_inbox" });
const mail = { tool: "send_mail", args: { to: "someone@example.net" } };
const { findings } = await decide(mail);
// Show the findings to a person. If they say yes:
await decide({ ...mail, approval: { approver: "on-call", findings } });

await service.close();
redis?.close();
