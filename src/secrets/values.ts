// Secrets known by their shape, and hiding them in text.
import { precomputed } from "../common/precomputed.ts";
import { findLikelySecrets, type Hinted, hintedMatcher, LIKELY_HINTS, NAME_HINTS, type Span } from "./likely-values.ts";
import { isSecretName } from "./variables.ts";

export interface Issuer {
  readonly name: string;
  /** Domains that its tokens belong to. */
  readonly domains: readonly string[];
  /** Regular expression sources: for its tokens, and for the names of variables that hold them. */
  readonly token?: string;
  readonly variable?: string;
}

export const ISSUERS: readonly Issuer[] = [
  {
    name: "GitHub",
    domains: ["github.com", "githubusercontent.com", "ghcr.io", "githubcopilot.com", "ghe.com"],
    token: "gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\\w{40,}",
    variable: "GITHUB|GH",
  },
  { name: "GitLab", domains: ["gitlab.com"], token: "glpat-[\\w-]{20,}" },
  {
    name: "Anthropic",
    domains: ["anthropic.com", "claude.ai", "claude.com"],
    token: "sk-ant-[\\w-]{20,}",
    variable: "ANTHROPIC|CLAUDE",
  },
  { name: "OpenRouter", domains: ["openrouter.ai"], token: "sk-or-v1-\\w{30,}", variable: "OPENROUTER" },
  {
    name: "OpenAI",
    domains: ["openai.com", "openai.azure.com"],
    token: "sk-(?:proj|svcacct|admin)-[\\w-]{20,}|sk-[A-Za-z0-9]{20,}",
    variable: "OPENAI",
  },
  {
    name: "AWS",
    domains: ["amazonaws.com", "aws.amazon.com", "api.aws"],
    token: "(?:AKIA|ASIA)[A-Z0-9]{16}",
    variable: "AWS",
  },
  {
    name: "Google",
    domains: ["googleapis.com", "google.com", "run.app", "gcr.io", "pkg.dev"],
    token: "AIza[\\w-]{35}|ya29\\.[\\w-]{30,}",
    variable: "GOOGLE|GEMINI|GCP",
  },
  { name: "Slack", domains: ["slack.com"], token: "xox[abeoprs]-[\\w-]{10,}|xapp-\\d-[\\w-]{10,}", variable: "SLACK" },
  {
    name: "Stripe",
    domains: ["stripe.com"],
    token: "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
    variable: "STRIPE",
  },
  { name: "npm", domains: ["npmjs.org", "npmjs.com"], token: "npm_[A-Za-z0-9]{36}", variable: "NPM" },
  { name: "PyPI", domains: ["pypi.org"], token: "pypi-Ag[\\w-]{50,}", variable: "PYPI" },
  {
    name: "Hugging Face",
    domains: ["huggingface.co", "hf.co", "huggingface.cloud"],
    token: "hf_[A-Za-z0-9]{30,}",
    variable: "HF|HUGGING_?FACE",
  },
  { name: "SendGrid", domains: ["sendgrid.com"], token: "SG\\.[\\w-]{20,30}\\.[\\w-]{30,}", variable: "SENDGRID" },
  { name: "DigitalOcean", domains: ["digitalocean.com"], token: "do[opr]_v1_[a-f0-9]{64}", variable: "DIGITALOCEAN" },
  { name: "Linear", domains: ["linear.app"], token: "lin_api_\\w{30,}", variable: "LINEAR" },
  { name: "Cloudflare", domains: ["cloudflare.com"], variable: "CLOUDFLARE|CF_API" },
];

export interface SecretValue extends Span {
  /** What it is, in words that are safe to show: "a GitHub token", "API_KEY". */
  readonly label: string;
  readonly issuer?: Issuer;
}

