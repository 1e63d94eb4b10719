// The small tools that package scripts are written with.
import { globMatcher, hasGlob } from "../../../common/glob-pattern.ts";
import type { Context } from "../../context.ts";
import { removePaths } from "../../files.ts";
import { expandGlob } from "../../glob.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation, ProgramTable } from "../program.ts";
import { runLine } from "./manifests.ts";
import { nearestPackage, type Package, runScript, scriptNames, selectPackages } from "./package-json.ts";

/** Runs the scripts that a name or a pattern such as `build:*` picks. Words after it are their arguments. */
function runMatchingScripts(context: Context, task: string): string {
  const [pattern = "", ...args] = task.split(" ").filter((word) => word !== "" && word !== "--");
  const owner = nearestPackage(context);
  const matches = globMatcher(pattern);
  const isAsDeep = (name: string): boolean =>
    pattern.includes("**") || name.split(":").length === pattern.split(":").length;
  return scriptNames(owner)
    .filter((name) => matches(name) && isAsDeep(name))
    .map((name) => runScript(context, owner, name, { args }))
    .join("");
}

function removeMatches({ args, context }: Invocation): void {
  const parsed = parseArguments(args, { options: "-d|--dry-run --cwd= --impl= --tmp= --max-retries= --retry-delay=" });
  if (parsed.has("--dry-run", "--help", "-h")) return;
  const targets = parsed.operands.filter((pattern) => !pattern.startsWith("!"));
  const paths = targets.flatMap((pattern) =>
    hasGlob(pattern) ? expandGlob(context, pattern, { deep: true }) : pattern,
  );
  removePaths(context, paths, { recursive: true, force: true });
}

export const SCRIPT_TOOLS: ProgramTable = {
  "rimraf del-cli premove": removeMatches,
  shx({ args, context, stdin }) {
    const { operands } = parseArguments(args, { stopAtOperand: true });
    return operands.length === 0 ? undefined : context.run(operands, stdin);
  },
  "concurrently conc"({ args, context }) {
    const options = `-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes= -l|--prefix-length=
      -t|--timestamp-format= --name-separator= --hide= --restart-tries= --restart-after= --kill-signal= --teardown=`;
    const parsed = parseArguments(args, { options });
    const runOne = (line: string): string => {
      const shorthand = /^(?:npm|pnpm|yarn|bun|node|deno):(.*)/.exec(line)?.[1];
      return shorthand === undefined ? runLine(context, line) : runMatchingScripts(context, shorthand);
    };
    return [...parsed.operands, ...parsed.values("--teardown")].map(runOne).join("");
  },
  "npm-run-all npm-run-all2 run-s run-p"({ args, context }) {
    const { operands, dashesAt } = parseArguments(args, { options: "--max-parallel= --npm-path=" });
    return operands
      .slice(0, dashesAt)
      .map((task) => runMatchingScripts(context, task))
      .join("");
  },
  lerna({ args, context }) {
    const parsed = parseArguments(args, { options: "--scope= --ignore= --concurrency= --since=?" });
    const [verb, first = "", ...rest] = parsed.operands;
    if (verb !== "run" && verb !== "exec") return;
    const runIn = (member: Package): string =>
      verb === "run"
        ? runScript(context, member, first, { args: rest })
        : runLine(context.with({ cwd: member.folder }), first, rest);
    const members = selectPackages(context, parsed.values("--scope"));
    return (members.length > 0 ? members : [nearestPackage(context)]).map(runIn).join("");
  },
  nodemon({ args, context }) {
    const parsed = parseArguments(args, {
      options: "-x|--exec= -w|--watch= -e|--ext= -i|--ignore= -d|--delay= --config=",
    });
    const line = parsed.value("--exec");
    return line === undefined ? undefined : runLine(context, line, parsed.operands);
  },
  turbo({ args, context }) {
    const parsed = parseArguments(args, {
      options: "-F|--filter= --concurrency= --cache-dir= --output-logs= --ui= --log-order=",
    });
    if (parsed.has("--dry", "--dry-run", "--graph", "--help")) return;
    const tasks = parsed.operands.slice(parsed.operands[0] === "run" ? 1 : 0, parsed.dashesAt);
    const members = selectPackages(context, parsed.values("--filter"));
    return tasks.flatMap((task) => members.map((member) => runScript(context, member, task))).join("");
  },
};
