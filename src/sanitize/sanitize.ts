// The whole pass over untrusted text: strip, normalise, scan, and in strict mode replace the markers.
import { findEncodings } from "./encodings.ts";
import { describeFinding, type Match, type SanitizeFinding, type SanitizeKind, type Span } from "./finding.ts";
import { type Stripped, stripHidden } from "./hidden.ts";
import { findMarkers } from "./markers.ts";
import { hasCjk, normalize } from "./normalize.ts";

export type SanitizeSource = "web" | "user" | "agent" | "tool";

export interface CleanOptions {
  /** Replace each injection marker, instead of only reporting it. */
  readonly strict?: boolean;
}

export interface SanitizeOptions extends CleanOptions {
  /** A label that is copied to the report. It changes nothing else. */
  readonly source?: SanitizeSource;
}

export interface SanitizeReport extends Stripped {
  readonly source: SanitizeSource | undefined;
}

const NEUTRALIZED = "[agent-shield:neutralized]";
const SCANNED_CHARACTERS = 1_000_000;
const FINDINGS_PER_KIND = 1_000;
const ROUNDS = 5;

function assertText(text: unknown): asserts text is string {
  if (typeof text !== "string")
    throw new TypeError(`Only a string can be sanitized, but got ${text === null ? "null" : typeof text}.`);
}

interface Placed extends Match {
  /** What stood there before strict mode replaced it. */
  readonly replaced?: string;
}

function describeAll(text: string, matches: readonly Placed[]): SanitizeFinding[] {
  const counts = new Map<SanitizeKind, number>();
  const findings: SanitizeFinding[] = [];
  for (const { kind, span, replaced } of matches) {
    const seen = counts.get(kind) ?? 0;
    counts.set(kind, seen + 1);
    if (seen < FINDINGS_PER_KIND) findings.push(describeFinding(kind, span, replaced ?? text.slice(...span)));
  }
  return findings;
}

interface Scanned {
  readonly text: string;
  readonly markers: readonly Placed[];
}

function replaceMarkers(text: string, found: readonly Placed[]): Scanned {
  const gaps: string[] = [];
  const groups: Placed[][] = [];
  let copied = 0;
  for (const marker of found.toSorted((a, b) => a.span[0] - b.span[0])) {
    if (marker.span[0] >= copied) {
      gaps.push(text.slice(copied, marker.span[0]));
      groups.push([]);
    }
    groups.at(-1)?.push(marker);
    copied = Math.max(copied, marker.span[1]);
  }
  gaps.push(text.slice(copied));

  // A marker may have been the reason to keep a joiner or a full-width letter, so what is left is cleaned again.
  const isCjk = gaps.some(hasCjk);
  const markers: Placed[] = [];
  let result = "";
  for (const [at, gap] of gaps.entries()) {
    result += normalize(stripHidden(gap).text, isCjk);
    const group = groups[at];
    if (!group) break;
    const span: Span = [result.length, result.length + NEUTRALIZED.length];
    for (const marker of group)
      markers.push({ kind: marker.kind, span, replaced: marker.replaced ?? text.slice(...marker.span) });
    result += NEUTRALIZED;
  }
  return { text: result, markers };
}

/** Replacing one marker can expose the next. Text that is built to go on doing so is replaced whole. */
function neutralize(text: string): Scanned {
  let current: Scanned = { text, markers: [] };
  for (let round = 1; round <= ROUNDS; round++) {
    const found = findMarkers(current.text);
    if (found.length === 0) break;
    const whole: Span = [0, current.text.length];
    const next = round < ROUNDS ? found : found.map(({ kind }) => ({ kind, span: whole }));
    current = replaceMarkers(current.text, [...current.markers, ...next]);
  }
  return current;
}

function prepare(text: string): Stripped {
  assertText(text);
  const stripped = stripHidden(text);
  return { ...stripped, text: normalize(stripped.text, hasCjk(stripped.text)) };
}

function markersWithinLimit(text: string): Match[] {
  const markers = findMarkers(text.slice(0, SCANNED_CHARACTERS));
  if (text.length > SCANNED_CHARACTERS)
    markers.push({ kind: "oversize_unscanned", span: [SCANNED_CHARACTERS, text.length] });
  return markers;
}

/** The injection markers in `text`, which is neither cleaned nor checked for encodings. */
export function scanMarkers(text: string): SanitizeFinding[] {
  return describeAll(text, markersWithinLimit(text));
}

export function sanitize(untrusted: string, { source, strict }: SanitizeOptions = {}): SanitizeReport {
  const prepared = prepare(untrusted);
  // Strict mode promises that no marker is left, so it reads to the end whatever the length.
  const { text, markers } = strict
    ? neutralize(prepared.text)
    : { text: prepared.text, markers: markersWithinLimit(prepared.text) };
  const encodings = findEncodings(strict ? text : text.slice(0, SCANNED_CHARACTERS));
  const findings = [...prepared.findings, ...describeAll(text, [...markers, ...encodings])];
  return { text, findings, strippedCount: prepared.strippedCount, source };
}

/** The text that `sanitize` gives, without the cost of a report. */
export function clean(untrusted: string, { strict }: CleanOptions = {}): string {
  const { text } = prepare(untrusted);
  return strict ? neutralize(text).text : text;
}
