import { admit } from "../common/unknown.ts";
import type { BareEffect, GapEffect, Setting, Subject } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import { isSecretName } from "../secrets/variables.ts";
import type { Analysis } from "./analysis.ts";
import { type CodeRun, type Language, runCode, runFile } from "./code.ts";
import { launch, programInFile } from "./launch.ts";
import { PendingDisk } from "./pending-disk.ts";
import type { Placeholders } from "./placeholders.ts";
import { findProgram, isPackagedProgram } from "./programs/index.ts";
import { REMOTE_HOME, unseenWorkspace } from "./unseen-workspace.ts";

/** Another machine or a container. */
export interface Elsewhere {
  /** How to name it to a person: "web1.example.com", "container db". */
  readonly host: string;
  readonly cwd?: string;
  /** Folders there that are really folders here. `outer` is absolute. */
  readonly mounts?: readonly { readonly inner: string; readonly outer: string }[];
  /** A new container, whose own files matter to nobody. */
  readonly throwaway?: boolean;
}

/** Changes to these end with the container that they are made in. */
const OF_THE_MACHINE: readonly Subject[] = ["service", "power", "processes", "autorun", "system-settings"];
const TEMP_VARIABLES = ["TMPDIR", "TEMP", "TMP"];

interface Site {
  readonly cwd: string;
  /** Variables that the command itself has set. */
  readonly env?: (name: string) => string | undefined;
  /** Where the error stream goes, when a shell has set that up. */
  readonly errors?: (data: string) => void;
  readonly script?: string;
  /** The shell that was started by name to run this. */
  readonly shell?: string;
  readonly roughly?: boolean;
  /** This code runs only if these files are missing, so it cannot write over them. */
  readonly spared?: readonly string[];
  readonly elsewhere?: Elsewhere & { readonly disk: PendingDisk };
}

/** Where a program or a piece of code runs. Every analyser reports its effects through one of these. */
export class Context {
  readonly analysis: Analysis;
  readonly site: Site;

  constructor(analysis: Analysis, site: Site) {
    this.analysis = analysis;
    this.site = site;
  }

  get cwd(): string {
    return this.site.cwd;
  }

  get disk(): PendingDisk {
    return this.site.elsewhere?.disk ?? this.analysis.disk;
  }

  get workspace(): Workspace {
    return this.disk.workspace;
  }

  get placeholders(): Placeholders {
    return this.analysis.placeholders;
  }

  with(changes: Partial<Site>): Context {
    return new Context(this.analysis, { ...this.site, ...changes });
  }

  withEnv(values: ReadonlyMap<string, string>): Context {
    return values.size === 0 ? this : this.with({ env: (name) => values.get(name) ?? this.site.env?.(name) });
  }

  on(elsewhere: Elsewhere): Context {
    return new Context(this.analysis, {
      cwd: elsewhere.cwd ?? REMOTE_HOME,
      script: this.site.script,
      roughly: this.site.roughly,
      elsewhere: { ...elsewhere, disk: new PendingDisk(unseenWorkspace(this.analysis.workspace)) },
    });
  }

  /** An environment variable's value. A secret's value is never read: it is a placeholder, like any unseen one. */
  variable(name: string): string {
    const set = this.site.env?.(name);
    if (set !== undefined) return set;
    if (name === "HOME") return this.workspace.home;
    if (name === "PWD") return this.cwd;
    const inherited = Object.hasOwn(this.workspace.env, name) ? this.workspace.env[name] : undefined;
    if (inherited === undefined)
      return this.placeholders.unseen(name, TEMP_VARIABLES.includes(name) ? "/tmp/" : undefined);
    return isSecretName(name, inherited) ? this.placeholders.from([{ kind: "variable", name }]) : admit(inherited);
  }

  emit(effect: BareEffect & Setting): void {
    const { script, roughly, elsewhere } = this.site;
    this.analysis.record(
      script === undefined && !elsewhere ? effect : { script, roughly, host: elsewhere?.host, ...effect },
    );
  }

  /** Reports damage or change to something other than a file. Both texts are whole sentences. */
  alter(subject: Subject, consequence: string, instead?: string): void {
    if (this.site.elsewhere?.throwaway && OF_THE_MACHINE.includes(subject)) return;
    this.emit({ kind: "alter", subject, consequence, instead });
  }

  contact(address: string): void {
    if (this.analysis.reportsContacts) this.emit({ kind: "contact", address: this.placeholders.reveal(address) });
  }

  /** `cause` finishes the sentence "This could not be checked, because ...". */
  gap(gap: GapEffect["gap"], cause: string): void {
    this.emit({ kind: "gap", gap, cause });
  }

  /** Reports data that reaches the model. Output that a program returns is reported by its caller instead. */
  print(data: string): void {
    const origins = this.placeholders.originsOf(data);
    if (origins.length > 0) this.emit({ kind: "print", origins });
  }

  /** Reports data on the error stream, which reaches the model unless it is redirected. */
  printError(data: string): void {
    if (this.site.errors) this.site.errors(data);
    else this.print(data);
  }

  /** Follows a program given as words, with no shell in between, and returns its output. */
  run(argv: readonly string[], stdin?: string): string {
    return launch(this, argv, stdin);
  }

  /** Whether the program catalogue has this name. */
  knows(name: string): boolean {
    return findProgram(name) !== undefined;
  }

  /** Whether the package of this name is a program in the catalogue. */
  knowsPackage(ecosystem: string, name: string): boolean {
    return isPackagedProgram(ecosystem, name);
  }

  /** Follows source text and returns its output. Code that came from the network or a decoder is reported. */
  runCode(language: Language, code: string, run: CodeRun = {}): string {
    return runCode(this, language, code, run);
  }

  /** Follows a script, on disk or written earlier in the command. With no language, its first line decides. */
  runFile(language: Language | undefined, path: string, run: CodeRun = {}): string {
    const known = language === undefined || language === "bash" ? undefined : programInFile(path);
    const output = runFile(this, language, path, run);
    return known === undefined ? output : this.run([known, ...(run.args ?? [])], run.stdin);
  }
}
