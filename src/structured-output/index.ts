export { type EnforceOptions, enforce, enforceAsync } from "./enforce.ts";
export { expectJson, extractJson } from "./json-text.ts";
export type { OutputResult } from "./result.ts";
export { findDuplicateKey } from "./scan.ts";
