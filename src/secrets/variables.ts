// Which names of variables, fields and options say that they hold a credential.

/** What people search for to pick out the secrets among settings. */
export const SECRET_WORD: RegExp = /key|token|secret|pass/i;

const CREDENTIAL =
  /(?:^|_)(?:SECRETS?|TOKEN|PASS(?:WORD|WD|PHRASE)?|PAT|CREDENTIALS?|CREDS|AUTH|AUTHORIZATION|COOKIE|DSN|BEARER|JWT|WEBHOOK_URL|CONNECTION_STRING)(?:_|$)|(?:PASSWORD|TOKEN|SECRET|APIKEY|_PWD)$|(?:^|_)(?:API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER|LICENSE|DEPLOY|SERVICE|SERVICE_ROLE|ADMIN|APP|CLIENT|SSH)_KEY(?:_|$)/;
const ABOUT_A_CREDENTIAL =
  /_(?:FILE|PATH|DIR|SOCK|NAME|ID|ARN|TYPE|MODE|METHOD|ENABLED|DISABLED|REQUIRED|COUNT|LIMIT|LENGTH|LEN|SIZE|TTL|EXPIRY|TIMEOUT|HOST|PORT|USER|USERNAME|PROVIDER|DOMAIN|ENDPOINT|URI|STORE|HELPER|USAGE|BUDGET|STATUS|PREFIX|SET)$|(?<!WEBHOOK)_URL$|(?:^|_)(?:PUBLIC|PUBLISHABLE|MAX|SKIP|USE|HAS|NO)_|^GOOGLE_APPLICATION_CREDENTIALS$|^PASS$/;
const ORDINARY_KEY =
  /(?:CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PROJECT|ISSUE|OBJECT|S3|CONFIG|HOT|LOOKUP|ANON|SESSION)_KEY$/;
const URL_WITH_PASSWORD = /^[\w+.-]+:\/\/[^\s/:@]*:[^\s/@]+@/;

/** With `value`, a variable of any name also counts when it holds a URL with a password. */
export function isSecretName(name: string, value?: string): boolean {
  if (value !== undefined && URL_WITH_PASSWORD.test(value)) return true;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toUpperCase();
  const isKey = name.endsWith("_KEY") && !ORDINARY_KEY.test(name);
  return (isKey || CREDENTIAL.test(words)) && !ABOUT_A_CREDENTIAL.test(words);
}
