// A call and its result in the hosts that stay running, and what a long session does to them and to the one-shot hook.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import openclaw from "../../plugins/openclaw/dist/index.js";
import { bash, createMachine, eventOf, inTurns, median, rounded } from "./support.mjs";

const LONG_SESSION = 10_000;
const machine = createMachine();
const hook = machine.enable();
process.env.HOME = machine.home;

/** One call in ten reads a page, so the session has ever more to remember. */
function step(at) {
  const url = `https://docs${at}.example.com/page`;
  return at % 10 === 0
    ? [
        { tool_name: "WebFetch", tool_input: { url } },
        { result: `See ${url}/next, or write to team${at}@example.com.` },
      ]
    : [bash(`grep -rn name${at} src | head`), { stdout: `src/app.ts:${at}: name\n`, stderr: "" }];
}

const server = spawn(process.execPath, [hook[0], "--resident"], {
  ...machine.options,
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = createInterface(server.stdout);

async function resident(event) {
  const asText = Object.entries(event).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const params = { name: "event", arguments: Object.fromEntries(asText) };
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
  const [line] = await once(replies, "line");
  return JSON.parse(line).result.content[0].text;
}

const claudeCode = (send) => async (session_id, at) => {
  const [call, tool_response] = step(at);
  const event = eventOf(machine.cwd, { ...call, session_id });
  const answer = await send(event);
  if (answer !== "") throw new Error(answer);
  await send({ ...event, hook_event_name: "PostToolUse", tool_response });
};

const handlers = {};
openclaw.register({
  runtime: { agent: { resolveAgentWorkspaceDir: () => machine.cwd } },
  on() {},
  registerTrustedToolPolicy: ({ evaluate }) => Object.assign(handlers, { evaluate }),
  registerAgentToolResultMiddleware: (screen) => Object.assign(handlers, { screen }),
});

const HOSTS = {
  "resident server": claudeCode(resident),
  "one-shot hook": claudeCode((event) => machine.node(hook, JSON.stringify(event)).stdout),
  "OpenClaw plugin"(sessionId, at) {
    const [{ tool_input: params }, response] = step(at);
    const call = { toolName: params.url ? "web_fetch" : "exec", toolCallId: `call-${at}` };
    const answer = handlers.evaluate({ ...call, params }, { sessionId });
    if (answer.block || answer.requireApproval) throw new Error(JSON.stringify(answer));
    const content = [{ type: "text", text: response.stdout ?? response.result }];
    handlers.screen({ ...call, args: params, result: { content } }, { sessionId });
  },
};

try {
  const rows = {};
  for (const [name, host] of Object.entries(HOSTS)) {
    const isOneShot = name === "one-shot hook";
    // The one-shot hook goes on with the session that the server has filled.
    if (!isOneShot) for (let at = 0; at < LONG_SESSION; at++) await host("long", at);
    const early = [];
    const late = [];
    for (let round = 0; round < (isOneShot ? 3 : 30); round++) {
      const young = `${name} ${round}`;
      let [short, long] = [0, LONG_SESSION + round * 20];
      while (short < 8) await host(young, short++);
      const times = await inTurns({ early: () => host(young, short++), late: () => host("long", long++) }, 10);
      early.push(...times.early);
      late.push(...times.late);
    }
    rows[name] = {
      "call 10, ms": rounded(median(early)),
      "call 10,000, ms": rounded(median(late)),
      ratio: rounded(median(late) / median(early)),
    };
  }
  console.table(rows);
} finally {
  server.stdin.end();
}
