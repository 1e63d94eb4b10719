// What each wiring adds to a Bash call inside the real Claude Code. After a build:
//   PEER="node /path/to/another-guard.js" CALLS=300 npm run test:e2e -- --mode bench
// PEER is another guard's PreToolUse command, with its words split at spaces.
import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { bash, CLAUDE, runClaudeCode } from "../e2e/support/claude-code.ts";
import { merge } from "../support/claude-code.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";

const CALLS = Number(process.env.CALLS ?? 300);
const COMMANDS = ["ls -la", "echo one && echo two | wc -l", "cat README.md | head -5", "mkdir -p out && touch out/a"];
const [command, ...args] = process.env.PEER?.split(" ") ?? [];

const WIRINGS: Record<string, (sandbox: Sandbox) => unknown> = {
  none: () => {},
  resident: ({ plugin }) => expect(plugin("enable", "--resident", "--yes").status).toBe(0),
  "one-shot": ({ plugin }) => expect(plugin("enable", "--yes").status).toBe(0),
  ...(command && {
    peer: ({ settings }: Sandbox) => {
      const handler = { type: "command", command, args, onFailure: "block" };
      merge(settings, { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [handler] }] } });
    },
  }),
};

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

it("times a Bash call under each wiring", { timeout: 1_800_000 }, async () => {
  const names = Object.keys(WIRINGS);
  const times = names.map((): number[] => []);
  // All the sessions stay open and take turns, one call each, so that a change in load falls on them alike.
  const waiting: (() => void)[] = [];
  const turn = () => new Promise<void>((go) => waiting.push(go) >= names.length && waiting.shift()?.());
  const sessions = Object.values(WIRINGS).map(async (wire, at) => {
    const sandbox = createSandbox();
    sandbox.env.PATH = `${path.dirname(CLAUDE)}:${sandbox.env.PATH}`;
    fs.writeFileSync(path.join(sandbox.project, "README.md"), "# project\n");
    wire(sandbox);
    let began: number | undefined;
    const steps = Array.from({ length: CALLS + 1 }, (_, call) =>
      bash(COMMANDS[call % COMMANDS.length] ?? "", async () => {
        if (began !== undefined) times[at]?.push(performance.now() - began);
        await (call < CALLS ? turn() : waiting.shift()?.());
        began = performance.now();
      }),
    );
    const { results, prompts } = await runClaudeCode(sandbox, steps);
    expect([prompts, results.filter(({ isError }) => isError)]).toEqual([[], []]);
  });
  await Promise.all(sessions);
  const rows = times.map((own, at) => {
    const added = median(own.map((ms, call) => ms - (times[0]?.[call] ?? Number.NaN)));
    return `${names[at]}: median ${median(own).toFixed(1)} ms a call, ${added.toFixed(1)} ms more than with no hook`;
  });
  process.stdout.write(`${rows.join("\n")}\n`);
});
