// Adds and removes values in a settings file's text. Every other byte stays, where a formatter would tidy the neighbours.
import { findNodeAtLocation, type Node } from "jsonc-parser";
import type { Dialect, SettingsEntry } from "../harness.ts";
import { treeOf } from "./json-tree.ts";

type Place = readonly (string | number)[];

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

/** The comma after a value if it has one, and where the comments that share the value's line end. */
function tailOf(text: string, node: Node): { comma?: number; end: number } {
  const piece = /\s+|\/\/.*|\/\*[\s\S]*?\*\/|,/y;
  let [end, sameLine] = [endOf(node), true];
  let comma: number | undefined;
  piece.lastIndex = end;
  for (let found = piece.exec(text); found !== null; found = piece.exec(text)) {
    const isSpace = found[0].trim() === "";
    if (found[0] === ",") comma = found.index;
    if (isSpace && /[\r\n]/.test(found[0])) sameLine = false;
    if (found[0] === "," || (sameLine && !isSpace)) end = piece.lastIndex;
  }
  return { comma, end };
}

function appendChild(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=["'\w])/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  const last = parent.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const oneLine = !text.slice(parent.offset, endOf(parent)).includes("\n");
  const indent = last ? indentAt(last.offset) : indentAt(parent.offset) + step;
  const child =
    last && oneLine
      ? ` ${label}${JSON.stringify(value)}`
      : `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", newline + indent);
  if (last === undefined) {
    const at = parent.offset + text.slice(parent.offset, endOf(parent) - 1).trimEnd().length;
    return splice(text, at, at, child + (oneLine ? newline + indentAt(parent.offset) : ""));
  }
  const { comma, end } = tailOf(text, last);
  if (comma !== undefined) return splice(text, end, end, `${child},`);
  return splice(splice(text, end, end, child), endOf(last), endOf(last), ",");
}

/** Appends to the array at the entry's path, or sets the value there, and makes whatever is missing on the way. */
export function addEntry(text: string, { path, value, set }: SettingsEntry, dialect: Dialect = "json"): string {
  const root = treeOf(text, dialect);
  let child = value;
  for (let depth = path.length; ; depth--) {
    const parent = findNodeAtLocation(root, path.slice(0, depth));
    const key = path[depth];
    if (parent === undefined) {
      child = key !== undefined ? { [key]: child } : set ? child : [child];
      continue;
    }
    if (set && key === undefined) return splice(text, parent.offset, endOf(parent), JSON.stringify(value));
    const [type, noun] = key === undefined ? ["array", "a list"] : ["object", "an object"];
    if (parent.type === type) return appendChild(text, parent, key, child);
    throw new Error(`The setting ${path.slice(0, depth).join(".")} is not ${noun}. Nothing was changed.`);
  }
}

/** Takes out a value and the space before it, unless that space ends a comment's line. */
function cut(text: string, from: number, to: number): string {
  const start = text.slice(0, from).trimEnd().length;
  const endsComment = text.slice(text.lastIndexOf("\n", start - 1) + 1, start).includes("//");
  const keepsSpace = endsComment && /[\r\n]/.test(text.slice(start, from)) && !/^[ \t]*[\r\n]/.test(text.slice(to));
  return splice(text, keepsSpace ? from : start, to);
}

/** Removes a value, along with each list, group and key that was there only to hold it. Comments around it stay. */
export function removeHandler(text: string, place: Place, dialect: Dialect = "json"): string {
  const found = findNodeAtLocation(treeOf(text, dialect), [...place]);
  const node = found?.parent?.type === "property" ? found.parent : found;
  const parent = node?.parent;
  if (node === undefined || parent?.children === undefined) return text;
  const isGroupsList = typeof place.at(-1) === "string" && typeof place.at(-2) === "number";
  const around = text.slice(parent.offset + 1, node.offset) + text.slice(endOf(node), endOf(parent) - 1);
  const isAlone = /^[\s,]*$/.test(around);
  if (isGroupsList || (isAlone && place.length > 1)) return removeHandler(text, place.slice(0, -1), dialect);
  if (isAlone) return splice(text, parent.offset + 1, endOf(parent) - 1);
  const { comma } = tailOf(text, node);
  if (comma !== undefined) return cut(splice(text, comma, comma + 1), node.offset, endOf(node));
  const before = parent.children[parent.children.indexOf(node) - 1];
  const earlier = before && tailOf(text, before).comma;
  const rest = cut(text, node.offset, endOf(node));
  return earlier === undefined ? rest : splice(rest, earlier, earlier + 1);
}
