// Hosts, URLs and mail addresses in text, each in the one spelling by which it is remembered.
import { hostOf } from "../common/hosts.ts";

export interface Address {
  /** Absent for a mail address, which says nothing for its domain. */
  readonly host?: string;
  /** The mail address, or the URL with no scheme. For a whole site it equals `host`. */
  readonly whole: string;
}

const MAIL = /^(?:mailto:)?([\w.%+'-]+)@([^\s@/:.,;?#\\]+\.[^\s@/:,;?#\\]+)$/i;
const BARE_HOST =
  /^(?:[\p{L}\d-]{1,63}\.){1,10}(?:\p{L}{2,24}|xn--[a-z\d-]{2,59})\.?(?::\d+)?(?:[/?#]|$)|^\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?(?:[/?#]|$)/u;
/** `setup.sh` and `README.md` are valid host names, but whoever writes them means a file. */
const FILE_NAME =
  /^(?!www\.)[^/]*\.(?:md|sh|py|rs|pl|pm|rb|ml|cc|so|tf|go|zip|mov|[cm]?[jt]sx?|json|ya?ml|toml|lock|txt|html?|css|log|env|csv|pdf|docx?|xlsx?|png|jpe?g|svg|java|cpp|php|sql|xml|ini|conf|test|spec)(?::\d+)?$/i;

export function readAddress(value: string): Address | undefined {
  const mail = MAIL.exec(value);
  if (mail) return { whole: `${mail[1]?.toLowerCase()}@${hostOf(mail[2] ?? "")}` };
  const scheme = /^[a-z][\w+.-]{0,20}:\/\//i.exec(value)?.[0];
  if (scheme === undefined && (!BARE_HOST.test(value) || FILE_NAME.test(value))) return;
  // Parsers disagree on the host of `https://a.example\@b.example`, so no site vouches for it.
  if (/^[^/?#]*[\\\s]/.test(value.slice(scheme?.length))) return { host: "", whole: value.slice(scheme?.length) };
  const host = hostOf(value);
  const rest = /^[^/?#]*([^#]*)/.exec(value.slice(scheme?.length))?.[1] ?? "";
  return { host, whole: host + rest.replace(/\/$/, "") };
}

/** A word without the punctuation that prose puts round it. */
export function trimWord(word: string): string {
  const start = word.search(/[\p{L}\d+#@]/u);
  let end = word.length;
  while (end > 0 && !/[\p{L}\d/=_]/u.test(word[end - 1] ?? "")) end--;
  return start < 0 ? "" : word.slice(start, end);
}

export function addressesIn(text: string): Address[] {
  const words = text.split(/[\s<>"`|()[\]{},;\u3000-\u303f\uff01-\uff0f]+/).filter((word) => /[.:]./.test(word));
  return [...new Set(words)].flatMap((word) => {
    const scheme = word.search(/https?:\/\/|(?<![\w@./-])www\./i);
    return readAddress(trimWord(word.slice(Math.max(0, scheme), 2_048))) ?? [];
  });
}

export function linksIn(text: string): string[] {
  return addressesIn(text).flatMap(({ host, whole }) => (host === undefined ? [] : `https://${whole}`));
}

/** One text may list several mail addresses, each perhaps after a name. Any other text is one value. */
export function listedIn(text: string): string[] {
  const parts = text.split(/[,;]/).map((part) => (/^[^<>@]*<([^<>]*)>\s*$/.exec(part)?.[1] ?? part).trim());
  return parts.every((part) => MAIL.test(part)) ? parts : [text.trim()].filter(Boolean);
}
