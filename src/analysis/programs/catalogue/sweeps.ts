// Lists of everything, such as `docker ps -aq`, which turn a removal of named things into a sweep.
import type { Unknown } from "../../placeholders.ts";
import type { Call } from "./define.ts";

const EVERYTHING: Unknown = { origins: [] };

export function listEverything({ context }: Call): string {
  return context.placeholders.create(EVERYTHING);
}

export function namesEverything({ context, operands }: Call): boolean {
  return operands.some((operand) => context.placeholders.within(operand).includes(EVERYTHING));
}
