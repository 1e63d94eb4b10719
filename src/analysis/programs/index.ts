// Every known program, by name.
import { precomputed } from "../../common/precomputed.ts";
import { INTERPRETERS } from "../inline/programs.ts";
import { WINDOWS_PROGRAMS } from "../powershell/programs.ts";
import { ARCHIVERS } from "./archives.ts";
import { CARRIERS } from "./carriers.ts";
import { CLOUDS } from "./catalogue/clouds.ts";
import { CONTAINER_TOOLS } from "./catalogue/containers.ts";
import { CREDENTIAL_STORES } from "./catalogue/credentials.ts";
import { type Cli, defineClis } from "./catalogue/define.ts";
import { DEVICES } from "./catalogue/devices.ts";
import { FORGES } from "./catalogue/forges.ts";
import { FRAMEWORKS } from "./catalogue/frameworks.ts";
import { HOSTING } from "./catalogue/hosting.ts";
import { KUBERNETES } from "./catalogue/kubernetes.ts";
import { MACHINE_TOOLS } from "./catalogue/machines.ts";
import { MIGRATIONS } from "./catalogue/migrations.ts";
import { NOSQL } from "./catalogue/nosql.ts";
import { PROVISIONING } from "./catalogue/provisioning.ts";
import { QUEUES } from "./catalogue/queues.ts";
import { SQL_ADMINISTRATION } from "./catalogue/sql/administration.ts";
import { SQL_CLIENTS } from "./catalogue/sql/clients.ts";
import { STORAGE_TOOLS } from "./catalogue/storage.ts";
import { VERSION_CONTROL } from "./catalogue/version-control.ts";
import { DUMPS } from "./dumps.ts";
import { EDITORS } from "./editors.ts";
import { FETCHED } from "./fetched.ts";
import { FILE_PROGRAMS } from "./file-programs.ts";
import { FILE_SERVERS } from "./file-servers.ts";
import { FILTERS } from "./filters.ts";
import { fd, find } from "./find.ts";
import { git } from "./git/index.ts";
import { DEBUGGERS } from "./hosted/debuggers.ts";
import { EMACS } from "./hosted/emacs.ts";
import { TCL } from "./hosted/tcl.ts";
import { HTTP_CLIENTS } from "./http.ts";
import { DENO } from "./packages/deno.ts";
import { ENVIRONMENTS } from "./packages/environments.ts";
import { just } from "./packages/just.ts";
import { LANGUAGE_MANAGERS } from "./packages/languages.ts";
import { make } from "./packages/make.ts";
import { BUN, NODE_HELPERS, NPM, NPX, PNPM, YARN } from "./packages/node-managers.ts";
import { PUBLISHERS } from "./packages/publishers.ts";
import { PYTHON_MANAGERS } from "./packages/python.ts";
import { SCRIPT_TOOLS } from "./packages/script-tools.ts";
import { SYSTEM_MANAGERS } from "./packages/system-managers.ts";
import { task } from "./packages/taskfile.ts";
import { PRINTERS } from "./printers.ts";
import type { Program, ProgramTable } from "./program.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { REPEATERS } from "./repeaters.ts";
import { SEARCHERS } from "./search.ts";
import { FILE_SHARERS } from "./sharing.ts";
import { SHELLS } from "./shells.ts";
import { SOCKET_PROGRAMS } from "./sockets.ts";
import { DISKS } from "./system/disks.ts";
import { OTHER_ENVIRONMENTS } from "./system/environments.ts";
import { HARNESSES } from "./system/harnesses.ts";
import { PROCESSES } from "./system/processes.ts";
import { SERVICES } from "./system/services.ts";
import { SET_UP } from "./system/set-up.ts";
import { SETTINGS } from "./system/settings.ts";
import { WRAPPERS } from "./wrappers.ts";

