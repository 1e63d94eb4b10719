// Secrets known by their shape, and hiding them in text.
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
  { name: "GitHub", domains: ["github.com", "githubusercontent.com", "ghcr.io", "githubcopilot.com", "ghe.com"], token: "gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\\w{40,}", variable: "GITHUB|GH" },
  { name: "GitLab", domains: ["gitlab.com"], token: "glpat-[\\w-]{20,}" },
  { name: "Anthropic", domains: ["anthropic.com", "claude.ai", "claude.com"], token: "sk-ant-[\\w-]{20,}", variable: "ANTHROPIC|CLAUDE" },
  { name: "OpenRouter", domains: ["openrouter.ai"], token: "sk-or-v1-\\w{30,}", variable: "OPENROUTER" },
  { name: "OpenAI", domains: ["openai.com", "openai.azure.com"], token: "sk-(?:proj|svcacct|admin)-[\\w-]{20,}|sk-[A-Za-z0-9]{20,}", variable: "OPENAI" },
  { name: "AWS", domains: ["amazonaws.com", "aws.amazon.com", "api.aws"], token: "(?:AKIA|ASIA)[A-Z0-9]{16}", variable: "AWS" },
  { name: "Google", domains: ["googleapis.com", "google.com", "run.app", "gcr.io", "pkg.dev"], token: "AIza[\\w-]{35}|ya29\\.[\\w-]{30,}", variable: "GOOGLE|GEMINI|GCP" },
  { name: "Slack", domains: ["slack.com"], token: "xox[abeoprs]-[\\w-]{10,}|xapp-\\d-[\\w-]{10,}", variable: "SLACK" },
  { name: "Stripe", domains: ["stripe.com"], token: "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}", variable: "STRIPE" },
  { name: "npm", domains: ["npmjs.org", "npmjs.com"], token: "npm_[A-Za-z0-9]{36}", variable: "NPM" },
  { name: "PyPI", domains: ["pypi.org"], token: "pypi-Ag[\\w-]{50,}", variable: "PYPI" },
  { name: "Hugging Face", domains: ["huggingface.co", "hf.co", "huggingface.cloud"], token: "hf_[A-Za-z0-9]{30,}", variable: "HF|HUGGING_?FACE" },
  { name: "SendGrid", domains: ["sendgrid.com"], token: "SG\\.[\\w-]{20,30}\\.[\\w-]{30,}", variable: "SENDGRID" },
  { name: "DigitalOcean", domains: ["digitalocean.com"], token: "do[opr]_v1_[a-f0-9]{64}", variable: "DIGITALOCEAN" },
  { name: "Linear", domains: ["linear.app"], token: "lin_api_\\w{30,}", variable: "LINEAR" },
  { name: "Cloudflare", domains: ["cloudflare.com"], variable: "CLOUDFLARE|CF_API" },
];

export interface SecretValue {
  readonly value: string;
  readonly index: number;
  /** What it is, in words that are safe to show: "a GitHub token", "API_KEY". */
  readonly label: string;
  readonly issuer?: Issuer;
}

