// Adds and removes items in a JSON file's text. Every other byte stays, where a formatter would tidy the neighbours.
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { JsonObject, SettingsEntry } from "../harness.ts";

type Place = readonly (string | number)[];

/** A space keeps the offsets that a byte order mark takes up. */
const withoutMark = (text: string): string => text.replace(/^\ufeff/, " ");
const endOf = (node: Node): number => node.offset + node.length;
const nodeAt = (text: string, place: Place): Node | undefined => {
  const root = parseTree(withoutMark(text));
  return root && findNodeAtLocation(root, [...place]);
};

/** Editors and the harness would disagree about which of two equal keys counts. */
function repeatedKey(node: Node | undefined): Node | undefined {
  const seen = new Set<unknown>();
  const keys = node?.type === "object" ? (node.children ?? []).map((property) => property.children?.[0]) : [];
  return keys.find((key) => seen.size === seen.add(key?.value).size);
}

/** Throws an error that gives the line when the text is not one JSON object. */
export function parseSettings(text: string, file: string): JsonObject {
  const refuse = (offset: number, problem: string): never => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new Error(
      `${file}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}. Nothing was changed.`,
    );
  };
  const notUtf8 = text.search(/[\0\ufffd]/);
  if (notUtf8 >= 0) refuse(notUtf8, "the file is not UTF-8 text");
  const errors: ParseError[] = [];
  const root = parseTree(withoutMark(text), errors, { disallowComments: true });
  for (const { offset, error } of errors) {
    refuse(
      offset,
      `not valid JSON (${printParseErrorCode(error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()})`,
    );
  }
  if (root?.type !== "object") refuse(root?.offset ?? 0, "the settings are not a JSON object");
  const repeated = repeatedKey(root) ?? repeatedKey(nodeAt(text, ["hooks"]));
  if (repeated !== undefined) refuse(repeated.offset, `the key ${repeated.value} is given twice`);
  return JSON.parse(withoutMark(text));
}

function appendChild(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  const last = parent.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const oneLine = !text.slice(parent.offset, endOf(parent)).includes("\n");
  if (last && oneLine)
    return `${text.slice(0, endOf(last))}, ${label}${JSON.stringify(value)}${text.slice(endOf(last))}`;
  const indent = last ? indentAt(last.offset) : indentAt(parent.offset) + step;
  const child = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", newline + indent);
  if (last) return `${text.slice(0, endOf(last))},${child}${text.slice(endOf(last))}`;
  const closing = oneLine ? newline + indentAt(parent.offset) : "";
  return text.slice(0, parent.offset + 1) + child + closing + text.slice(parent.offset + 1);
}

/** Appends to the array at the entry's path, and makes whatever is missing on the way to it. */
export function addEntry(text: string, { path, value }: SettingsEntry): string {
  let child: unknown = value;
  for (let depth = path.length; depth >= 0; depth--) {
    const parent = nodeAt(text, path.slice(0, depth));
    const key = path[depth];
    if (parent !== undefined) return appendChild(text, parent, key, child);
    child = key === undefined ? [child] : { [key]: child };
  }
  throw new Error("The settings are not a JSON object.");
}

/** Removes a handler, along with each list, group and key that was there only to hold it. */
export function removeHandler(text: string, place: Place): string {
  const found = nodeAt(text, place);
  const node = found?.parent?.type === "property" ? found.parent : found;
  const parent = node?.parent;
  if (node === undefined || parent?.children === undefined) return text;
  const at = parent.children.indexOf(node);
  const [before, after] = [parent.children[at - 1], parent.children[at + 1]];
  const isGroupsList = typeof place.at(-1) === "string" && typeof place.at(-2) === "number";
  if (isGroupsList || (!before && !after && place.length > 1)) return removeHandler(text, place.slice(0, -1));
  if (before) return text.slice(0, endOf(before)) + text.slice(endOf(node));
  if (after) return text.slice(0, node.offset) + text.slice(after.offset);
  return text.slice(0, parent.offset + 1) + text.slice(endOf(parent) - 1);
}