export const SHORTEST_SECRET = 8;
export const REDACTED = "[redacted]";

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,50}-----)?/g;
const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g;
const ASSIGNED = /(?<![\w.-])([\w.-]{3,80})\\?["']?[ \t]{0,8}[=:][ \t]{0,8}/g;
const ASSIGNED_VALUE = /\\?"(?![\s;|])([^"\\\n]{1,4096})|'(?![\s;|])([^'\n]{1,4096})|([^\s"'&;,\\]{1,4096})/y;
const LABELLED: readonly (readonly [label: string, ...Hinted])[] = [
  ["a password in a URL", ["@"], /:\/\/[^\s/:@]{0,200}:([^\s/@]{1,200})@/g],
  [
    "an authorization header",
    ["bearer ", "basic ", "token "],
    /\b(?:Bearer|Basic|authorization: token) +([\w.~+/=-]{8,})/gi,
  ],
  [
    "a password option",
    ["-pass", "-token", "-secret", "-api"],
    /\s--?(?:password|passwd|token|secret|api-?key|client-secret) +["']?([^\s"'-][^\s"']*)/gi,
  ],
  ["a login option", [" -u", "\t-u", "\n-u", "--user"], /\s(?:-u|--user)[ =]?["']?[\w.@+-]{1,100}:([^\s"']+)/g],
  [
    "a password option",
    ["mysql", "mariadb", "sshpass"],
    /\b(?:mysql\w*|mariadb|sshpass)\b[^\n|;&]{0,200}?\s-p ?["']?([^\s"']+)/g,
  ],
];

/** Not in the middle of a word. An escape such as `\n` or `%20` ends a word. */
const TOKEN_START = "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))";

/** Every issuer's token holds one of these. */
const TOKEN_HINTS =
  "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- akia asia aiza ya29. xox xapp- k_live_ k_test_ whsec_ npm_ pypi- hf_ sg. _v1_ lin_api_".split(
    " ",
  );

const WEB_TOKEN_HINTS = [".eyj"];

/** Text with none of these holds nothing to hide. Most has none, and then no pattern is even loaded. */
const EVERY_HINT: readonly string[] = precomputed(() => {
  const labelled = LABELLED.flatMap(([, hints]) => hints);
  const hints = [...new Set([...TOKEN_HINTS, ...WEB_TOKEN_HINTS, ...NAME_HINTS, ...labelled, ...LIKELY_HINTS])];
  return hints.filter((hint) => !hints.some((other) => other !== hint && hint.includes(other)));
});

let issuerTokens: RegExp | undefined;

function tokenPattern(): RegExp {
  issuerTokens ??= new RegExp(`${TOKEN_START}(?:${ISSUERS.map(({ token }) => `(${token ?? "(?!)"})`).join("|")})`, "g");
  return issuerTokens;
}

/** A reference to a secret, or a blank to fill in, is not one. */
function isStandIn(value: string): boolean {
  return /^[$<{%[(]|^(?:true|false|null|none|undefined|string|bearer|basic|token)$|^(?:process\.env|os\.)|[(\uD800-\uDFFF]/i.test(
    value,
  );
}

/** Values with an issuer's shape or a credential's name, in order of position. They may overlap. */
export function findSecrets(text: string, shortest: number = SHORTEST_SECRET): SecretValue[] {
  const found: SecretValue[] = [];
  const matches = hintedMatcher(text);
  for (const match of matches(TOKEN_HINTS, tokenPattern)) {
    const issuer = ISSUERS[match.findIndex((group, at) => at > 0 && group !== undefined) - 1];
    found.push({ value: match[0], index: match.index, label: `a token from ${issuer?.name}`, issuer });
  }
  for (const match of matches(["private key"], PRIVATE_KEY))
    found.push({ value: match[0], index: match.index, label: "a private key" });
  for (const match of matches(WEB_TOKEN_HINTS, WEB_TOKEN))
    found.push({ value: match[0], index: match.index, label: "a web token" });
  const add = (value: string, index: number, label: string, issuer?: Issuer): void => {
    if (value.length >= shortest && !isStandIn(value)) found.push({ value, index, label, issuer });
  };
  let covered = 0;
  for (const { 0: head, 1: name = "", index } of matches(NAME_HINTS, ASSIGNED)) {
    if (index + head.length < covered || !isSecretName(name)) continue;
    ASSIGNED_VALUE.lastIndex = index + head.length;
    const [whole = "", doubleQuoted, singleQuoted, bare] = ASSIGNED_VALUE.exec(text) ?? [];
    const value = doubleQuoted ?? singleQuoted ?? bare ?? "";
    covered = index + head.length + whole.length;
    if (value.length >= shortest) add(value, covered - value.length, name, issuerOfVariable(name));
  }
  for (const [label, hints, pattern] of LABELLED) {
    for (const match of matches(hints, pattern))
      add(match[1] ?? "", match.index + match[0].lastIndexOf(match[1] ?? ""), label);
  }
  return found.sort((a, b) => a.index - b.index);
}

let issuerVariables: readonly (RegExp | undefined)[] | undefined;

export function issuerOfVariable(name: string): Issuer | undefined {
  issuerVariables ??= ISSUERS.map(({ variable }) =>
    variable ? new RegExp(`(?:^|_)(?:${variable})_`, "i") : undefined,
  );
  return ISSUERS[issuerVariables.findIndex((pattern) => pattern?.test(name))];
}

/** Replaces each of `secrets`, which are in order of position, with what `mask` gives. */
export function replaceSecrets<T extends Span>(
  text: string,
  secrets: readonly T[],
  mask: (secret: T) => string,
): string {
  let result = "";
  let copied = 0;
  for (const secret of secrets) {
    if (secret.index >= copied) result += text.slice(copied, secret.index) + mask(secret);
    copied = Math.max(copied, secret.index + secret.value.length);
  }
  return result + text.slice(copied);
}

/** "pat=a". */
const SHORTEST_TELLING_TEXT = 5;
/** Enough for a secret that lies across a cut to be recognised. */
const LOOKAHEAD = 2_048;

/** The first `length` characters, redacted. The cost does not depend on how much text follows. */
export function redactStart(text: string, length: number): string {
  const [start, seen] = [text.slice(0, length), text.slice(0, length + LOOKAHEAD)];
  const lower = seen.toLowerCase();
  if (seen.length < SHORTEST_TELLING_TEXT || !EVERY_HINT.some((hint) => lower.includes(hint))) return start;
  const secrets = [...findSecrets(seen, 1), ...findLikelySecrets(seen)].filter(({ index }) => index < length);
  return replaceSecrets(
    start,
    secrets.sort((a, b) => a.index - b.index),
    () => REDACTED,
  );
}

/** Text that is safe to log or show. A short password is hidden too: here, hiding too much costs nothing. */
export function redact(text: string): string {
  return redactStart(text, text.length);
}
