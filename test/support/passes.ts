// Plays the user's part when a harness cannot ask.
import fs from "node:fs";
import path from "node:path";
import { executable, type Sandbox } from "./sandbox.ts";

export const codeIn = (reason: string) => /agent-shield allow ([\da-f]{8})/.exec(reason)?.[1] ?? "";

/** `script` gives it a terminal. */
export function allowInTerminal({ spawn }: Sandbox, code: string, answer = "y") {
  const env = { SHIELD: executable("agent-shield"), CODE: code, USER: "tester", NO_COLOR: "1" };
  return spawn("script", ["-qec", '"$SHIELD" allow "$CODE"', "/dev/null"], { input: `${answer}\n`, env });
}

export function auditRows({ home }: Sandbox) {
  const lines = fs.readFileSync(path.join(home, ".agent-shield/audit.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}
