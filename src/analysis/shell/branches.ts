// How shell state forks and joins where a script may go more than one way.
import type { Jump, Shell, Status } from "./shell.ts";
import type { Changes } from "./variables.ts";

export const UNCHANGED: Changes = new Map();

export function not(status: Status): Status {
  return status === "yes" ? "no" : status === "no" ? "yes" : "maybe";
}

export function agreed(statuses: readonly Status[]): Status {
  const [first = "likely"] = statuses;
  return statuses.every((status) => status === first) ? first : "maybe";
}

export function assumeSuccess(shell: Shell): void {
  shell.onSuccess?.();
  shell.onSuccess = undefined;
}

/** Code that is known not to run. Unless the shell prunes it is judged all the same, and leaves no trace on the state. */
export function unreachable(shell: Shell, run: () => void): void {
  if (shell.prunes) return;
  const { base } = shell;
  const mark = base.analysis.markSaved();
  shell.base = base.with({ spared: shell.foundFiles });
  shell.isolated(() => {
    shell.jump = undefined;
    shell.doubt++;
    run();
    shell.doubt--;
  });
  shell.base = base;
  Object.assign(base.analysis, mark);
}

/** Follows branches of which exactly one runs. Afterwards the state is what any that carries on may have left. */
export function oneOf(shell: Shell, branches: readonly (() => void)[]): void {
  const [only] = branches;
  if (branches.length === 1 && only) {
    only();
    return;
  }
  const { variables } = shell;
  const { analysis } = shell.base;
  const start = analysis.markSaved();
  const jumps: (Jump | undefined)[] = [];
  const outcomes: Changes[] = [];
  shell.doubt++;
  for (const branch of branches) {
    const mark = variables.mark();
    const { takenBack } = analysis;
    branch();
    const changes = variables.rewind(mark);
    if (shell.jump !== "exit") outcomes.push(changes);
    else analysis.takenBack = takenBack;
    jumps.push(shell.jump);
    shell.jump = undefined;
    analysis.saved = start.saved;
  }
  analysis.doubtSince(start);
  shell.onSuccess = undefined;
  shell.doubt--;
  variables.merge(outcomes);
  if (jumps.every((jump) => jump === jumps[0])) shell.jump = jumps[0];
}

/** Follows one command once for each combination of values that its variables may have. */
export function forEachValue(shell: Shell, run: () => Status): Status {
  const { doubt } = shell;
  let attempts = 0;
  let commonJump: Jump | undefined;
  const statuses = shell.variables.explore(() => {
    if (attempts === 1) shell.doubt++;
    shell.jump = undefined;
    const status = run();
    commonJump = attempts++ === 0 || shell.jump === commonJump ? shell.jump : undefined;
    return status;
  });
  shell.doubt = doubt;
  shell.jump = commonJump;
  if (attempts > 1) shell.onSuccess = undefined;
  return agreed(statuses);
}
