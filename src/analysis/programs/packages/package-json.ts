// package.json: which packages a command means, and their scripts.
import { globMatcher } from "../../../common/glob-pattern.ts";
import { baseName, childOf, isWithin, parentOf } from "../../../common/paths.ts";
import type { Context } from "../../context.ts";
import { expandGlob } from "../../glob.ts";
import { absolutePath } from "../../locate.ts";
import {
  type Fields,
  fieldsAt,
  findAbove,
  foldersAbove,
  followTask,
  noteUnseenTasks,
  readFields,
  readManifest,
  runLine,
  stringsOf,
} from "./manifests.ts";

export interface Package {
  readonly folder: string;
  readonly fields: Fields;
}

const MANIFEST = "package.json";
/** `**` in a workspace pattern is followed this far, which keeps the search out of deep trees. */
const ANY_DEPTH = ["*", "*/*", "*/*/*"];

export function packageIn(context: Context, folder: string): Package {
  return { folder, fields: readFields(context, childOf(folder, MANIFEST)) };
}

export function nearestPackage(context: Context): Package {
  const path = findAbove(context, [MANIFEST]);
  if (path !== undefined) return packageIn(context, parentOf(path));
  if (!context.site.elsewhere) return { folder: context.cwd, fields: {} };
  // A container or server that the project reaches most likely holds a copy of the project.
  const here = context.with({ elsewhere: undefined });
  return { folder: context.cwd, fields: packageIn(here, here.workspace.project).fields };
}

/** The items of the `packages` list. The YAML library is too slow to load for one list of strings. */
function pnpmPatterns(yaml: string): string[] {
  const block = yaml.split(/^(?=[A-Za-z])/m).find((each) => each.startsWith("packages:")) ?? "";
  const items = block
    .slice("packages:".length)
    .replace(/#.*/g, "")
    .split(/[\s,[\]"']+/);
  return items.filter((item) => item !== "" && item !== "-");
}

/** The members of the workspace that holds the working folder. */
export function workspacePackages(context: Context): Package[] {
  for (const folder of foldersAbove(context)) {
    const { workspaces } = packageIn(context, folder).fields;
    const patterns = [
      ...stringsOf(workspaces),
      ...stringsOf(fieldsAt(workspaces).packages),
      ...pnpmPatterns(readManifest(context, childOf(folder, "pnpm-workspace.yaml"))),
    ];
    if (patterns.length === 0) continue;
    const root = context.with({ cwd: folder });
    const manifests = patterns
      .filter((pattern) => !pattern.startsWith("!"))
      .flatMap((pattern) => ANY_DEPTH.map((depth) => pattern.replace("**", depth)))
      .filter((pattern, index, all) => pattern !== all[index - 1])
      .flatMap((pattern) => expandGlob(root, childOf(pattern, MANIFEST)))
      .filter((path) => !path.includes("node_modules/"));
    return [...new Set(manifests)].map((path) => packageIn(context, parentOf(absolutePath(root, path))));
  }
  return [];
}

/** The members that `--workspace` or `--filter` pick, by name or folder. With no selector, all of them. */
export function selectPackages(context: Context, selectors: readonly string[]): Package[] {
  const testFor = (selector: string) => {
    const plain = selector.replace(/^!?(?:\.\.\.\^?)?\{?|\}?(?:\[[^[\]]*\])?(?:\^?\.\.\.)?$/g, "") || "*";
    const [byName, byFolder] = [globMatcher(plain), globMatcher(absolutePath(context, plain))];
    return ({ folder, fields }: Package): boolean =>
      stringsOf(fields.name).some((name) => byName(name) || byName(baseName(name))) ||
      byFolder(folder) ||
      isWithin(folder, absolutePath(context, plain));
  };
  const wanted = selectors.filter((selector) => !selector.startsWith("!")).map(testFor);
  const unwanted = selectors.filter((selector) => selector.startsWith("!")).map(testFor);
  return workspacePackages(context).filter(
    (member) => (wanted.length === 0 || wanted.some((test) => test(member))) && !unwanted.some((test) => test(member)),
  );
}

export function scriptNames({ fields }: Package): string[] {
  return Object.keys(fieldsAt(fields, "scripts"));
}

/** Notes the scripts that `npm pkg set scripts.name=text` adds, for a later part of the command that runs them. */
export function setScripts(context: Context, settings: readonly string[]): void {
  const added = settings.map((setting) => /^scripts\.([^=]+)=(.*)/s.exec(setting)).filter((match) => match !== null);
  if (added.length === 0) return;
  const { folder, fields } = nearestPackage(context);
  const scripts = {
    ...fieldsAt(fields, "scripts"),
    ...Object.fromEntries(added.map(([, name, text]) => [name, text])),
  };
  context.disk.put(childOf(folder, MANIFEST), { is: "file", data: JSON.stringify({ ...fields, scripts }) });
}

interface ScriptRun {
  readonly args?: readonly string[];
  readonly stdin?: string;
  /** Leaves out the `pre` and `post` scripts. */
  readonly alone?: boolean;
}

export function runScript(context: Context, owner: Package, name: string, run: ScriptRun = {}): string {
  const scripts = fieldsAt(owner.fields, "scripts");
  if (!Object.hasOwn(scripts, name)) noteUnseenTasks(context, [name]);
  const runOne = (event: string): string => {
    const line = scripts[event];
    if (typeof line !== "string") return "";
    const env = new Map([["INIT_CWD", context.cwd]]);
    for (const key of ["name", "version"]) {
      for (const value of stringsOf(owner.fields[key])) env.set(`npm_package_${key}`, value);
    }
    const home = context.with({ cwd: owner.folder }).withEnv(env);
    return followTask(home, childOf(owner.folder, MANIFEST), event, (inner) =>
      event === name ? runLine(inner, line, run.args, run.stdin) : runLine(inner, line),
    );
  };
  return (run.alone ? [name] : [`pre${name}`, name, `post${name}`]).map(runOne).join("");
}
