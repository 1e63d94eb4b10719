// The project's small parsers, each as a function of one text.
import { splitSql } from "../../src/analysis/programs/catalogue/sql/tokens.ts";
import { parseReceipt, parseRow } from "../../src/audit/row.ts";
import { scrubText } from "../../src/audit/scrub.ts";
import { displayText } from "../../src/common/display.ts";
import { globMatcher, hasGlob } from "../../src/common/glob-pattern.ts";
import { hostOf } from "../../src/common/hosts.ts";
import { isHostPattern } from "../../src/egress/host-pattern.ts";
import { patchOperations } from "../../src/harness/patch.ts";
import { isDomain, matchesWildcard } from "../../src/policy/patterns.ts";
import { readingsOf } from "../../src/secrets/encodings.ts";
import { redact } from "../../src/secrets/values.ts";
import { addressesIn, linksIn, listedIn, readAddress, trimWord } from "../../src/session/addresses.ts";
import { keysOfValue, memoOfPrompt } from "../../src/session/provenance.ts";
import { secretsInSource } from "../../src/session/seen-secrets.ts";
import { NEW_SESSION } from "../../src/session/state.ts";
import { partsOf } from "../../src/session/trusted-fields.ts";
import { findDuplicateKey } from "../../src/structured-output/scan.ts";

export const READERS: Record<string, (text: string) => unknown> = {
  addressesIn,
  displayText,
  hasGlob,
  hostOf,
  isDomain,
  isHostPattern,
  linksIn,
  listedIn,
  parseReceipt,
  partsOf,
  readAddress,
  readingsOf,
  redact,
  secretsInSource,
  trimWord,
  duplicateKeys: (text) => findDuplicateKey(JSON.stringify({ [text]: [text, { a: text }] })),
  glob: (text) => globMatcher(text)("a".repeat(60)),
  keysOfValue: (text) => keysOfValue("user", text),
  patch: (text) => patchOperations(`*** Begin Patch\n*** Update File: a${text}\n${text}`),
  prompt: (text) => memoOfPrompt(text, NEW_SESSION, (value) => value),
  row: (text) => parseRow(Buffer.from(text)),
  scrubText: (text) => scrubText(text, 4096),
  sql: (text) => (["postgres", "mysql", "sqlite"] as const).map((dialect) => [...splitSql(text, dialect)]),
  wildcard: (text) => matchesWildcard(text, "a".repeat(60)),
};
