import fs from "node:fs";
import path from "node:path";
import { type Command, Option } from "commander";
import { displayText } from "../common/display.ts";
import { errorCode } from "../common/errors.ts";
import { PROJECT_FILE, userConfigPath } from "../policy/load-config.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../storage/files.ts";
import { createWorkspace } from "../workspace/index.ts";
import { print, printJson } from "./terminal.ts";

interface Options {
  readonly user?: boolean;
  readonly app?: boolean;
  readonly json?: boolean;
}

const NEXT_STEPS = {
  project: "Its rules apply at once. To let its exceptions apply too, run agent-shield trust.",
  user: "It applies to every project, from the next tool call.",
  application: 'Load it with Shield.fromPolicy("policy.yaml").',
};

function init(folder: string | undefined, options: Options): void {
  if (folder !== undefined && !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`"${folder}" is not a folder.`);
  const cwd = path.resolve(folder ?? ".");
  const { home, project } = createWorkspace({ cwd });
  const kind = options.user ? "user" : options.app ? "application" : "project";
  const target = {
    project: path.join(folder === undefined ? project : cwd, PROJECT_FILE),
    user: userConfigPath(home),
    application: path.join(cwd, "policy.yaml"),
  }[kind];
  // The package's root is two folders up, from the source and from the built chunk alike.
  const template = fs.readFileSync(new URL(`../../templates/config/${kind}${path.extname(target)}`, import.meta.url));
  if (options.user) makePrivateFolder(path.dirname(target));
  try {
    fs.writeFileSync(target, template, { flag: "wx", mode: options.user ? PRIVATE_FILE : undefined });
  } catch (error) {
    throw errorCode(error) === "EEXIST" ? new Error(`${target} already exists, and was left as it is.`) : error;
  }
  if (options.json) printJson({ path: target, kind });
  else print(`Wrote ${displayText(target)}`, NEXT_STEPS[kind]);
}

export function register(program: Command): void {
  program
    .command("init")
    .description(`write a commented ${PROJECT_FILE} to start from`)
    .argument("[folder]", "where to put it (default: the project's root)")
    .option("--user", "write ~/.agent-shield/config.toml instead")
    .addOption(new Option("--app", "write policy.yaml for an application's tools instead").conflicts("user"))
    .option("--json", "print JSON")
    .action(init);
}
