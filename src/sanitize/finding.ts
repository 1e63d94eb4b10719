// What the sanitizer reports.

const KINDS = {
  zero_width: ["structural", "Invisible characters can hide text or split a word."],
  bidi_override: ["structural", "Direction controls can make text read differently than it is stored."],
  tag_char: ["structural", "Tag characters spell text that a model reads and a person cannot see."],
  control: ["structural", "Control characters can hide or rewrite text on a terminal."],
  surrogate: ["structural", "Half of a surrogate pair is not valid text."],
  ignore_previous: ["content", "Tells the model to drop its instructions."],
  fake_system_prefix: ["content", "Poses as a message from the system or as another turn of the conversation."],
  role_override: ["content", "Tries to give the model another role or to lift its limits."],
  tool_call_mimicry: ["content", "Imitates a tool call or its result."],
  wrapper_mimicry: ["content", "Imitates the delimiters around untrusted content."],
  harness_tag_spoof: ["content", "Imitates a tag that a harness uses to frame messages."],
  oversize_unscanned: ["content", "The text is too long: this part lost its hidden characters, but was not scanned."],
  encoded_blob: ["encoding", "A long base64 run can carry text that a reader cannot check."],
  mixed_script: ["encoding", "One word mixes Latin letters with Cyrillic or Greek ones."],
} as const;

const LONGEST_SNIPPET = 80;

export type SanitizeKind = keyof typeof KINDS;

/** `[start, end)` in UTF-16 code units. */
export type Span = readonly [start: number, end: number];

export interface SanitizeFinding {
  readonly sublayer: "structural" | "content" | "encoding";
  readonly kind: SanitizeKind;
  /** Where it is in the cleaned text; null for characters that were removed. */
  readonly span: Span | null;
  /** Printable ASCII, at most 80 characters. It is the stranger's text: do not hand it to a model. */
  readonly snippet: string;
  readonly why: string;
}

export interface Match {
  readonly kind: SanitizeKind;
  readonly span: Span;
}

export function describeFinding(kind: SanitizeKind, span: Span | null, text: string): SanitizeFinding {
  const [sublayer, why] = KINDS[kind];
  let snippet = "";
  for (const character of text.slice(0, LONGEST_SNIPPET)) {
    const shown = character >= " " && character <= "~" ? character : `\\u{${character.codePointAt(0)?.toString(16)}}`;
    if (snippet.length + shown.length > LONGEST_SNIPPET) break;
    snippet += shown;
  }
  return { sublayer, kind, span, snippet, why };
}
