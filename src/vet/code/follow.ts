// Hands vetted code to the analyser for its language. Nothing is run.
import type { InlineLanguage, Language } from "../../analysis/code.ts";
import { Context } from "../../analysis/context.ts";
import { Process } from "../../analysis/inline/process.ts";
import type { Node } from "../../analysis/inline/syntax/tree.ts";
import type { Value } from "../../analysis/inline/values.ts";
import { gapFor } from "../../common/gaps.ts";
import { childOf, parentOf, tidy } from "../../common/paths.ts";
import { admit, UNKNOWN } from "../../common/unknown.ts";
import type { Trigger } from "../finding.ts";
import type { Tree } from "../tree.ts";
import { nameOf, pathOf, ROOT, workspaceOf } from "../workspace.ts";
import { WholeEvaluator } from "./evaluator.ts";
import { librariesFor } from "./libraries.ts";
import { readModule } from "./parse.ts";
import { canAct, localImports } from "./precheck.ts";
import { Trace } from "./trace.ts";

export interface Code {
  readonly language: Exclude<Language, "other">;
  /** Source text, or a program's words when no shell reads them. */
  readonly source: string | readonly string[];
  readonly trigger: Trigger;
  /** Where it starts, when it is only a part of its file. */
  readonly line?: number;
  readonly env?: ReadonlyMap<string, string>;
  /** It may not be code at all, so a syntax error means nothing. */
  readonly doubtful?: boolean;
}

const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".tsx", "/index.js", "/index.ts"];
/** Imported files are followed from their importer only up to these limits. Each is scanned by itself in any case. */
const LARGEST_IMPORT = 16_000;
const MOST_IMPORTS = 8;
const ARGUMENTS = [UNKNOWN, UNKNOWN, UNKNOWN];
const DEFINITION = /^[ \t]*(?:function[ \t]+([\w:-]+)|([\w:-]+)[ \t]*\(\))/gm;

/** A file of shell functions does nothing until another calls them. */
function withCalls(source: string): string {
  const names = new Set(Array.from(source.matchAll(DEFINITION), ([, keyword, plain]) => keyword ?? plain));
  return `${source}\n\n${[...names].map((name) => `${name} ${ARGUMENTS.join(" ")}\n`).join("")}`;
}

export class Follower {
  private readonly tree: Tree;
  private readonly libraries = librariesFor((path, evaluator) => this.import(path, evaluator));
  /** The small modules that can act, as text and ready to follow. */
  private readonly sources = new Map<string, string | undefined>();
  private readonly modules = new Map<string, Node | undefined>();
  private loaded = new Map<string, Value>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** Whether a file can act, or joins modules that can. */
  canMatter(file: string, source: string): boolean {
    if (canAct(source)) return true;
    if (source.length > LARGEST_IMPORT) return false;
    const folder = parentOf(pathOf(file));
    const names = localImports(source);
    const imports = names.length < 2 ? [] : names.flatMap((name) => this.resolve(tidy(childOf(folder, name))) ?? []);
    return imports.filter((each) => this.actingSource(each) !== undefined).length > 1;
  }

  /** It never throws: what stops it becomes a gap. */
  follow(file: string, code: Code): Trace {
    const { language, source, trigger, env = new Map() } = code;
    const trace = new Trace(workspaceOf(this.tree));
    const cwd = trigger === "harness" ? ROOT : parentOf(pathOf(file));
    const context = new Context(trace, { cwd }).withEnv(env);
    const stdin = trigger === "harness" ? UNKNOWN : undefined;
    try {
      if (typeof source !== "string") context.run(source.map(admit), stdin);
      else if (language === "bash" || language === "powershell" || language === "cmd") {
        const text = language === "cmd" ? admit(source) : withCalls(admit(source).replaceAll("\0", ""));
        context.print(context.runCode(language, text, { name: pathOf(file), args: ARGUMENTS, stdin }));
      } else this.evaluate(context, trace, language, file, source);
    } catch (error) {
      if (error instanceof SyntaxError) context.gap("syntax", `of a syntax error: ${error.message}`);
      else trace.effects.push(gapFor(error));
    }
    trace.moveTo(undefined);
    return trace;
  }

  private evaluate(context: Context, trace: Trace, language: InlineLanguage, file: string, source: string): void {
    const library = this.libraries[language];
    const process = new Process(context, { name: pathOf(file), args: ARGUMENTS });
    const evaluator = new WholeEvaluator(process, library, trace, file);
    this.loaded = new Map([[file, UNKNOWN]]);
    if (language === "javascript") evaluator.load(file, this.modules.get(file) ?? readModule(file, source));
    else evaluator.runSource(admit(source));
    evaluator.callTheRest();
    context.print(process.exit());
  }

  private resolve(path: string): string | undefined {
    const name = nameOf(path);
    if (name === undefined || name.endsWith(".json")) return;
    const candidates = [...ENDINGS.map((ending) => name + ending), name.replace(/\.js$/, ".ts")];
    return candidates.find((each) => this.tree.files.has(each));
  }

  private actingSource(file: string): string | undefined {
    if (!this.sources.has(file)) {
      const source = this.tree.text(file, LARGEST_IMPORT);
      this.sources.set(file, source !== undefined && canAct(source) ? source : undefined);
    }
    return this.sources.get(file);
  }

  private moduleAt(file: string): Node | undefined {
    const source = this.modules.has(file) ? undefined : this.actingSource(file);
    try {
      if (source !== undefined) this.modules.set(file, readModule(file, source));
    } catch {
      // The file's own scan reports that it cannot be parsed.
      this.modules.set(file, undefined);
    }
    return this.modules.get(file);
  }

  private import(path: string, evaluator: WholeEvaluator): Value | undefined {
    const file = this.resolve(path);
    if (file === undefined) return;
    evaluator.trace.imported.add(file);
    const program = this.loaded.has(file) || this.loaded.size > MOST_IMPORTS ? undefined : this.moduleAt(file);
    if (program !== undefined) {
      this.loaded.set(file, UNKNOWN);
      this.loaded.set(file, evaluator.load(file, program));
    }
    return this.loaded.get(file) ?? UNKNOWN;
  }
}
