// Makes any value fit for a row: no secret, no file content, and a bounded size, in bounded time.
import { replaceUnknown } from "../common/unknown.ts";
import { REDACTED, redactStart } from "../secrets/values.ts";
import { isSecretName } from "../secrets/variables.ts";
import { sha256 } from "../storage/sha256.ts";
import type { AuditDetails } from "./row.ts";

const LONGEST_TEXT = 1_024;
/** What each text still gets once the row's characters are spent. */
const SHORTEST_TEXT = 80;
const CHARACTERS = 8_192;
const VALUES = 256;
const ENTRIES = 32;
const DEPTH = 8;

/** Arguments in which tools take the text of a file. */
const CONTENT_NAME =
  /^(?:(?:file|new|old)_?)?contents?$|^(?:file|new|old|insert)_?(?:text|str|string|source)$|^(?:patch|diff)$/i;
/** Too common elsewhere for `isSecretName`, but not as the name of a tool's argument. */
const SECRET_ARGUMENT =
  /^(?:pass|pw|pwd|pin|otp|cvv|cvc|passwords|cookies|mnemonic|(?:api|access|private|secret)_?keys?)$/i;

/** Every hook's row has these, and so need not pay for any pattern. */
const OWN_NAMES = new Set([
  "tool",
  "harness",
  "call_id",
  "cwd",
  "rule",
  "risk",
  "reason",
  "labels",
  "state",
  "findings",
  "verdict",
  "paths",
  "policy",
]);

interface Budget {
  characters: number;
  values: number;
}

export function scrubText(text: string, longest: number): string {
  const start = replaceUnknown(redactStart(text, longest), "…");
  return text.length > longest
    ? `${start.replace(/[\ud800-\udbff]$/, "")}…[${text.length - longest} more characters]`
    : start;
}

function namesSecret(name: unknown): boolean {
  if (typeof name !== "string" || name.length > SHORTEST_TEXT || !/^[\w. -]+$/.test(name)) return false;
  const bare = name.replace(/^-+/, "").replaceAll(" ", "_");
  return SECRET_ARGUMENT.test(bare) || isSecretName(bare);
}

function describeContent(content: string | Uint8Array): string {
  return `[${Buffer.byteLength(content)} bytes, sha256 ${sha256(content)}]`;
}

function scrubList(list: readonly unknown[], budget: Budget, depth: number): unknown[] {
  const kept: unknown[] = [];
  for (const item of list) {
    if (kept.length >= ENTRIES || budget.values <= 0) return [...kept, `[${list.length - kept.length} more]`];
    // As in ["--password", "…"] and ["Authorization", "…"].
    const before = list[kept.length - 1];
    const isNamed = typeof before === "string" && (before.startsWith("-") || list.length === 2) && !/[./]/.test(before);
    const isLogin = (before === "-u" || before === "--user") && typeof item === "string" && item.includes(":");
    kept.push(scrub(isLogin || (isNamed && namesSecret(before)) ? REDACTED : item, budget, depth));
  }
  return kept;
}

function scrubRecord(
  record: Readonly<Record<string, unknown>>,
  budget: Budget,
  depth: number,
): Record<string, unknown> {
  const names = Object.keys(record);
  const kept: [string, unknown][] = [];
  for (const name of names) {
    if (kept.length >= ENTRIES || budget.values <= 0) {
      kept.push(["…", `[${names.length - kept.length} more]`]);
      break;
    }
    let value = record[name];
    if (value !== undefined && value !== null && typeof value !== "boolean" && !OWN_NAMES.has(name)) {
      // As in { name: "API_KEY", value: "…" }.
      const isNamed =
        /^values?$/i.test(name) &&
        names.slice(0, ENTRIES).some((other) => other !== name && namesSecret(record[other]));
      if (isNamed || namesSecret(name)) value = REDACTED;
      else if (CONTENT_NAME.test(name)) value = describeContentOf(value);
    }
    kept.push([OWN_NAMES.has(name) ? name : scrubText(name, SHORTEST_TEXT), scrub(value, budget, depth)]);
  }
  return Object.fromEntries(kept);
}

function describeContentOf(value: unknown): string {
  return typeof value === "string" || value instanceof Uint8Array ? describeContent(value) : "[content]";
}

function scrub(value: unknown, budget: Budget, depth: number): unknown {
  budget.values--;
  if (typeof value === "string") {
    const text = scrubText(value, Math.max(SHORTEST_TEXT, Math.min(LONGEST_TEXT, budget.characters)));
    budget.characters -= text.length;
    return text;
  }
  if (typeof value === "bigint") return scrub(String(value), budget, depth);
  if (typeof value === "function" || typeof value === "symbol") return `[${typeof value}]`;
  if (typeof value !== "object" || value === null) return value;
  if (depth >= DEPTH) return "[nested too deeply]";
  try {
    return scrubObject(value, budget, depth + 1);
  } catch {
    // A getter or a proxy threw. The call is still worth a row.
    return "[unreadable]";
  }
}

function scrubObject(value: object, budget: Budget, depth: number): unknown {
  if (Array.isArray(value)) return scrubList(value, budget, depth);
  if (ArrayBuffer.isView(value))
    return describeContent(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if (value instanceof Set) return scrubList([...value], budget, depth);
  if (value instanceof Map) return scrubRecord(Object.fromEntries(value), budget, depth);
  if (value instanceof Error) return scrub(String(value), budget, depth);
  if ("toJSON" in value && typeof value.toJSON === "function") return scrub(value.toJSON(), budget, depth);
  return scrubRecord(value as Record<string, unknown>, budget, depth);
}

/** Earlier fields get the first claim on the row's size. */
export function scrubDetails(details: AuditDetails): AuditDetails {
  return scrubRecord(details, { characters: CHARACTERS, values: VALUES }, 0);
}
