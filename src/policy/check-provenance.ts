// Provenance settings that could never do what their author meant.
import type { KeyPath, PolicyFile } from "./file.ts";
import { entryOf } from "./patterns.ts";
import { didYouMean } from "./suggest.ts";

const LAST_STEPS = ["@keys", "@lines", "@links"];

export function checkProvenance(
  file: PolicyFile,
  whole: PolicyFile,
  report: (at: KeyPath, message: string) => void,
): void {
  for (const [tool, { args = {}, trusted_fields: fields = [] }] of Object.entries(file.tools ?? {})) {
    for (const field of fields) {
      const steps = field.split(".");
      const isMisplaced = steps.slice(0, -1).some((step) => LAST_STEPS.includes(step));
      if (isMisplaced || /[[\]]|^\$\./.test(field)) {
        const fix = `Join names with dots, with no brackets for lists, and put any of ${LAST_STEPS.join(", ")} last.`;
        report(["tools", tool, "trusted_fields"], `holds "${field}", which is not a path. ${fix}`);
      }
    }
    for (const [name, rule] of Object.entries(args)) {
      const at = ["tools", tool, "args", name];
      for (const key of ["trusted_from", "trusted_values", "except_fields"] as const) {
        if (rule[key] && !rule.destination) report([...at, key], "needs destination beside it.");
      }
      for (const source of rule.trusted_from ?? []) {
        const declared = entryOf(whole.tools, source);
        if (source === "user" || declared?.trusted_fields?.length) continue;
        const guess = didYouMean(source, ["user", ...Object.keys(whole.tools ?? {})]) ?? "Declare it there.";
        const fault = declared ? "has no trusted_fields, and so vouches for nothing." : `is not under tools. ${guess}`;
        report([...at, "trusted_from"], `names "${source}", which ${fault}`);
      }
    }
  }
}