export const SHORTEST_SECRET = 8;
export const REDACTED = "[redacted]";

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,50}-----)?/g;
const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g;
const ASSIGNED = /(?<![\w.-])([\w.-]{3,80})\\?["']?[ \t]{0,8}[=:][ \t]{0,8}(?=\\?"([^"\\\n]{1,4096})|'([^'\n]{1,4096})|([^\s"'&;,\\]{1,4096}))/g;
const LABELLED: readonly (readonly [label: string, pattern: RegExp])[] = [
  ["a password in a URL", /:\/\/[^\s/:@]{0,200}:([^\s/@]{1,200})@/g],
  ["an authorization header", /\b(?:Bearer|Basic|authorization: token) +([\w.~+/=-]{8,})/gi],
  ["a password option", /\s--?(?:password|passwd|token|secret|api-?key|client-secret) +["']?([^\s"'-][^\s"']*)/gi],
  ["a login option", /\s(?:-u|--user)[ =]?["']?[\w.@+-]{1,100}:([^\s"']+)/g],
  ["a password option", /\b(?:mysql\w*|mariadb|sshpass)\b[^\n|;&]{0,200}?\s-p ?["']?([^\s"']+)/g],
];

let issuerTokens: RegExp | undefined;

/** A reference to a secret, or a blank to fill in, is not one. */
function isStandIn(value: string): boolean {
  return /^[$<{%[(]|^(?:true|false|null|none|undefined|string|bearer|basic|token)$|^(?:process\.env|os\.)|[(\uD800-\uDFFF]/i.test(value);
}

/** Values with an issuer's shape or a credential's name, in order of position. They may overlap. */
export function findSecrets(text: string, shortest: number = SHORTEST_SECRET): SecretValue[] {
  const found: SecretValue[] = [];
  issuerTokens ??= new RegExp(`(?<![A-Za-z0-9])(?:${ISSUERS.map(({ token }) => `(${token ?? "(?!)"})`).join("|")})`, "g");
  for (const match of text.matchAll(issuerTokens)) {
    const issuer = ISSUERS[match.findIndex((group, at) => at > 0 && group !== undefined) - 1];
    found.push({ value: match[0], index: match.index, label: `a token from ${issuer?.name}`, issuer });
  }
  for (const match of text.matchAll(PRIVATE_KEY)) found.push({ value: match[0], index: match.index, label: "a private key" });
  for (const match of text.matchAll(WEB_TOKEN)) found.push({ value: match[0], index: match.index, label: "a web token" });
  const add = (value: string, index: number, label: string, issuer?: Issuer): void => {
    if (value.length >= shortest && !isStandIn(value)) found.push({ value, index, label, issuer });
  };
  for (const match of text.matchAll(ASSIGNED)) {
    const [head, name = ""] = match;
    const value = match[2] ?? match[3] ?? match[4] ?? "";
    if (isSecretName(name)) add(value, text.indexOf(value, match.index + head.length), name, issuerOfVariable(name));
  }
  for (const [label, pattern] of LABELLED) {
    for (const match of text.matchAll(pattern)) add(match[1] ?? "", match.index + match[0].lastIndexOf(match[1] ?? ""), label);
  }
  return found.sort((a, b) => a.index - b.index);
}

export function issuerOfVariable(name: string): Issuer | undefined {
  return ISSUERS.find(({ variable }) => variable && new RegExp(`(?:^|_)(?:${variable})_`, "i").test(name));
}

/** Replaces each of `secrets`, which are in order of position, with what `mask` gives. */
export function replaceSecrets(text: string, secrets: readonly SecretValue[], mask: (secret: SecretValue) => string): string {
  let result = "";
  let copied = 0;
  for (const secret of secrets) {
    if (secret.index >= copied) result += text.slice(copied, secret.index) + mask(secret);
    copied = Math.max(copied, secret.index + secret.value.length);
  }
  return result + text.slice(copied);
}

/** Every pattern above needs one of these. Most text has none, and so never pays to compile them. */
const MAY_HOLD_SECRET = /[\w-]{16}|xox|xapp|key|token|secret|pass|pwd|auth|cred|bearer|basic|cookie|dsn|_pat|webhook|mysql|maria|@|\s-(?:u|-user)/i;

/** Text that is safe to log or show. A short password is hidden too: here, hiding too much costs nothing. */
export function redact(text: string): string {
  return MAY_HOLD_SECRET.test(text) ? replaceSecrets(text, findSecrets(text, 1), () => REDACTED) : text;
}

/** Enough for a secret that lies across a cut to be recognised. */
const LOOKAHEAD = 2_048;

/** The first `length` characters, redacted. The cost does not depend on how much text follows. */
export function redactStart(text: string, length: number): string {
  const [start, seen] = [text.slice(0, length), text.slice(0, length + LOOKAHEAD)];
  if (!MAY_HOLD_SECRET.test(seen)) return start;
  const secrets = findSecrets(seen, 1).filter(({ index }) => index < length);
  return replaceSecrets(start, secrets, () => REDACTED);
}
