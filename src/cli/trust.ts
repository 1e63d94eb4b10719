import path from "node:path";
import type { Command } from "commander";
import { displayText } from "../common/display.ts";
import type { Config } from "../policy/config.ts";
import { combineLayers } from "../policy/layering.ts";
import { canonicalPath, loadConfig, PROJECT_FILE } from "../policy/load-config.ts";
import { readConfigText } from "../policy/read-config.ts";
import { describeProblem, readSource } from "../policy/source.ts";
import { setTrust } from "../policy/trust-store.ts";
import { createWorkspace } from "../workspace/index.ts";
import { print, printJson } from "./terminal.ts";

interface Options {
  readonly revoke?: boolean;
  readonly json?: boolean;
}

/** The project file nearest to the working folder, among those that a hook would read. */
function nearestFile({ layers }: Config): string | undefined {
  return layers.findLast(({ kind }) => kind === "project")?.source;
}

/** Pins the file, and says in words what it may now loosen. */
function pin(file: string, home: string): string[] {
  const source = readSource(file) ?? { error: "There is no such file. agent-shield init writes one." };
  if ("error" in source) throw new Error(`${file}: ${source.error}`);
  const { file: policy, problems } = readConfigText(file, source.text);
  if (problems.length > 0)
    throw new Error(["A file with mistakes cannot be trusted.", ...problems.map(describeProblem)].join("\n"));
  setTrust(home, file, source.text);
  const ignored = (mayLoosen: boolean): string[] =>
    combineLayers([{ kind: "project", source: file, mayLoosen, policy }], home).warnings.map(
      ({ message }) => message.split(" ")[0] ?? "",
    );
  const stillIgnored = ignored(true);
  const valuesOf = (key: string): unknown[] => {
    const value = key.split(".").reduce<unknown>((table, name) => Reflect.get(Object(table), name), policy);
    return key === "exceptions" && Array.isArray(value) ? value : [value];
  };
  return ignored(false)
    .filter((key) => !stillIgnored.includes(key))
    .flatMap((key) => valuesOf(key).map((value) => displayText(`${key} = ${JSON.stringify(value)}`, 2_000)));
}

function trust(given: string | undefined, { revoke = false, json }: Options): void {
  const workspace = createWorkspace({ cwd: process.cwd() });
  const named = path.resolve(given ?? nearestFile(loadConfig()) ?? workspace.project);
  const file = canonicalPath(
    workspace.kind(workspace.realPath(named.replaceAll(path.sep, "/"))) === "folder"
      ? path.join(named, PROJECT_FILE)
      : named,
    workspace,
  );
  if (revoke) setTrust(workspace.home, file, undefined);
  const loosens = revoke ? [] : pin(file, workspace.home);
  if (json) printJson({ path: file, trusted: !revoke, loosens });
  else if (revoke) print(`${displayText(file)} may now only tighten the guard.`);
  else {
    const summary = loosens.length > 0 ? "It loosens:" : "It loosens none of the defaults.";
    print(`Trusted ${displayText(file)} until it next changes. ${summary}`, ...loosens.map((line) => `  ${line}`));
  }
}

export function register(program: Command): void {
  program
    .command("trust")
    .description(`let a project's ${PROJECT_FILE}, exactly as it is now, lift the guard's questions`)
    .argument("[file]", "the file, or its folder (default: this project's)")
    .option("--revoke", "take the trust away")
    .option("--json", "print JSON")
    .action(trust);
}
