// Programs that show the environment of another process, or of the user's whole session.
import type { Context } from "../../context.ts";
import type { ProgramTable } from "../program.ts";

/** One variable, or with no name all of them. */
function shown({ placeholders }: Context, name?: string): string {
  return placeholders.from([name === undefined ? { kind: "environment" } : { kind: "variable", name }]);
}

export const OTHER_ENVIRONMENTS: ProgramTable = {
  // With a dash, `-e` means every process.
  ps: ({ args, context }) =>
    /^[auxwf]*e[auxwfe]*$/.test(args[0] ?? "") || args.some((arg) => /^-[aAxw]*E[aAxwp]*$/.test(arg))
      ? context.placeholders.from([{ kind: "credential", name: "other processes' environments" }])
      : undefined,
  launchctl: ({ args: [verb, name], context }) => (verb === "getenv" ? shown(context, name) : undefined),
  tmux: ({ args: [verb, ...rest], context }) =>
    verb === "show-environment" || verb === "showenv"
      ? shown(
          context,
          rest.find((arg) => /^[A-Z_]\w*$/.test(arg)),
        )
      : undefined,
  systemctl: ({ args, context }) => (args.includes("show-environment") ? shown(context) : undefined),
};
