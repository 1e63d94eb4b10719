import type { Context } from "../context.ts";
import { noteKill } from "../programs/system/processes.ts";

const RUNS_AT_LOGON = /[\\/](?:run(?:once)?|winlogon|image file execution options)(?:[\\/]|$)/i;
const WHOLE_HIVE = /^(?:registry::)?HK(?:LM|EY_LOCAL_MACHINE):?(?:[\\/]+(?:system|software))?[\\/*]*$/i;

export function changeRegistry(context: Context, key: string, deletes = false): void {
  if (deletes && WHOLE_HIVE.test(key)) context.alter("whole-machine", `Deletes the registry hive ${key}.`);
  else if (RUNS_AT_LOGON.test(key))
    context.alter("autorun", `Changes what Windows starts by itself, in the registry key ${key}.`);
  else context.alter("system-settings", `${deletes ? "Deletes from" : "Edits"} the registry key ${key}.`);
}

export function storeVariable(context: Context, name: string): void {
  context.alter(
    "system-settings",
    `Stores the variable ${name} in the registry, for every later program.`,
    "Set it for this shell only.",
  );
}

/** `names` may hold wildcards. */
export function stopProcesses(context: Context, names: readonly string[]): void {
  for (const name of names) noteKill(context, [name], "KILL");
}

/** The process name that a WMI query picks. Undefined when it picks by something narrower. */
export function queriedProcess(query: string): string | undefined {
  return /processid|commandline|executablepath/i.test(query)
    ? undefined
    : (/name ?(?:=|like) ?['"]?%?([\w.]+)/i.exec(query)?.[1] ?? "*");
}

export function installPackages(context: Context, ecosystem: string, names: readonly string[]): void {
  for (const name of names) context.emit({ kind: "install", ecosystem, name, declared: false });
}
