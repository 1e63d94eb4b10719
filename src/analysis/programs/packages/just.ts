// just, as far as a justfile can be read without evaluating it. Any expression but a name or a string is unknown.
import { parentOf } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { absolutePath } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation } from "../program.ts";
import { findAbove, inFolder, noteUnseenTasks, readManifest, runLine } from "./manifests.ts";
import { type Recipe, recipeFollower, variableExpander } from "./recipes.ts";

interface JustRecipe extends Recipe {
  /** As written: `name`, `name="default"`, `*rest` or `+rest`. */
  readonly parameters: readonly string[];
}

const OPTIONS = `-f|--justfile= -d|--working-directory= --set== --shell= --color= --dotenv-filename= -E|--dotenv-path=
  -n|--dry-run -l|--list -s|--show -h|--help -V|--version`;
const RUNS_NOTHING = [
  "--dry-run",
  "--list",
  "--show",
  "--help",
  "--version",
  "--summary",
  "--dump",
  "--fmt",
  "--evaluate",
  "--init",
];
const HEADER = /^@?([\w-]+)(?![\w-])((?:[^:"']|"[^"]*"|'[^']*')*):(?!=)([^#]*)/;

function readJustfile(
  context: Context,
  file: string,
): { recipes: Map<string, JustRecipe>; variables: Map<string, string> } {
  const recipes = new Map<string, JustRecipe>();
  const variables = new Map<string, string>();
  // Aliases are added last, because the first recipe is the default.
  const aliases = new Map<string, JustRecipe>();
  let current: JustRecipe | undefined;
  for (const line of readManifest(context, file).split(/(?<!\\)\n/)) {
    context.analysis.step();
    if (/^(?:\s|$)/.test(line)) {
      current?.lines.push(line.trim());
      continue;
    }
    const [, alias, name, value = ""] = /^(?:export +|(alias) +)?([\w-]+) *:=(.*)/.exec(line) ?? [];
    const [, recipe, parameters = "", needs = ""] = HEADER.exec(line) ?? [];
    current = undefined;
    if (alias && name) aliases.set(name, { file, needs: [value.trim()], lines: [], parameters: [] });
    else if (name) variables.set(name, value.trim());
    else if (recipe) {
      const names = needs.replace(/"[^"]*"|'[^']*'/g, "").match(/[\w-]+/g) ?? [];
      current = {
        file,
        needs: [...names],
        lines: [],
        parameters: parameters.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? [],
      };
      recipes.set(recipe, current);
    }
  }
  return { recipes: new Map([...recipes, ...aliases]), variables };
}

export function just({ args, context }: Invocation): string | undefined {
  const parsed = parseArguments(args, { options: OPTIONS, stopAtOperand: true });
  const named = parsed.value("--justfile");
  const file = named ? absolutePath(context, named) : findAbove(context, ["justfile", "Justfile", ".justfile"]);
  if (parsed.has(...RUNS_NOTHING)) return;
  if (file === undefined) noteUnseenTasks(context, parsed.operands.slice(0, 1));
  if (file === undefined) return;
  const { recipes, variables } = readJustfile(context, file);
  const overrides = new Map<string, string>();
  const goals = new Map<string, string[]>();
  const words = parsed.operands;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const cut = word.indexOf("=");
    if (cut > 0) overrides.set(word.slice(0, cut), word.slice(cut + 1));
    const parameters = recipes.get(word)?.parameters ?? [];
    const count = /^[*+]/.test(parameters.at(-1) ?? "") ? words.length : parameters.length;
    if (cut <= 0) goals.set(word, words.slice(at + 1, at + 1 + count));
    at += count;
  }

  const expandVariable = variableExpander(context);
  const evaluate = (expression: string): string => {
    const literal = /^(["'])([^"']*)\1(?:\s*#.*)?$/.exec(expression)?.[2] ?? overrides.get(expression);
    const value = variables.get(expression);
    return literal ?? (value === undefined ? UNKNOWN : expandVariable(expression, () => evaluate(value)));
  };
  const run = (inner: Context, { lines, parameters }: JustRecipe, name: string): string => {
    const given = goals.get(name) ?? [];
    const values = new Map(
      parameters.map((parameter, index) => {
        const [, many, key = "", fallback] = /^([*+]?)\$?([\w-]*)(?:=(.*))?/.exec(parameter) ?? [];
        const value = many && index < given.length ? given.slice(index).join(" ") : given[index];
        return [key, value ?? (fallback === undefined && many ? "" : evaluate(fallback ?? ""))];
      }),
    );
    const fill = (line: string): string =>
      line.replace(/\{\{([^{}]*)\}\}/g, (_, inside: string) =>
        context.analysis.produced(values.get(inside.trim()) ?? evaluate(inside.trim())),
      );
    const [first = ""] = lines;
    if (first.startsWith("#!")) return /sh\b/.test(first) ? runLine(inner, fill(lines.join("\n"))) : "";
    return lines.map((line) => runLine(inner, fill(line.replace(/^[@-]+/, "")))).join("");
  };
  const place = inFolder(context, parsed.value("--working-directory") ?? parentOf(file));
  const follow = recipeFollower(place, (name) => recipes.get(name), run);
  return (goals.size > 0 ? [...goals.keys()] : [...recipes.keys()].slice(0, 1)).map(follow).join("");
}
