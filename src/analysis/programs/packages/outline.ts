// The block structure of a YAML file. A YAML library costs more start-up time than a hook has.

/** A `key: value` line, or an item of a list, whose key is `-`. */
export interface Entry {
  readonly key: string;
  value: string;
  readonly entries: Entry[];
}

const KEY = /^(?:(-)|(["']?)([\w.:/*-]+)\2:)(?: +|$)/;
const DEEPEST = 32;

function scalar(text: string): string {
  const [, single, double] = /^'((?:[^']|'')*)'|^"((?:[^"\\]|\\.)*)"/.exec(text) ?? [];
  return single?.replaceAll("''", "'") ?? double?.replace(/\\(["\\])/g, "$1") ?? text.replace(/(?:^| )#.*/, "").trim();
}

function give(entry: Entry, text: string): void {
  if (!/^\[(?! .* \])/.test(text)) entry.value = scalar(text);
  else {
    const items = text.slice(1, text.lastIndexOf("]")).match(/(?:[^,"']|"[^"]*"|'[^']*')+/g) ?? [];
    for (const item of items) entry.entries.push({ key: "-", value: scalar(item.trim()), entries: [] });
  }
}

export function readOutline(text: string): Entry {
  const root: Entry = { key: "", value: "", entries: [] };
  const open = [{ entry: root, indent: -1 }];
  /** What joins the lines of the value that is being read. */
  let joint: string | undefined;
  for (const line of text.split("\n")) {
    let indent = line.search(/\S/);
    let rest = line.trim();
    const last = open.at(-1);
    if (joint === " " && rest.startsWith("#")) continue;
    if (last && joint !== undefined && (indent < 0 || indent > last.indent)) {
      last.entry.value += joint + rest;
      continue;
    }
    joint = undefined;
    let entry: Entry | undefined;
    for (
      let match = KEY.exec(rest);
      match && open.length < DEEPEST;
      match = entry.key === "-" ? KEY.exec(rest) : null
    ) {
      entry = { key: match[1] ?? match[3] ?? "", value: "", entries: [] };
      // A list may stand at the same depth as its key.
      const depth = entry.key === "-" ? indent + 0.5 : indent;
      while ((open.at(-1)?.indent ?? -1) >= depth) open.pop();
      open.at(-1)?.entry.entries.push(entry);
      open.push({ entry, indent: depth });
      indent += match[0].length;
      rest = rest.slice(match[0].length);
    }
    if (entry === undefined) continue;
    if (/^[|>][-+]?$/.test(rest)) joint = rest.startsWith("|") ? "\n" : " ";
    else give(entry, rest);
    if (entry.value !== "") joint = " ";
  }
  return root;
}

export function entryAt(entry: Entry | undefined, key: string): Entry | undefined {
  return entry?.entries.find((each) => each.key === key);
}
