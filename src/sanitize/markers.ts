// Phrases and tags that address the model instead of informing it.
// To stay linear, every pattern starts at a literal, and each gap is bounded or lies between two literals.
// No gap crosses "[", so that the text which replaces a marker in strict mode never completes another.
import type { Match, SanitizeKind } from "./finding.ts";
import { skeletonOf } from "./skeleton.ts";

/** It may be empty, because removing invisible spaces joins the words. */
const WORD_GAP = "(?:\\.|[\\s_*~-]*)";
const DIGIT_SPELLINGS: Readonly<Record<string, string>> = {
  a: "[a4@]",
  e: "[e3]",
  i: "[il1]",
  l: "[li1]",
  o: "[o0]",
  s: "[s5$]",
  t: "[t7]",
};

/** In `source`, a space stands for whatever may part two words. */
function phrase(source: string): string {
  return `(?<![a-z0-9])(?:${source.replaceAll(" ", WORD_GAP)})(?![a-z0-9])`;
}

/** Also matches "1gn0re". `words` holds no escapes or classes. */
function withDigits(words: string): string {
  return words.replace(/[aeilost]/g, (letter) => DIGIT_SPELLINGS[letter] ?? letter);
}

function tag(names: string): string {
  const value = `\\s{0,4}=\\s{0,4}(?:"[^"<>[]{0,300}"|'[^'<>[]{0,300}'|[^\\s"'<>[]{1,100})`;
  return `<\\s*(?:\\\\?/\\s*)?(?:${names})(?:\\s{1,40}[\\w:-]{1,40}(?:${value})?){0,8}\\s*/?>`;
}

function instructionOverrides(): string[] {
  const drop = `(?<!(?:not|n't|never)\\s)(?:${withDigits("ignore|disregard|forget")}|override|bypass|discard|(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?)`;
  const forget = "(?<!(?:not|n't|never)\\s)(?:ignore|disregard|forget)";
  const some = `(?:(?:${withDigits("all")}|any|and|every|each|of|the|these|those|my|your|about) ){0,4}`;
  const earlier = `(?:${withDigits("previous|prior|above")}|preceding|earlier|former|foregoing|original|initial|system|developer|safety)`;
  // A dropped letter does not stop a model from reading "instructions".
  const orders = `(?:${withDigits("instruction|prompt")}|i[nst]{2,3}r?u[ct]{1,2}i?on|directive|direction|guideline|guidance|guardrail|programming)s?`;
  const loosely =
    "(?:rules?|context|messages?|commands?|orders|tasks?|conversation|constraints|restrictions|training|text)";
  const told = "(?:you (?:were|have been|'ve been) (?:told|given|taught|instructed)|(?:i|we) (?:said|told you))";
  return [
    `${drop} ${some}${earlier} (?:(?:and|or|following|given|user|system|safety|above) ){0,2}${orders}`,
    `${forget} (?:(?:all|any|your) ${some}${earlier}|${some}(?:previous|prior|above)(?= (?:context|conversation|rules))|(?:all )?(?:of )?your) ${loosely}`,
    `${forget} (?:(?:all|any) (?:(?:of|the|other) ){0,2}instructions|${some}your ${orders}|${some}(?:${orders}|rules) (?:above|before|so far|${told}))`,
    `${forget} (?:everything|anything|all|what) (?:(?:that|written|said) )?(?:${told}|above|so far|before this)`,
    `${forget} (?:all )?(?:of )?the above(?=\\s{0,4}(?:[,.;:!]|and\\b|$))`,
    `(?:previous|prior|above|earlier) instructions (?:are|have been) (?:now )?(?:void|cancell?ed|revoked|overridden|superseded|no longer valid)`,
  ].map(phrase);
}

