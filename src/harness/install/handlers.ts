import type { JsonObject } from "../harness.ts";

/** Any further field, such as `if` or `async`, could keep a handler from judging a call. More time could not. */
export function isAsStrict({ timeout, ...fields }: JsonObject, { timeout: least, ...expected }: JsonObject): boolean {
  const names = Object.keys({ ...fields, ...expected }).filter((name) => name !== "statusMessage");
  const isSame = (name: string): boolean => JSON.stringify(fields[name]) === JSON.stringify(expected[name]);
  return Number(timeout ?? least) >= Number(least) && names.every(isSame);
}
