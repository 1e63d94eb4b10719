// make, as far as a makefile can be read without evaluating it. Functions and pattern rules are unknown.
import { childOf } from "../../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { absolutePath } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation } from "../program.ts";
import { inFolder, noteUnseenTasks, readManifest, runLine } from "./manifests.ts";
import { type Recipe, recipeFollower, variableExpander } from "./recipes.ts";

const OPTIONS = `-C|--directory= -f|--makefile|--file= -I|--include-dir= -o= -W= -j=? -l=? -O=?
  -n|--just-print|--recon|--dry-run -q|--question -t|--touch -v|--version -h|--help`;
const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(:{0,3}|[?+!])=(.*)/s;

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== "");
}

/** Where the bracket that opens at `start` closes. */
function closing(text: string, start: number): number {
  const [open, close] = text[start] === "(" ? "()" : "{}";
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && --depth === 0) return at;
  }
  return text.length;
}

class Makefile {
  readonly recipes = new Map<string, Recipe>();
  readonly variables: Map<string, string>;
  firstTarget: string | undefined;
  private readonly context: Context;
  private readonly overrides: ReadonlyMap<string, string>;
  private readonly included = new Set<string>();
  private readonly expandVariable: ReturnType<typeof variableExpander>;

  constructor(context: Context, overrides: ReadonlyMap<string, string>) {
    this.context = context;
    this.overrides = overrides;
    this.variables = new Map(Object.entries({ MAKE: "make", RM: "rm -f", CURDIR: context.cwd }));
    this.expandVariable = variableExpander(context);
  }

  expand(text: string): string {
    let result = "";
    let at = 0;
    for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
      const next = text[dollar + 1] ?? "";
      const bracketed = next === "(" || next === "{";
      const end = bracketed ? closing(text, dollar + 1) : dollar + 1;
      result +=
        text.slice(at, dollar) + (next === "$" ? "$" : this.valueOf(bracketed ? text.slice(dollar + 2, end) : next));
      at = end + 1;
    }
    return result + text.slice(at);
  }

  read(file: string): void {
    if (this.included.has(file)) return;
    this.included.add(file);
    let current: Recipe[] = [];
    let conditions = 0;
    let defining = false;
    for (const raw of readManifest(this.context, file).split(/(?<!\\)\n/)) {
      for (let each = 0; each <= current.length; each++) this.context.analysis.step();
      const line = (raw.replaceAll("\\\n", " ").split("#", 1)[0] ?? "").trim();
      if (defining) defining = line !== "endef";
      else if (raw.startsWith("\t") && current.length > 0) for (const { lines } of current) lines.push(raw.slice(1));
      else if (/^ifn?(?:eq|def)\b/.test(line)) conditions++;
      else if (line === "endif") conditions--;
      else if (line.startsWith("define ")) {
        defining = true;
        this.variables.set(wordsOf(line)[1] ?? "", UNKNOWN);
      } else if (line !== "" && !/^else\b/.test(line)) current = this.readStatement(file, line, conditions > 0);
    }
  }

  /** Returns the recipes that the indented lines after it belong to. */
  private readStatement(file: string, line: string, conditional: boolean): Recipe[] {
    const [, name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name !== undefined) {
      this.assign(name, operator, conditional || operator === "!" ? UNKNOWN : value.trim());
      return [];
    }
    const [head = "", ...inline] = line.split(";");
    if (/^[-s]?include\s/.test(line)) {
      // An included `.env` holds secrets, which are never read into a command.
      const paths = wordsOf(this.expand(line))
        .slice(1)
        .filter((path) => isKnown(path) && !/\.env\b/.test(path));
      this.context.analysis.nested(() => paths.map((path) => this.read(absolutePath(this.context, path))));
      return [];
    }
    const [targets = "", needs] = this.expand(head).split(/::?/);
    if (needs === undefined || needs.includes("=")) return [];
    return wordsOf(targets).map((target) => {
      if (!/^\.\w|%/.test(target)) this.firstTarget ??= target;
      const recipe = this.recipes.get(target) ?? { file, needs: [], lines: [] };
      for (const need of wordsOf(this.context.analysis.produced(needs))) recipe.needs.push(need);
      if (inline.length > 0) recipe.lines.push(inline.join(";"));
      this.recipes.set(target, recipe);
      return recipe;
    });
  }

  private assign(name: string, operator: string, value: string): void {
    const before = this.variables.get(name);
    if (operator === "?") this.variables.set(name, before ?? this.context.site.env?.(name) ?? value);
    else if (operator === "+") this.variables.set(name, before === undefined ? value : `${before} ${value}`);
    else this.variables.set(name, operator === "" ? value : this.expand(value).replaceAll("$", "$$$$"));
  }

  private valueOf(name: string): string {
    const value = this.overrides.get(name) ?? this.variables.get(name);
    if (value !== undefined) return this.expandVariable(name, () => this.expand(value));
    if (name === "shell pwd") return this.context.cwd;
    return /^\w{2,}$/.test(name) ? this.context.variable(name) : UNKNOWN;
  }
}

export function make({ args, context: outer, stdin }: Invocation): string | undefined {
  const parsed = parseArguments(args, { options: OPTIONS });
  if (parsed.has("--dry-run", "--question", "--touch", "--version", "--help")) return;
  const context = parsed.values("--directory").reduce(inFolder, outer);
  const settings = parsed.operands.map((word) => ASSIGNMENT.exec(word)).filter((match) => match !== null);
  const makefile = new Makefile(context, new Map(settings.map(([, name = "", , value = ""]) => [name, value])));
  const exists = (name: string): boolean => context.disk.kind(childOf(context.cwd, name)) !== undefined;
  const named = parsed.values("--file");
  for (const file of named.length > 0 ? named : ["GNUmakefile", "makefile", "Makefile"].filter(exists).slice(0, 1)) {
    if (file === "-" || file === "/dev/stdin") context.runCode("other", stdin ?? "");
    const path = absolutePath(context, file);
    // A makefile that was downloaded is code like any other.
    if (context.disk.kind(path) !== undefined) context.runFile("other", path);
    makefile.read(path);
  }

  const { recipes, variables } = makefile;
  const phony = new Set(recipes.get(".PHONY")?.needs);
  const outOfDate = (name: string): Recipe | undefined => {
    const recipe = recipes.get(name);
    return recipe?.needs.length === 0 && !phony.has(name) && exists(name) ? undefined : recipe;
  };
  const follow = recipeFollower(context, outOfDate, (inner, { lines, needs }, name) => {
    variables
      .set("@", name)
      .set("<", needs[0] ?? "")
      .set("^", needs.join(" "));
    const commands = lines.map((line) => makefile.expand(line).replace(/^[\s@+-]+/, ""));
    return (recipes.has(".ONESHELL") ? [commands.join("\n")] : commands).map((line) => runLine(inner, line)).join("");
  });
  // A bare number is the value of `-j` or `-l`.
  const goals = parsed.operands.filter((word) => !ASSIGNMENT.test(word) && !/^\d+$/.test(word));
  noteUnseenTasks(
    context,
    goals.filter((goal) => !recipes.has(goal)),
  );
  return (goals.length > 0 ? goals : [variables.get(".DEFAULT_GOAL") ?? makefile.firstTarget ?? ""])
    .map(follow)
    .join("");
}
