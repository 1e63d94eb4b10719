// From parsed text to a checked policy, with each mistake placed on its line.
import type { PolicyFile, Problem } from "./file.ts";
import { extend, isPreset, PRESETS } from "./presets.ts";
import type { Parsed } from "./source.ts";
import { didYouMean } from "./suggest.ts";
import { crossCheck, type Mistake, validate } from "./validate.ts";

const MOST_PROBLEMS = 20;

export interface CheckedFile {
  /** With what it extends. If there are problems, the entries that hold none. */
  readonly file: PolicyFile;
  readonly problems: readonly Problem[];
}

/** `readParent` loads a policy that is extended by path. Without it, only a preset can be. */
export function checkFile(source: string, parsed: Parsed, readParent?: (path: string) => PolicyFile): CheckedFile {
  if ("error" in parsed) return { file: {}, problems: [{ source, line: parsed.line, message: parsed.error }] };
  const { file: own, mistakes } = validate(parsed.data);
  const found: Mistake[] = [...mistakes];
  let file = own;
  if (own.extends !== undefined) {
    if (isPreset(own.extends)) file = extend(PRESETS[own.extends], own);
    else if (readParent && /[./\\]./.test(own.extends)) file = extend(readParent(own.extends), own);
    else {
      const fix =
        didYouMean(own.extends, Object.keys(PRESETS)) ?? "Only an application's policy can extend a file, by its path.";
      found.push({ at: ["extends"], message: `extends must be "strict" or "monitor", not "${own.extends}". ${fix}` });
    }
  }
  // Entries are missing after a mistake, so positions and references would mislead.
  const all = found.length > 0 ? found : crossCheck(own, file);
  const problems = all.slice(0, MOST_PROBLEMS).map(({ at, message }) => ({ source, line: parsed.lineOf(at), message }));
  return { file, problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)) };
}