/** Programs written as code, or catalogue entries. Each is behind a function, so that a hook loads only what it meets. */
const TABLES: readonly (() => ProgramTable | readonly Cli[])[] = [
  () => ({ "git hub": git }),
  () => ({ "find gfind": find, "fd fdfind": fd }),
  () => ({ "make gmake": make, just }),
  () => ({ "task go-task": task }),
  () => PRINTERS,
  () => FILTERS,
  () => SEARCHERS,
  () => EDITORS,
  () => FILE_PROGRAMS,
  () => ARCHIVERS,
  () => WRAPPERS,
  () => REPEATERS,
  () => SHELLS,
  () => HTTP_CLIENTS,
  () => SOCKET_PROGRAMS,
  () => REMOTE_PROGRAMS,
  () => FILE_SHARERS,
  () => FETCHED,
  () => INTERPRETERS,
  () => WINDOWS_PROGRAMS,
  () => [NPM],
  () => [NPX],
  () => [PNPM],
  () => [YARN],
  () => [BUN],
  () => NODE_HELPERS,
  () => [DENO],
  () => PYTHON_MANAGERS,
  () => LANGUAGE_MANAGERS,
  () => PUBLISHERS,
  () => SYSTEM_MANAGERS,
  () => ENVIRONMENTS,
  () => SCRIPT_TOOLS,
  () => DISKS,
  () => SERVICES,
  () => SETTINGS,
  () => HARNESSES,
  () => PROCESSES,
  () => SQL_CLIENTS,
  () => SQL_ADMINISTRATION,
  () => NOSQL,
  () => MIGRATIONS,
  () => FRAMEWORKS,
  () => CONTAINER_TOOLS,
  () => MACHINE_TOOLS,
  () => KUBERNETES,
  () => PROVISIONING,
  () => CLOUDS,
  () => HOSTING,
  () => FORGES,
  () => VERSION_CONTROL,
  () => STORAGE_TOOLS,
  () => QUEUES,
  () => DEVICES,
  () => CREDENTIAL_STORES,
  () => DUMPS,
  () => CARRIERS,
  () => SET_UP,
  () => OTHER_ENVIRONMENTS,
  () => FILE_SERVERS,
  () => DEBUGGERS,
  () => TCL,
  () => EMACS,
];

/** Families whose members are named by a prefix, such as `git-clean` and `mkfs.ext4`. */
const FAMILY = /^(git|mkfs|newfs)[-._]/;

const isCatalogue = (table: ProgramTable | readonly Cli[]): table is readonly Cli[] => Array.isArray(table);

function programsOf(table: ProgramTable | readonly Cli[]): ProgramTable {
  return isCatalogue(table) ? defineClis(table) : table;
}

const namesByTable = (): string[] => TABLES.map((table) => ` ${Object.keys(programsOf(table())).join(" ")} `);

/** Every name, with a space on both sides, and where each table's names end. */
const NAMES: string = precomputed(() => namesByTable().join(""));
const TABLE_ENDS: readonly number[] = precomputed(() =>
  namesByTable().map((_, at, all) => all.slice(0, at + 1).join("").length),
);

/** The entries' own packages as `registry:name`, with a space on both sides of each. */
const PACKAGES: string = precomputed(() => {
  const lists = catalogueEntries().flatMap(({ packages = {} }) => Object.entries(packages));
  return ` ${lists.flatMap(([registry, names]) => names.split(" ").map((name) => `${registry}:${name}`)).join(" ")} `;
});

/** Whether running the package of this name gives the program in the catalogue. */
export function isPackagedProgram(ecosystem: string, name: string): boolean {
  // The short names of mise are a list that its makers keep, and nobody else can claim one.
  return ecosystem === "mise" ? named(name) !== undefined : PACKAGES.includes(` ${ecosystem}:${name} `);
}

const found = new Map<string, Program>();

/** Quicker than a search of the names, but not worth building for a process that makes only a few. */
const EVERY_NAME = new Set(NAMES.split(" "));
let searchesLeft = 50;

/** A program with several jobs, such as `dotnet`, may be in several tables. */
function together(first: Program, second: Program): Program {
  return (invocation) => {
    const [a, b] = [first(invocation), second(invocation)];
    return a === undefined ? b : a + (b ?? "");
  };
}

function named(name: string): Program | undefined {
  if (found.has(name) || name === "" || name.includes(" ")) return found.get(name);
  if (searchesLeft-- <= 0 && !EVERY_NAME.has(name)) return;
  const word = ` ${name} `;
  const programs: Program[] = [];
  for (let at = NAMES.indexOf(word); at >= 0;) {
    const index = TABLE_ENDS.findIndex((end) => at < end);
    const table = programsOf(TABLES[index]?.() ?? {});
    programs.push(...Object.keys(table).flatMap((names) => (` ${names} `.includes(word) && table[names]) || []));
    at = NAMES.indexOf(word, TABLE_ENDS[index]);
  }
  if (programs.length > 0) found.set(name, programs.reduce(together));
  return found.get(name);
}

export function findProgram(name: string): Program | undefined {
  return named(name) ?? named(FAMILY.exec(name)?.[1] ?? "");
}

/** The entries that are data, each with its examples. */
export function catalogueEntries(): Cli[] {
  return TABLES.map((table) => table())
    .filter(isCatalogue)
    .flat();
}
