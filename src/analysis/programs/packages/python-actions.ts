// What Python's package managers do, once a command has been recognised.
import { sendRequest } from "../../network.ts";
import type { Call, Row } from "../catalogue/define.ts";
import { namesEverything } from "../catalogue/sweeps.ts";
import { noteFetchedTools, noteInstalls, runTool } from "./installs.ts";
import { whereRun } from "./rows.ts";

export function pipInstall(call: Call): void {
  const { options } = call;
  const remoteLists = options.values("--requirement", "--requirements").filter((list) => list.includes("://"));
  noteInstalls(whereRun(call), "pypi", [...call.operands, ...options.values("--editable"), ...remoteLists]);
}

export const UNINSTALLS_ALL: Row = {
  options: "-r|--requirement=",
  when: (call) => namesEverything(call, call.options.values("-r")),
  subject: "system-settings",
  does: "Uninstalls every package in this Python environment, also those that no manifest names.",
  instead: "Make a fresh virtual environment instead.",
};

export function extras({ options }: Call): string[] {
  // A comma parts two packages, unless it stands inside one's extras or version range.
  return options.values("--with").flatMap((list) => (list.includes("[") ? list : list.split(/,(?=\s*[A-Za-z])/)));
}

export const RUNS_TOOL: Row = {
  options: "--spec= --pip-args=",
  stopAtOperand: 1,
  run(call) {
    noteFetchedTools(call.context, "pypi", extras(call));
    return runTool(whereRun(call), "pypi", call.operands, call.options.values("--from", "--spec"), call.stdin);
  },
};

export function uvRun(call: Call): string | undefined {
  const { operands, options, stdin } = call;
  const context = call.options.value("--directory") === undefined ? call.context : whereRun(call);
  const [first] = operands;
  noteFetchedTools(whereRun(call), "pypi", extras(call));
  if (first === undefined) return;
  if (/^https?:/i.test(first)) return context.runCode("python", sendRequest(context, { url: first, method: "GET" }));
  if (options.has("--module")) return context.run(["python", "-m", ...operands], stdin);
  const isScript = first === "-" || /\.pyw?$/.test(first) || options.has("--script");
  return context.run(isScript ? ["python", ...operands] : operands, stdin);
}
