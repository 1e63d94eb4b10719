// What make and just share: named recipes that depend on each other, with variables in their lines.
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { followTask } from "./manifests.ts";

export interface Recipe {
  /** The file that it is written in. */
  readonly file: string;
  readonly needs: string[];
  readonly lines: string[];
}

/** Follows a recipe after those that it needs, and each of them once. */
export function recipeFollower<Kind extends Recipe>(
  context: Context,
  find: (name: string) => Kind | undefined,
  run: (inner: Context, recipe: Kind, name: string) => string,
): (name: string) => string {
  const followed = new Set<string>();
  const follow = (name: string): string => {
    const recipe = followed.has(name) ? undefined : find(name);
    followed.add(name);
    if (recipe === undefined) return "";
    return followTask(
      context,
      recipe.file,
      name,
      (inner) => recipe.needs.map(follow).join("") + run(inner, recipe, name),
    );
  };
  return follow;
}

/** Works out variables that refer to each other. One that refers to itself is unknown. */
export function variableExpander(context: Context): (name: string, expand: () => string) => string {
  const open = new Set<string>();
  return (name, expand) => {
    if (open.has(name)) return UNKNOWN;
    context.analysis.step();
    open.add(name);
    const value = context.analysis.nested(expand) ?? UNKNOWN;
    open.delete(name);
    return context.analysis.produced(value);
  };
}
