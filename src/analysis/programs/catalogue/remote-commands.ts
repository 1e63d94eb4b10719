// Nearly every platform can run a command on what it hosts: `kamal app exec`, `dokku run shop`, `minikube ssh --`.
import { baseName } from "../../../common/paths.ts";
import { inside } from "./container-commands.ts";
import type { Call } from "./define.ts";

const RUNS = /^(?:exec|run|ssh|enter|shell)$/;
const DEEPEST_VERB = 3;

/** The command starts after `--`, or else at the first word that names a known program. */
export function followRemoteCommand({ context, name, args, operands, stdin }: Call): void {
  const verb = operands.slice(0, DEEPEST_VERB).find((word) => RUNS.test(word));
  if (verb === undefined) return;
  const rest = args.slice(args.indexOf(verb) + 1);
  const isProgram = (word: string): boolean => context.knows(baseName(word.split(" ", 1)[0] ?? ""));
  const start = rest.includes("--") ? rest.indexOf("--") + 1 : rest.findIndex(isProgram);
  if (start < 0) return;
  const words = rest.slice(start);
  const there = inside(context, `a machine of ${name}`);
  if (words[0]?.includes(" ")) there.runCode("bash", words[0], { stdin });
  else there.run(words, stdin);
}
