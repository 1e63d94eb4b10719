// Every known program, by name.
import { INTERPRETERS } from "../inline/programs.ts";
import { WINDOWS_PROGRAMS } from "../powershell/programs.ts";
import { ARCHIVERS } from "./archives.ts";
import { CATALOGUE } from "./catalogue/index.ts";
import { EDITORS } from "./editors.ts";
import { FILE_PROGRAMS } from "./file-programs.ts";
import { FILTERS } from "./filters.ts";
import { fd, find } from "./find.ts";
import { git } from "./git/index.ts";
import { HTTP_CLIENTS } from "./http.ts";
import { PACKAGE_PROGRAMS } from "./packages/index.ts";
import { PRINTERS } from "./printers.ts";
import type { Program, ProgramTable } from "./program.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { REPEATERS } from "./repeaters.ts";
import { SEARCHERS } from "./search.ts";
import { SHELLS } from "./shells.ts";
import { SOCKET_PROGRAMS } from "./sockets.ts";
import { SYSTEM_PROGRAMS } from "./system/index.ts";
import { WRAPPERS } from "./wrappers.ts";

/** Families whose members are named by a prefix, such as `git-clean` and `mkfs.ext4`. */
const FAMILY = /^(git|mkfs|newfs)[-._]/;

let programs: Map<string, Program> | undefined;

function indexPrograms(): Map<string, Program> {
  const tables: readonly ProgramTable[] = [
    { git, "find gfind": find, "fd fdfind": fd },
    PRINTERS,
    FILTERS,
    SEARCHERS,
    EDITORS,
    FILE_PROGRAMS,
    ARCHIVERS,
    WRAPPERS,
    REPEATERS,
    SHELLS,
    HTTP_CLIENTS,
    SOCKET_PROGRAMS,
    REMOTE_PROGRAMS,
    INTERPRETERS,
    WINDOWS_PROGRAMS,
    ...PACKAGE_PROGRAMS,
    ...SYSTEM_PROGRAMS,
    ...CATALOGUE,
  ];
  const index = new Map<string, Program>();
  for (const table of tables) {
    for (const names in table) {
      const program = table[names] as Program;
      for (const name of names.split(" ")) index.set(name, together(index.get(name), program));
    }
  }
  return index;
}

/** A program with several jobs, such as `dotnet`, may be in several tables. */
function together(first: Program | undefined, second: Program): Program {
  if (first === undefined) return second;
  return (invocation) => {
    const [a, b] = [first(invocation), second(invocation)];
    return a === undefined ? b : a + (b ?? "");
  };
}

export function findProgram(name: string): Program | undefined {
  programs ??= indexPrograms();
  return programs.get(name) ?? programs.get(FAMILY.exec(name)?.[1] ?? "");
}
