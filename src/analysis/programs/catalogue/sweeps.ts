// Lists of everything, such as `docker ps -aq`, which turn a removal of named things into a sweep.
import { readFile } from "../../files.ts";
import type { Unknown } from "../../placeholders.ts";
import type { Call } from "./define.ts";

const EVERYTHING: Unknown = { origins: [] };

export function listEverything({ context }: Call): string {
  return context.placeholders.create(EVERYTHING);
}

/** `lists` are files that hold more names. */
export function namesEverything({ context, operands }: Call, lists: readonly string[] = []): boolean {
  const names = [...operands, ...lists.map((list) => readFile(context, list))];
  return names.some((name) => context.placeholders.within(name).includes(EVERYTHING));
}
