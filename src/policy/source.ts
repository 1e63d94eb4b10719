// From a file on disk to its text. The formats themselves are elsewhere.

import { displayText } from "../common/display.ts";
import { errorCode } from "../common/errors.ts";
import type { KeyPath, Problem } from "./file.ts";

const fs = process.getBuiltinModule("node:fs");

const LARGEST_FILE = 1_048_576;

/** A file's data, or the syntax error that kept it from being read. */
export type Parsed =
  | { readonly data: unknown; lineOf(at: KeyPath): number | undefined }
  | { readonly error: string; readonly line?: number };

/** Undefined when there is no such file. */
export function readSource(path: string): { readonly text: string } | { readonly error: string } | undefined {
  try {
    const entry = fs.lstatSync(path, { throwIfNoEntry: false });
    if (entry === undefined) return;
    const stats = entry.isFile() ? entry : fs.statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return { error: "It is a link to a file that is missing." };
    if (!stats.isFile()) return { error: "It is not a regular file." };
    if (stats.size > LARGEST_FILE) return { error: "It is larger than 1 MiB." };
    const text = fs.readFileSync(path, "utf8");
    return text.includes("\0") || text.includes("\ufffd")
      ? { error: "It is not UTF-8 text. Save it as UTF-8." }
      : {
          text: text
            .replace(/^\ufeff/, "")
            .replaceAll("\r\n", "\n")
            .replaceAll("\r", "\n"),
        };
  } catch (error) {
    const code = errorCode(error);
    return code === "ENOTDIR" ? undefined : { error: `It cannot be read (${code}).` };
  }
}

/** "file:line: message", safe to print. */
export function describeProblem({ source, line, message }: Problem): string {
  return displayText(`${source}${line === undefined ? "" : `:${line}`}: ${message}`, 800);
}
