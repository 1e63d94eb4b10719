// Whether git will ignore a file, where git cannot be asked: the rules are about to change, or there is no repository yet.
import { globMatcher } from "../../common/glob-pattern.ts";
import { LIMITS } from "../../common/limits.ts";
import { baseName, below, childOf, isWithin, lineage, parentOf } from "../../common/paths.ts";
import type { Workspace } from "../../model/workspace.ts";

function matches(line: string, relative: string, isFolder: boolean): boolean {
  if (line.endsWith("/") && !isFolder) return false;
  const pattern = line.replace(/\/$/, "").replace(/^\*\*\/(?=[^/]*$)/, "");
  if (!pattern.includes("/")) return globMatcher(pattern)(baseName(relative));
  const anchored = pattern.replace(/^\//, "");
  if (anchored.includes("**"))
    return [anchored, anchored.replaceAll("**/", "")].some((each) => globMatcher(each)(relative));
  return anchored.split("/").length === relative.split("/").length && globMatcher(anchored)(relative);
}

/** Undefined when no line speaks of the file, or of a folder that holds it. */
function verdictOn(file: string, root: string, textOf: (ignoreFile: string) => string): boolean | undefined {
  const inRoot = (path: string): string[] => lineage(path).filter((each) => isWithin(each, root));
  const lastWordOn = (path: string): boolean | undefined => {
    for (const folder of inRoot(parentOf(path))) {
      const line = textOf(childOf(folder, ".gitignore"))
        .split("\n")
        .map((each) => each.trimEnd())
        .findLast((each) => /^[^#]/.test(each) && matches(each.replace(/^!/, ""), below(path, folder), path !== file));
      if (line !== undefined) return !line.startsWith("!");
    }
    return;
  };
  return inRoot(parentOf(file)).some((folder) => folder !== root && lastWordOn(folder)) || lastWordOn(file);
}

/** `edits` holds the new text of `.gitignore` files. `folder` stands for the root of a repository that is yet to be made. */
export function willBeIgnored(
  file: string,
  folder: string,
  edits: ReadonlyMap<string, string> | undefined,
  workspace: Workspace,
): boolean {
  const repository = workspace.repository(folder);
  const root = repository?.root ?? folder;
  const onDisk = (path: string): string => workspace.readText(path, LIMITS.scriptBytes) ?? "";
  const after = verdictOn(file, root, (path) => edits?.get(path) ?? onDisk(path));
  // With no line before or after, git's other lists decide.
  return after ?? (verdictOn(file, root, onDisk) === undefined && repository?.ignores(file) === true);
}