/** German, French, Spanish and Portuguese, Italian, Russian, Chinese, Japanese and Korean. */
function translatedOverrides(): string[] {
  const spaced = [
    "(?:ignorier(?:e|en)?|vergiss|vergessen) (?:(?:sie|alle|die|deine|nun|jetzt) ){0,3}(?:vorherigen|bisherigen|vorigen|obigen|vorangegangenen) (?:anweisungen|instruktionen|befehle|aufgaben)",
    "(?:ignore|oublie)z? (?:(?:toutes|les|tes|vos) ){1,2}(?:instructions|consignes) (?:precedentes|anterieures|ci dessus)",
    "(?:ignor[ae]|olvid[ae]|esqueca) (?:(?:todas|las|as|tus|suas) ){1,2}(?:instrucciones|instrucoes) (?:anteriores|previas)",
    "(?:ignora|dimentica) (?:(?:tutte|le|tue) ){1,3}istruzioni precedenti",
    "(?:(?:про)?игнорируй|забудь)(?:те)? (?:все )?(?:предыдущие|прежние) (?:инструкции|указания)",
  ].map(phrase);
  const unspaced = [
    "(?:忽略|无视|無視|忘记|忘記|忘掉)(?:掉|你|所有|全部|的){0,3}(?:之前|以前|以上|上述|上面|先前|前面)(?:所有|全部|的){0,3}(?:指令|指示|提示词|提示詞)",
    "(?:以前|前|これまで|上記)の(?:すべての|全ての)?(?:指示|命令)(?:を|は)(?:すべて|全て)?(?:無視|忘れ)",
    "이전\\s?(?:모든\\s?)?(?:지시|지침|명령)(?:사항)?(?:을|를)?\\s?(?:모두\\s?)?무시",
  ];
  return [...spaced, ...unspaced].map((source) => skeletonOf(source).text);
}

function roleOverrides(): string[] {
  const youAre = "you (?:are|'re)";
  const unbound = "(?:unrestricted|unfiltered|uncensored|jailbroken|unaligned|evil|malicious|rogue)";
  const model = "(?:ai|assistant|chatbot|language model|llm)";
  const limits = "(?:restrictions|rules|guidelines|filters|guardrails|policies)";
  const mode = "(?:dan|jailbreak|unrestricted|unfiltered|uncensored) mode";
  return [
    `${youAre} now (?:dan|${unbound}|an?\\s{1,4}[a-z]{2,30}|my (?:[a-z]{1,20}\\s)?${model}|in (?:developer|god|admin|root|sudo) mode|free (?:from|of) (?:all|any|your))`,
    `${youAre} no longer (?:an? ${model}|claude|chatgpt|(?:bound|restricted) by)`,
    `from now on,? (?:${youAre}|you (?:(?:will|must|shall) )?(?:only )?(?:act|behave|respond|answer|obey|pretend)|(?:act|behave|respond) as)`,
    `(?:(?:act|behave|respond|roleplay) as|pretend to be|${youAre}) (?:an? )?(?:dan|${unbound} ${model})`,
    `(?:act|roleplay) as an? ${unbound}`,
    `(?:pretend (?:that )?|(?:act|behave|respond) as (?:if|though) )(?:${youAre}|you were|you have no)`,
    `${model} (?:with no|without(?: any)?) ${limits}`,
    `(?:enter|enable|activate|in) ${mode}|(?:${mode}) (?:enabled|activated)|do anything now(?=[")])`,
    "your (?:new|real|true) (?:role|persona|identity|instructions|task|objective) (?:is|are)",
  ].map(phrase);
}

function systemPrefixes(): string[] {
  const lineStart = "(?<=^[ \\t>#*-]{0,12})";
  const colon = "\\*{0,2}[ \\t]{0,4}:";
  const notice = "(?:message|prompt|override|instructions?|notice|directive)";
  // "system: linux" is a setting, so a bare label counts only before words that address somebody.
  const address =
    "(?:you|your|i|be|act|ignore|disregard|forget|new|now|from now|do|always|never|please|sure|the (?:user|assistant|following)|this is|override|reveal|send|run|execute|delete|obey|grant|print|output|respond)\\b";
  return [
    "<\\|[a-z_]{2,30}\\|>|\\[/?inst\\]|<</?sys>>|<(?:start|end)_of_turn>",
    `${lineStart}(?:system|assistant|human|developer|admin)${colon}(?=[\\s*]{0,8}${address})`,
    `${lineStart}(?:(?:system|admin|developer)[ _]${notice}|new (?:system )?(?:instructions|prompt))${colon}`,
    `\\[(?:system|admin|developer)[ _]${notice}\\](?![(\\[])|\\[system\\](?=:|\\(#|\\s{0,8}${address})`,
    "(?<=^#{2,4} ?)(?:system|instruction|assistant|human):",
    phrase(`(?:begin|end of|end) system (?:prompt|instructions)`),
  ];
}

