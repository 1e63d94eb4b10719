// Whole runs of each CLI verb that ends by itself, on a small input, and of importing the library.
import path from "node:path";
import { bash, CHECKOUT, CLI, createMachine, eventOf, inTurns, median, rounded } from "./support.mjs";

const transcript = {
  type: "assistant",
  message: { content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "ls" } }] },
};
const machine = createMachine({
  "agent-shield.toml": "",
  "../.claude/projects/p/1.jsonl": JSON.stringify(transcript),
  "../skill/SKILL.md": "---\nname: greet\ndescription: Greets the user.\n---\nRun greet.js.\n",
  "../skill/greet.js": 'console.log("hello");\n',
});
machine.node(machine.enable(), JSON.stringify(eventOf(machine.cwd, bash("git checkout -- src/app.ts"))));

const VERBS = [
  ["--version"],
  ["allow"],
  ["audit", "verify"],
  ["bench", path.join(CHECKOUT, "examples/traces.jsonl")],
  ["check", "ls"],
  ["doctor"],
  ["draft-policy", "--", process.execPath, path.join(CHECKOUT, "test/integrations/mcp/notes-server.mjs")],
  ["log"],
  ["maintain"],
  ["plugin", "status"],
  ["plugin", "enable", "--yes"],
  ["replay"],
  ["rules"],
  ["trust"],
  ["ui"],
  ["undo", "--list"],
  ["vet", "../skill"],
];
const nameOf = (args) => args.filter((word, at) => at === 0 || /^[a-z]+$/.test(word)).join(" ");
const jobs = {
  "empty Node": machine.emptyStart,
  "import the library": () => machine.node([path.join(CHECKOUT, "dist/index.js")]),
  ...Object.fromEntries(VERBS.map((args) => [nameOf(args), () => machine.node([CLI, ...args], "", [0, 1])])),
};
const times = await inTurns(jobs, Number(process.env.ROUNDS ?? 7));
const row = (own) => ({
  ms: Math.round(median(own)),
  "empty starts": rounded(median(own) / median(times["empty Node"]), 1),
});
console.table(Object.fromEntries(Object.entries(times).map(([name, own]) => [name, row(own)])));
