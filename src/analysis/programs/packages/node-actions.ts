// What npm, pnpm, Yarn and Bun have in common, once a command has been recognised.
import { childOf, parentOf } from "../../../common/paths.ts";
import type { Context } from "../../context.ts";
import type { Call, Row, Rows } from "../catalogue/define.ts";
import { noteFetchedTools, noteInstalls, noteNodeRemovals, runTool } from "./installs.ts";
import { findAbove, inFolder, runLine } from "./manifests.ts";
import { nearestPackage, type Package, runScript, scriptNames, selectPackages, setScripts } from "./package-json.ts";
import { publishes, whereRun, withoutDashes } from "./rows.ts";

const INSTALL_EVENTS = ["install", "prepare"];
const PUBLISH_EVENTS = ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"];

function startingPoint(call: Call): Context {
  const context = inFolder(whereRun(call), call.options.value("--prefix"));
  const root = call.options.has("--workspace-root") ? findAbove(context, ["pnpm-workspace.yaml"]) : undefined;
  return root === undefined ? context : context.with({ cwd: parentOf(root) });
}

/** The workspace members that the options pick. Undefined when they pick none. */
function chosenMembers(call: Call): Package[] | undefined {
  const selectors = call.options.values("--workspace", "--filter", "--filter-prod");
  if (selectors.length === 0 && !call.options.has("--workspaces", "--recursive")) return;
  return selectPackages(startingPoint(call), selectors);
}

function chosenPackages(call: Call): Package[] {
  return chosenMembers(call) ?? [nearestPackage(startingPoint(call))];
}

/** Where a command runs: in each chosen member, or where the manager was started. */
function chosenPlaces(call: Call): Context[] {
  const members = chosenMembers(call) ?? [];
  return members.length === 0 ? [startingPoint(call)] : members.map(({ folder }) => call.context.with({ cwd: folder }));
}

export function runNamedScript(call: Call, name: string, args: readonly string[]): string {
  const run = { args, stdin: call.stdin, alone: call.options.has("--ignore-scripts") };
  return chosenPackages(call)
    .map((owner) => runScript(call.context, owner, name, run))
    .join("");
}

/** Runs a script, or else hands the words to `otherwise`, as `pnpm vitest` and `yarn tsc` do. */
export function scriptOr(otherwise: (context: Context, argv: readonly string[], stdin?: string) => string): Row {
  return {
    stopAtOperand: 1,
    run(call) {
      const [name, ...rest] = call.operands;
      if (name === undefined) return;
      const args = withoutDashes(rest);
      // No program has a colon in its name.
      if (
        (name.includes(":") && !/[./]/.test(name)) ||
        chosenPackages(call).some((owner) => scriptNames(owner).includes(name))
      )
        return runNamedScript(call, name, args);
      return chosenPlaces(call)
        .map((place) => otherwise(place, [name, ...args], call.stdin))
        .join("");
    },
  };
}

function runOwnEvents(call: Call, events: readonly string[], alone: boolean): void {
  if (call.options.has("--ignore-scripts")) return;
  for (const owner of chosenPackages(call)) {
    for (const event of events) runScript(call.context, owner, event, { alone });
  }
}

export function install(call: Call): void {
  if (call.options.has("--dry-run")) return;
  // A switch may be followed by its value, as in `--audit false`.
  const specs = call.operands.filter((word) => word !== "true" && word !== "false");
  noteInstalls(startingPoint(call), "npm", specs);
  if (specs.length === 0) runOwnEvents(call, INSTALL_EVENTS, false);
}

export function uninstall({ context, operands, options }: Call): void {
  if (!options.has("--dry-run")) noteNodeRemovals(context, operands);
}

/** Runs a command that is already installed. */
export const EXECUTES: Row = {
  options: "-c|--shell-mode",
  stopAtOperand: 1,
  run(call) {
    const { operands, stdin } = call;
    const inShell = call.options.has("--shell-mode") || (call.name !== "pnpm" && operands[0]?.includes(" "));
    if (operands.length === 0) return;
    return chosenPlaces(call)
      .map((place) => (inShell ? runLine(place, operands.join(" "), [], stdin) : place.run(operands, stdin)))
      .join("");
  },
};

/** Runs a package's command, and fetches the package if it is missing. */
export function fetchAndRun(call: Call): string {
  const { options, operands, stdin } = call;
  const packages = options.values("--package");
  const line = options.value("--call") ?? (options.has("--shell-mode") ? operands.join(" ") : undefined);
  const runIn = (place: Context): string => {
    if (line !== undefined) {
      noteFetchedTools(place, "npm", packages);
      return runLine(place, line, [], stdin);
    }
    if (operands.length > 0 && options.has("--no", "--no-install", "--offline")) return place.run(operands, stdin);
    return runTool(place, "npm", operands, packages, stdin);
  };
  return chosenPlaces(call).map(runIn).join("");
}

/** `npm create vite` runs the package create-vite, and `npm create @scope` runs @scope/create. */
export const CREATES: Row = {
  stopAtOperand: 1,
  run({ context, operands: [spec, ...args] }) {
    if (spec === undefined) return;
    const scoped = /^(@[^/@]+)(\/?)(.*)$/s.exec(spec);
    const name = scoped ? `${childOf(scoped[1] ?? "", "create")}${scoped[2] ? "-" : ""}${scoped[3]}` : `create-${spec}`;
    return runTool(context, "npm", [name, ...args], []);
  },
};

function runPublishEvents(call: Call): void {
  runOwnEvents(call, PUBLISH_EVENTS, true);
}

const UNLESS_DRY: Row = { unless: "--dry-run" };

export const SHARED_COMMANDS: Readonly<Record<string, Rows>> = {
  "pm? pkg set": (call) => setScripts(startingPoint(call), call.operands),
  "token create": { prints: "a new npm token" },
  "token revoke|rm|delete": publishes("Revokes the npm token {}, which locks out whatever uses it."),
  "npm? stage publish|approve": publishes(
    "Runs {command}, a step in publishing this package to the registry.",
    UNLESS_DRY,
  ),
  "team|org add|set|rm|destroy": publishes("Changes who may publish the organisation's packages: {}."),
  "trust github|gitlab|circleci|revoke": publishes("Changes which workflow may publish {|this package}.", UNLESS_DRY),
  "npm? pub[lish]": [
    publishes("Publishes this package to the registry, where a version cannot be replaced.", {
      ...UNLESS_DRY,
      instead: "Use --dry-run to see what would be published.",
      run: runPublishEvents,
    }),
    { run: runPublishEvents },
  ],
  "unp[ublish]": publishes(
    "Removes {|this package} from the registry, which breaks whatever depends on it.",
    UNLESS_DRY,
  ),
  "dep[recate]": publishes("Marks {1} as deprecated for everyone who installs it.", UNLESS_DRY),
  "npm? dist-tag|dist-tags|tag add|set|rm|remove|del": publishes("Changes which published version a tag installs: {}."),
  "owner|author add|rm|remove": publishes("Changes who may publish a package: {}."),
  "access set|grant|revoke|public|restricted": publishes("Changes who can reach a published package: {}."),
};
