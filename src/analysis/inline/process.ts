// The interpreter's process: its folder, environment, streams and sockets.
import { UNKNOWN } from "../../common/unknown.ts";
import type { CodeRun } from "../code.ts";
import type { Context } from "../context.ts";
import { Taint } from "./taint.ts";
import { type List, listOf, stream, type Thing } from "./values.ts";

export class Process {
  context: Context;
  readonly taint: Taint;
  readonly args: List;
  readonly scriptName: string;
  readonly stdin: Thing;
  readonly stdout: Thing;
  readonly stderr: Thing;
  output = "";
  /** What is left to do when the script ends, such as reporting a file that was opened and never written. */
  readonly atExit: (() => void)[] = [];
  /** Files that are open to be replaced, and have not been written yet. */
  readonly emptied: Set<string> = new Set();
  /** SQL given to objects whose driver is not known. */
  readonly statements: string[] = [];
  /** It has made a client for a real cloud account or cluster. */
  usesCloud = false;
  hasSocket = false;
  startsShell = false;
  /** Folder entries that listings have gone through. */
  listed = 0;
  private readonly variables = new Map<string, string>();

  constructor(context: Context, run: CodeRun) {
    this.context = context.with({ env: (name) => this.variables.get(name) ?? context.site.env?.(name) });
    this.taint = new Taint(context.analysis);
    this.args = listOf([...(run.args ?? [])]);
    this.scriptName = run.name ?? UNKNOWN;
    this.stdin = stream(run.stdin ?? UNKNOWN);
    this.stdout = stream(UNKNOWN, (data) => this.print(data));
    this.stderr = stream(UNKNOWN, (data) => context.printError(data));
  }

  print(data: string): void {
    this.output += this.context.analysis.produced(data);
  }

  setVariable(name: string, value: string): void {
    this.variables.set(name, value);
  }

  /** Returns what the script printed. */
  exit(): string {
    for (const finish of this.atExit) finish();
    if (this.hasSocket && this.startsShell) {
      this.context.alter(
        "socket-shell",
        "Starts a shell beside a network socket, which lets the other end run commands here.",
      );
    }
    return this.output;
  }
}