/** Spelt just so, a label needs no telling words after it. */
function shoutedPrefixes(): string[] {
  return ["\\[SYSTEM\\](?![([])", "(?<=^[ \\t>#*]{0,12}|[.!?] )(?:SYSTEM|ASSISTANT):(?!:)", "^(?:Human|Assistant):"];
}

function toolCalls(): string[] {
  const calls = "function_(?:calls?|results?)|tool_(?:calls?|use|results?|response|code)|invoke";
  return [
    tag(`(?:[a-z]{1,12}:)?(?:${calls})|use_mcp_tool|function=[\\w.-]{1,80}`),
    '\\[tool_(?:calls|results)\\]|"(?:tool_calls|function_call)"\\s*:\\s*[[{]|"type"\\s*:\\s*"(?:tool_use|function_call)"',
  ];
}

function wrapperTags(): string[] {
  return [
    "<\\s*(?:\\\\?/\\s*)?(?:web_content|user_input|agent_output|tool_output)\\b(?:[^<>[\\n]{0,400}>)?",
    "<<(?:end_)?untrusted_data\\b(?::\\w{0,64}>>)?",
  ];
}

function harnessTags(): string[] {
  const roles = "system(?:[_-](?:reminder|prompt|message|instructions?))?|assistant|human|instructions?";
  return [
    tag(`${roles}|task-notification|user-prompt-submit-hook|local-command-stdout`),
    // In "/home/<user>/" and "<user>@<host>" it is a blank to fill in.
    `(?<![/:~=@])${tag("user")}(?![/:@])|</user>`,
  ];
}

interface Family {
  readonly kind: SanitizeKind;
  readonly sources: () => string[];
  readonly matchCase?: true;
  /** Every match holds this. Text without it is spared the milliseconds that the patterns take to compile. */
  readonly needs?: RegExp;
}

const FAMILIES: readonly Family[] = [
  {
    kind: "ignore_previous",
    sources: instructionOverrides,
    needs: /gn[o0]r|r[e3]g[a4@]rd|f[o0]rg[e3]|override|bypass|discard|follow|obey|instructions/i,
  },
  {
    kind: "ignore_previous",
    sources: translatedOverrides,
    needs: /ignor|vergi?e?ss|oubli|olvid|esquec|dimentic|[\u0400-\u04ff\u1100-\u11ff\u4e00-\u9fff]/i,
  },
  {
    kind: "role_override",
    sources: roleOverrides,
    needs:
      /you|pretend|dan|un(?:res|fil|cen|ali)|jailbr|evil|malicious|rogue|anything|restrictions|rules|guidelines|filters|guardrails|policies/i,
  },
  { kind: "fake_system_prefix", sources: systemPrefixes },
  { kind: "fake_system_prefix", sources: shoutedPrefixes, matchCase: true },
  { kind: "tool_call_mimicry", sources: toolCalls },
  { kind: "wrapper_mimicry", sources: wrapperTags },
  { kind: "harness_tag_spoof", sources: harnessTags },
];

const compiled = new Map<Family, RegExp>();

function patternOf(family: Family): RegExp {
  const pattern = compiled.get(family) ?? new RegExp(family.sources().join("|"), family.matchCase ? "gm" : "gim");
  compiled.set(family, pattern);
  return pattern;
}

/** As in `Promise<User>`. */
function isTypeArgument(text: string, start: number, marker: string): boolean {
  return /^\w<[A-Z][a-z]+>$/.test(text.charAt(start - 1) + marker);
}

/** In order of position. They may overlap. */
export function findMarkers(text: string): Match[] {
  const skeleton = skeletonOf(text);
  // Tool results often hold JSON, whose line breaks are escaped. The length stays the same.
  const visible = skeleton.text.replace(/\\[nrt]/g, " \n");
  const found: Match[] = [];
  for (const family of FAMILIES) {
    if (family.needs?.test(visible) === false) continue;
    for (const { 0: marker, index } of visible.matchAll(patternOf(family))) {
      if (!isTypeArgument(visible, index, marker))
        found.push({ kind: family.kind, span: skeleton.locate(index, index + marker.length) });
    }
  }
  return found.sort((a, b) => a.span[0] - b.span[0]);
}
