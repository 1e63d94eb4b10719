// Sends each vetted file to whatever can read it, and collects what they find.
import { baseName, lineage, parentOf } from "../common/paths.ts";
import { type Code, Follower } from "./code/follow.ts";
import { isObfuscated } from "./code/precheck.ts";
import { signalsOf } from "./code/signals.ts";
import type { Trace } from "./code/trace.ts";
import { contentsOfConfig, dependencySignals } from "./configs.ts";
import { codeInMarkdown, codeInPage, codeInRecipes } from "./embedded.ts";
import { isUnasked, type Signal, type Trigger, unscanned } from "./finding.ts";
import { Findings } from "./findings.ts";
import { instructionSignals } from "./instructions.ts";
import { addressesAgent, isInstructions, type Kind, kindOf } from "./kinds.ts";
import { MINING, miningSignal } from "./mining.ts";
import { causeOf, LARGEST_FILE, type Tree } from "./tree.ts";
import { nameOf, pathOf, workspaceOf } from "./workspace.ts";

const FIRST_BYTES = 1_024;
const INTERPRETERS: readonly (readonly [Kind, RegExp])[] = [
  ["javascript", /^(?:node|nodejs|bun|deno|tsx|ts-node)$/],
  ["python", /^py/],
  ["ruby", /^ruby$/],
  ["perl", /^perl$/],
  ["bash", /^(?:ba|z|da|k)?sh$/],
];
/** Code whose strings describe tools to a model. */
const DEFINES_TOOLS = /modelcontextprotocol|\bFastMCP\b|\bfrom mcp\b|\bregisterTool\(/;
const REACHES_MODEL = /"(?:mcpServers|inputSchema)"\s*:|"type"\s*:\s*"(?:command|prompt|agent)"/;
/** Modules that are scanned as they are, and what only a bundler can load. */
const USUAL_IMPORT = /(?<!\.d)\.(?:[cm]?[jt]sx?|s?css|less|svg|png|vue|svelte|html)$/;
const FRONT_MATTER = /^---\n([\s\S]{0,20000}?)\n---/;

export class Scan {
  readonly findings: Findings;
  /** The files that were left alone as data. */
  readonly data: Set<string> = new Set();
  private readonly tree: Tree;
  private readonly follower: Follower;
  /** The folders of skills and plugins. All prose in them may be followed by an agent. */
  private readonly agentFolders: ReadonlySet<string>;
  /** Files that other code runs, which may make them more than their names say. */
  private readonly started = new Map<string, { name: string; kind?: Kind; trigger: Trigger }>();

  constructor(tree: Tree) {
    this.tree = tree;
    this.findings = new Findings(tree);
    this.follower = new Follower(tree);
    const folders = [...tree.files.keys()].filter((name) => tree.files.size === 1 || addressesAgent(name));
    this.agentFolders = new Set(folders.map((name) => parentOf(pathOf(name)).replace(/\/\.\w+-plugin$/, "")));
    for (const [name, cause] of tree.omitted) this.findings.add(name, [unscanned(cause)]);
  }

  file(name: string, trigger: Trigger = baseName(name) === "setup.py" ? "install" : "use", runAs?: Kind): void {
    try {
      const start = this.tree.read(name, FIRST_BYTES);
      const kind = runAs ?? kindOf(name, start.text);
      const isText = !start.text.includes("\0") && start.size <= LARGEST_FILE;
      if ((kind === "data" || kind === "config") && isText && this.isForAgent(name)) {
        // A skill can send the model to any of its files.
        this.findings.add(name, instructionSignals(this.tree.read(name).text, false, workspaceOf(this.tree)));
      }
      if (kind === "data" && !isUnasked(trigger)) this.data.add(name);
      else if (kind === "foreign") this.findings.add(name, [unscanned("there is no analyser for its language")]);
      else if (kind === "binary") this.findings.add(name, [unscanned("it is a program, an archive or not UTF-8 text")]);
      else if (start.size > LARGEST_FILE) this.findings.add(name, [unscanned(`it is over ${LARGEST_FILE} bytes`)]);
      else this.text(name, start.size > FIRST_BYTES ? this.tree.read(name).text : start.text, kind, trigger);
    } catch (error) {
      this.findings.add(name, [unscanned(causeOf(error))]);
    }
  }

  /** Scans again, as what they are run as, the files that other code starts. */
  finish(): void {
    for (const { name, kind, trigger } of this.started.values()) {
      const own = kindOf(name, this.tree.text(name) ?? "");
      if (isUnasked(trigger) || (kind !== undefined && kind !== own && own !== "binary"))
        this.file(name, trigger, own === "binary" ? own : kind);
    }
  }

  private isForAgent(name: string): boolean {
    return isInstructions(name) || lineage(pathOf(name)).some((folder) => this.agentFolders.has(folder));
  }

  private text(name: string, text: string, kind: Kind, trigger: Trigger): void {
    const workspace = workspaceOf(this.tree);
    const add = (signals: readonly Signal[]): void => this.findings.add(name, signals);
    const follow = (parts: readonly Code[]): void => {
      for (const code of parts) this.follow(name, code);
    };
    const readConfig = (as: string, source: string): void => {
      const { code, signals } = contentsOfConfig(as, source);
      add(signals);
      follow(code);
    };
    this.data.delete(name);
    add(dependencySignals(name, text, workspace));
    if (kind === "prose") {
      const isObeyed = this.isForAgent(name);
      add(instructionSignals(text, isObeyed, workspace));
      if (!isObeyed) return;
      follow(codeInMarkdown(text));
      readConfig("front-matter.yaml", FRONT_MATTER.exec(text)?.[1] ?? "");
    } else if (kind === "config") {
      readConfig(name, text);
      if (REACHES_MODEL.test(text) || addressesAgent(name) || isInstructions(name))
        add(instructionSignals(text, true, workspace));
    } else if (kind === "page") follow(codeInPage(text));
    else if (kind === "recipes") follow(codeInRecipes(text));
    else if (kind === "unlabelled" || kind === "data") {
      const language = /\brequire\(|^import .*["']/m.test(text) ? "javascript" : "bash";
      follow([{ language, source: text, trigger, doubtful: true }]);
    } else if (kind !== "foreign" && kind !== "binary") {
      follow([{ language: kind, source: text, trigger }]);
      if (DEFINES_TOOLS.test(text)) add(instructionSignals(text, true, workspace));
    }
    const miner = MINING.exec(text)?.[0];
    if (miner !== undefined) add([miningSignal(miner, false)]);
  }

  private follow(name: string, code: Code): void {
    const { language, source, trigger } = code;
    if (language === "javascript" && typeof source === "string") {
      if (isObfuscated(source)) this.findings.add(name, [unscanned("it is obfuscated")]);
      if (!isUnasked(trigger) && !this.follower.canMatter(name, source)) return;
    }
    const trace = this.follower.follow(name, code);
    this.findings.add(name, signalsOf(trace, code), code);
    this.noteStarted(trace, trigger === "mention" ? "use" : trigger, language);
  }

  private noteStarted({ effects, imported }: Trace, trigger: Trigger, evaluatedAs: Kind): void {
    const note = (name: string | undefined, kind: Kind | undefined): void => {
      if (name !== undefined && this.tree.files.has(name))
        this.started.set(`${trigger} ${kind} ${name}`, { name, kind, trigger });
    };
    // A server's modules run when its tools are called, so only an install passes its trigger on to them.
    for (const name of imported) if (trigger === "install" || !USUAL_IMPORT.test(name)) note(name, "javascript");
    let program = "";
    for (const effect of effects) {
      if (effect.kind === "run") program = effect.program;
      if (effect.kind !== "execute") continue;
      if (effect.file !== undefined)
        note(nameOf(effect.file), INTERPRETERS.find(([, names]) => names.test(program))?.[0]);
      else for (const origin of effect.origins) if (origin.kind === "file") note(nameOf(origin.path), evaluatedAs);
    }
  }
}
