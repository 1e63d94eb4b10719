// What every git subcommand's handler shares.
import type { Discarded } from "../../../model/effect.ts";
import type { Repository } from "../../../model/workspace.ts";
import type { Context } from "../../context.ts";
import { absolutePath, alternatives } from "../../locate.ts";
import { type Arguments, parseArguments } from "../arguments.ts";
import type { Program } from "../program.ts";

export type Subcommands = Readonly<Record<string, Program>>;

export function subcommand(
  options: string,
  act: (parsed: Arguments, context: Context, stdin?: string) => ReturnType<Program>,
): Program {
  return ({ args, context, stdin }) => {
    const parsed = parseArguments(args, { options, abbreviations: true });
    return parsed.has("--help") || args[0] === "-h" ? undefined : act(parsed, context, stdin);
  };
}

export function repositoryOf(context: Context): Repository | undefined {
  return context.workspace.repository(context.disk.realPath(context.cwd));
}

export function rootOf(context: Context): string {
  return repositoryOf(context)?.root ?? context.cwd;
}

/** Pathspecs as absolute paths. One that only excludes is dropped, which can only widen what is hit. */
export function pathsOf(context: Context, pathspecs: readonly string[]): string[] {
  const included = pathspecs.filter((spec) => !/^:(?:[!^]|\(.*exclude)/.test(spec));
  return (included.length === 0 && pathspecs.length > 0 ? ["."] : included)
    .flatMap((spec) => alternatives(context, spec))
    .map((spec) => {
      const fromRoot = /^:(?:\/|\(.*top)/.test(spec);
      const inner = context.with({ cwd: fromRoot ? rootOf(context) : context.disk.realPath(context.cwd) });
      return absolutePath(inner, spec.replace(/^:(?:\([^)]*\)|\/)/, "") || ".");
    });
}

export function discard(context: Context, lost: Discarded): void {
  context.emit({ kind: "discard", folder: context.disk.realPath(context.cwd), lost, saved: context.analysis.saved });
}
