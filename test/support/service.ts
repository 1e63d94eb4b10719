// The built `agent-shield serve`, on a free loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { createSandbox, executable } from "./sandbox.ts";

export const MAIL_POLICY = {
  extends: "strict",
  limits: { max_tool_calls: 137, max_identical_calls: 1_000 },
  tools: {
    look: {},
    read_inbox: { labels: ["untrusted", "confidential"] },
    send_mail: { labels: ["external"] },
    list_payees: { trusted_fields: ["iban"] },
    pay: { args: { to: { destination: true } } },
  },
};

export async function startService(...flags: string[]) {
  const sandbox = createSandbox();
  fs.writeFileSync(path.join(sandbox.project, "policy.json"), JSON.stringify(MAIL_POLICY));
  const args = [executable("agent-shield"), "serve", "--policy", "policy.json", "--port", "0", "--json", ...flags];
  const child = spawn(process.execPath, args, {
    env: sandbox.env,
    cwd: sandbox.project,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  onTestFinished(async () => void (child.kill("SIGKILL") && (await exited)));
  const { url, tokenFile } = JSON.parse(String(await Promise.race([once(child.stdout, "data"), exited])));
  const headers = { authorization: `Bearer ${fs.readFileSync(tokenFile, "utf8").trim()}` };
  const request = (at: string, init: RequestInit = {}) => fetch(url + at, { headers, ...init });
  const post = async (at: string, body: object) =>
    JSON.parse(await (await request(at, { method: "POST", body: JSON.stringify(body) })).text());
  const decide = (body: object) => post("/v1/decisions", { session: "s", ...body });
  return { ...sandbox, child, exited, url, tokenFile, headers, request, post, decide };
}
