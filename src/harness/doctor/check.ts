/** One thing that doctor found. `fail` means that the user cannot count on the guard. */
export type Check =
  | { readonly level: "ok"; readonly message: string }
  | { readonly level: "warn" | "fail"; readonly message: string; readonly fix: string };

export const ok = (message: string): Check => ({ level: "ok", message });
export const warn = (message: string, fix: string): Check => ({ level: "warn", message, fix });
export const fail = (message: string, fix: string): Check => ({ level: "fail", message, fix });

export const hasFailure = (checks: readonly Check[]): boolean => checks.some(({ level }) => level === "fail");

/** A wiring's obstacle is its cause, and then one sentence of fix. */
export function causeAndFix(obstacle: string): [cause: string, fix: string] {
  const cut = obstacle.lastIndexOf(". ") + 1;
  return cut > 0 ? [obstacle.slice(0, cut), obstacle.slice(cut + 1)] : [obstacle, "Undo that setting."];
}
