// A harness's settings file as it stands, and as it would be with the guard and without it.
import type { FileWiring, Launch, Scope, Wiring } from "../harness.ts";
import { addEntry, removeHandler } from "./json-edit.ts";
import { parseSettings } from "./json-tree.ts";
import { readIfThere } from "./record.ts";

/** A text is undefined where there is no file. */
export interface Settings {
  readonly file: string;
  readonly before: string | undefined;
  /** Why the harness would ignore the whole file. */
  readonly fault?: string;
  /** It holds something of ours, from any version. */
  readonly hasOurs: boolean;
  isWired(launch: Launch): boolean;
  enabled(launch: Launch): string | undefined;
  disabled(): string | undefined;
}

export const sameText = (one: string | undefined, other: string): boolean =>
  one?.replaceAll("\r\n", "\n") === other.replaceAll("\r\n", "\n");

function sharedFile(wiring: Wiring, file: string, before: string | undefined): Settings {
  const { dialect } = wiring;
  const text = before?.trim() ? before : "{}\n";
  const parse = (each: string) => parseSettings(each, file, dialect);
  const values = parse(text);
  const ours = wiring.ownHandlers(values);
  // The last first, so that the places of the others stay true.
  const withoutOurs = (): string => ours.reduceRight((rest, place) => removeHandler(rest, place, dialect), text);
  return {
    file,
    before,
    fault: wiring.invalidity(values),
    hasOurs: ours.length > 0,
    isWired: (launch) => wiring.isWired(values, launch),
    enabled(launch) {
      const bare = withoutOurs();
      const after = wiring.entries(launch, parse(bare)).reduce((rest, entry) => addEntry(rest, entry, dialect), bare);
      const isCurrent = wiring.isWired(values, launch) && wiring.ownHandlers(parse(after)).length === ours.length;
      return isCurrent ? before : after;
    },
    disabled: () => (ours.length > 0 ? withoutOurs() : before),
  };
}

/** Throws an error that gives the line when a shared file does not parse. */
export function readSettings(wiring: Wiring | FileWiring, scope: Scope, dist: string): Settings {
  const file = wiring.settingsFile(scope);
  const before = readIfThere(file);
  if (!("wholeFile" in wiring)) return sharedFile(wiring, file, before);
  const isWired = (launch: Launch): boolean => sameText(before, wiring.wholeFile(launch, dist));
  return {
    file,
    before,
    hasOurs: before !== undefined,
    isWired,
    enabled: (launch) => (isWired(launch) ? before : wiring.wholeFile(launch, dist)),
    disabled: () => undefined,
  };
}
