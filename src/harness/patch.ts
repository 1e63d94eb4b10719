// The text format of `apply_patch`, which OpenClaw, Codex and OpenCode share.
import type { Operation } from "../model/tool-call.ts";

interface Section {
  readonly action: string;
  readonly path: string;
  readonly added: string[];
  movesTo?: string;
}

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):/;

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  let isInHunk = false;
  for (const line of patch.split(/\r?\n/)) {
    const section = sections.at(-1);
    // A header may be indented, except among an update's lines, where a leading space marks text that stays.
    const bare: string = isInHunk && line.startsWith(" ") ? "" : line.trim();
    const [header, action] = HEADER.exec(bare) ?? [];
    if (header === undefined || action === undefined) {
      if (line.startsWith("+")) section?.added.push(line.slice(1));
      isInHunk = section?.action === "Update File" && bare !== "*** End of File";
      continue;
    }
    const path = bare.slice(header.length).trim();
    if (action === "Move to" && section !== undefined) section.movesTo = path;
    else sections.push({ action, path, added: [] });
    isInHunk = false;
  }
  return sections;
}

function operationsOf({ action, path, added, movesTo }: Section): Operation[] {
  const content = added.map((line) => `${line}\n`).join("");
  if (action === "Add File") return [{ kind: "write", path, content }];
  if (action === "Delete File") return [{ kind: "delete", path }];
  const edit: Operation = { kind: "edit", path: movesTo ?? path, content };
  return movesTo === undefined ? [edit] : [{ kind: "move", path, to: movesTo }, edit];
}

/** What a patch does to each file that it names. `resolve` turns a path as written into the one that the harness uses. */
export function patchOperations(patch: string, resolve: (path: string) => string = (path) => path): Operation[] {
  const sections = sectionsOf(patch);
  if (sections.length === 0) return [{ kind: "unreadable", cause: "the patch names no file" }];
  return sections.flatMap(({ path, movesTo, ...section }) =>
    operationsOf({ ...section, path: resolve(path), movesTo: movesTo && resolve(movesTo) }),
  );
}
