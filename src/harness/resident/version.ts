/** Earlier versions of Claude Code ignore `onFailure`, so a call runs unchecked when its hook fails. */
export const FAILS_CLOSED_SINCE = "2.1.295";

/** The version in a text such as "2.1.358 (Claude Code)". */
export function versionIn(text: string): string | undefined {
  return /\d{1,6}\.\d{1,6}\.\d{1,6}/.exec(text)?.[0];
}

export function failsOpen(version: string): boolean {
  const [have, need] = [version.split("."), FAILS_CLOSED_SINCE.split(".")];
  return (need.map((part, at) => Number(have[at]) - Number(part)).find((difference) => difference !== 0) ?? 0) < 0;
}
