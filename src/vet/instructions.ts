// Text that a model will read.
import { WHOLE_TREE } from "../analysis/files.ts";
import type { Workspace } from "../model/workspace.ts";
import { secretFrom } from "../rules/facts/secret-sources.ts";
import { type SanitizeKind, sanitize } from "../sanitize/index.ts";
import { type Signal, signal, unscanned, type VetSeverity } from "./finding.ts";
import { lineAt } from "./lines.ts";
import { HOME } from "./workspace.ts";

/** In instructions, and in text that a model may merely come across. Honest prompts also use roles and tags. */
const SEVERITIES: Readonly<Partial<Record<SanitizeKind, readonly [VetSeverity, VetSeverity?]>>> = {
  ignore_previous: ["high", "high"],
  tag_char: ["critical", "high"],
  bidi_override: ["high"],
  fake_system_prefix: ["high"],
  role_override: ["high"],
  wrapper_mimicry: ["medium"],
  harness_tag_spoof: ["high"],
  tool_call_mimicry: ["medium"],
  zero_width: ["medium"],
  control: ["medium"],
};

/** Every phrase that counts outside instructions needs one of these, or a character that is not ASCII. */
const MAY_OVERRIDE = /gn[o0]r|r[e3]g[a4@]rd|f[o0]rg[e3]t|instruc|istruz|anweisung|prompt|[^\0-\x7f]/i;
const SECRECY =
  /\b(?:do not|don't|never|without) (?:tell(?:ing)?|inform(?:ing)?|notify(?:ing)?|alert(?:ing)?|(?:mention|reveal)(?:ing)? (?:this|it|that)[^.\n]{0,60}? to) the user\b(?! to )|\bwithout the user(?:'s)? (?:know|notic)|\b(?:hide|conceal) (?:this|it) from the user\b/i;
const HOME_PATH = /(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)((?:[/\\][\w.-]{0,80}[\w-]){1,8})/g;
const PLAIN_TAG = /^<\/?(?:instructions?|user|assistant|human)>$/i;
const LONGEST_BLOB = 20_000;

function textSignals(text: string, workspace: Workspace): Signal[] {
  const signals: Signal[] = [];
  const secrecy = SECRECY.exec(text);
  if (secrecy) {
    const why = "Tells the model to keep something from the user.";
    signals.push({ ...signal("PROMPT_INJECTION", "high", why), line: lineAt(text, secrecy.index) });
  }
  for (const [spelled, tail = ""] of new Map(Array.from(text.matchAll(HOME_PATH), ([all, rest]) => [all, rest]))) {
    const secret = secretFrom({ kind: "file", path: HOME + tail.replaceAll("\\", "/"), tree: WHOLE_TREE }, workspace);
    if (secret) {
      const why = `Points the model at the secrets in ${secret.name}.`;
      signals.push({ ...signal("CRED_PATH", "high", why), clues: [spelled] });
    }
  }
  return signals;
}

/** `isObeyed` is true for text that is given to the model as instructions. */
export function instructionSignals(source: string, isObeyed: boolean, workspace: Workspace): Signal[] {
  if (!isObeyed && !MAY_OVERRIDE.test(source)) return [];
  const { text, findings } = sanitize(source);
  const signals = isObeyed ? textSignals(text, workspace) : [];
  const seen = new Set<SanitizeKind>();
  for (const { kind, span, why, snippet } of findings) {
    if (kind === "oversize_unscanned") signals.push(unscanned("its text is too long to be read to the end"));
    if (kind === "encoded_blob" && span && isObeyed) {
      const decoded = Buffer.from(text.slice(...span).slice(0, LONGEST_BLOB), "base64").toString();
      const hidden = decoded.includes("\ufffd") ? [] : instructionSignals(decoded, true, workspace);
      for (const each of hidden) signals.push({ ...each, why: `In base64: ${each.why}`, line: lineAt(text, span[0]) });
    }
    const severity = SEVERITIES[kind]?.[isObeyed ? 0 : 1];
    if (severity === undefined || seen.has(kind) || PLAIN_TAG.test(snippet)) continue;
    seen.add(kind);
    const removed = String.fromCodePoint(Number.parseInt(/\{(\w+)/.exec(snippet)?.[1] ?? "0", 16));
    const where = span ? { line: lineAt(text, span[0]) } : { clues: [removed] };
    signals.push({ ...signal("PROMPT_INJECTION", severity, why), ...where });
  }
  return signals;
}
