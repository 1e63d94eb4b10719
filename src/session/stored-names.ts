// A session's record holds paths and host names as text, and a secret may be part of one.
import { redact } from "../secrets/values.ts";
import type { Memo } from "./state.ts";

/** Each segment is redacted by itself, so that a folder is still the start of the paths in it. */
export function storedName(name: string): string {
  return redact(name) === name ? name : name.split("/").map(redact).join("/");
}

function withTextsRedacted<Fields extends object>(fields: Fields): Fields {
  return JSON.parse(JSON.stringify(fields, (_, value) => (typeof value === "string" ? storedName(value) : value)));
}

/** Two paths may share a stored name, so such a name can carry a taint but never lift one. */
export function storedMemo(memo: Memo): Memo {
  const isPlain = (path: string): boolean => storedName(path) === path;
  const files = Object.entries(memo.files ?? {}).map(([path, history]) => [
    storedName(path),
    withTextsRedacted(history),
  ]);
  return {
    ...memo,
    files: Object.fromEntries(files),
    secrets: memo.secrets?.map(withTextsRedacted),
    created: memo.created?.filter(isPlain),
    cleared: memo.cleared?.filter(isPlain),
  };
}
