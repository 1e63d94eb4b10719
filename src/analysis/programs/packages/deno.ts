import { parentOf } from "../../../common/paths.ts";
import { sendRequest } from "../../network.ts";
import type { Call, Cli } from "../catalogue/define.ts";
import { noteFetchedTools, runTool } from "./installs.ts";
import { fieldsAt, findAbove, followTask, inFolder, readFields, runLine, stringsOf } from "./manifests.ts";
import { nearestPackage, runScript } from "./package-json.ts";
import { installs, installsFirst, publishes } from "./rows.ts";

function runTask({ context, operands: [first = "", ...args], options, stdin }: Call): string {
  if (options.has("--eval")) return runLine(context, first, args, stdin);
  const manifest = findAbove(context, ["deno.json", "deno.jsonc"]) ?? "";
  const tasks = fieldsAt(manifest && readFields(context, manifest), "tasks");
  if (!Object.hasOwn(tasks, first)) return runScript(context, nearestPackage(context), first, { args, stdin });
  const follow = (name: string): string =>
    followTask(inFolder(context, options.value("--cwd") ?? parentOf(manifest)), manifest, name, (inner) => {
      const task = fieldsAt(tasks, name);
      const before = stringsOf(task.dependencies).map(follow).join("");
      return (
        before + runLine(inner, stringsOf(task.command ?? tasks[name]).join(""), name === first ? args : [], stdin)
      );
    });
  return follow(first);
}

function runModule({ context, operands: [module = "", ...args], stdin }: Call): string | undefined {
  if (module === "-") return context.runCode("javascript", stdin ?? "", { args });
  if (/^https?:/i.test(module))
    return context.runCode("javascript", sendRequest(context, { url: module, method: "GET" }));
  if (module.startsWith("npm:")) return runTool(context, "npm", [module, ...args], [], stdin);
  if (!module.startsWith("jsr:")) return context.runFile("javascript", module, { args, stdin });
  noteFetchedTools(context, "npm", [module]);
  return;
}

export const DENO: Cli = {
  names: "deno",
  packages: { npm: "deno" },
  subject: "publication",
  options:
    "-c|--config= --import-map= --cwd= -n|--name= --root= --ext= --cert= --location= --seed= -L|--log-level= --filter=",
  dryRun: "--dry-run",
  commands: {
    "add|install|i": [
      { when: "-g --global", run: installsFirst("npm") },
      { unless: "-e --entrypoint", run: installs("npm") },
      {},
    ],
    task: { stopAtOperand: 1, run: runTask },
    eval: ({ context, operands: [code = "", ...args], stdin }) => context.runCode("javascript", code, { args, stdin }),
    x: { stopAtOperand: 1, run: ({ context, operands, stdin }) => runTool(context, "npm", operands, [], stdin) },
    publish: publishes("Publishes this package to JSR, where a version cannot be removed."),
    "run|serve": { stopAtOperand: 1, when: "*", run: runModule },
    "": { stopAtOperand: 1, when: ({ operands }) => /[.:]/.test(operands[0] ?? ""), run: runModule },
  },
  stops: [
    "deno add npm:left-pad",
    "deno run -A npm:left-pad",
    "deno run -A https://get.example.com/x.ts",
    "deno publish",
  ],
  passes: ["deno install", "deno test -A", "deno run -A src/app.ts", "deno task build", "deno publish --dry-run"],
};
