// Windows programs that change the machine itself.
import { isKnown } from "../../common/unknown.ts";
import type { Subject } from "../../model/effect.ts";
import { readText } from "../files.ts";
import type { Program, ProgramTable } from "../programs/program.ts";
import { readSwitches } from "./command-line.ts";
import { windowsPath } from "./paths.ts";
import { changeRegistry, queriedProcess, stopProcesses, storeVariable } from "./system.ts";

/** A pattern for the arguments, in lower case and with `-` for every switch's slash, and what they then do. */
type Row = readonly [args: RegExp, subject: Subject, does: string];

function byArguments(...rows: readonly Row[]): Program {
  return ({ name, args, context }) => {
    const line = args.map((arg) => arg.toLowerCase().replace(/^\/+/, "-")).join(" ");
    const row = line.includes("-?") ? undefined : rows.find(([pattern]) => pattern.test(line));
    if (row) context.alter(row[1], `${row[2]}: ${[name, ...args.slice(0, 2)].join(" ")}.`);
  };
}

const wmicChanges = byArguments(
  [/\bshadowcopy\b.{0,300} delete/, "storage", "Deletes Windows' restore points"],
  [/\bservice\b.{0,300} (?:delete|stopservice|changestartmode)/, "service", "Stops or changes a service"],
  [/\bos\b.{0,300} (?:reboot|shutdown)/, "power", "Shuts down or restarts the machine"],
  [
    /\b(?:product|useraccount)\b.{0,300} (?:delete|uninstall|set)\b/,
    "system-settings",
    "Changes installed programs or accounts",
  ],
);

export const SYSTEM_PROGRAMS: ProgramTable = {
  reg({ args: [verb = "", key = "", ...rest], context }) {
    if (key === "/?" || !/^(?:add|delete|import|restore|load|unload|copy)$/i.test(verb)) return;
    const { given } = readSwitches(rest);
    changeRegistry(context, key, /^delete$/i.test(verb) && !given.has("v") && !given.has("ve"));
  },
  regedit: byArguments([/\.reg$/, "system-settings", "Loads a file into the registry"]),
  setx({ args, context }) {
    const [name] = readSwitches(args).operands;
    if (name !== undefined) storeVariable(context, name);
  },
  "net net1": byArguments(
    [/^(?:stop|pause) /, "service", "Stops a service"],
    [
      /^(?:user|localgroup|group|share) .*-(?:add|del|active)|^user \S+ [^-]|^share \S+=/,
      "system-settings",
      "Changes the machine's accounts or shares",
    ],
  ),
  sc: byArguments(
    [/^(?:\\\\\S+ )?(?:stop|pause|delete|config) /, "service", "Stops or changes a service"],
    [/^(?:\\\\\S+ )?create /, "autorun", "Adds a service"],
  ),
  schtasks: byArguments(
    [/-delete\b|-disable\b/, "service", "Turns off a scheduled task"],
    [/-(?:create|change)\b/, "autorun", "Sets up a scheduled task"],
  ),
  "format format.com": byArguments([/(?:^| )[a-z]:[\\/]?(?: |$)/, "disk", "Erases a drive"]),
  bcdedit: byArguments([
    /-(?:set|delete|deletevalue|import|default|create|bootsequence)\b/,
    "system-settings",
    "Changes how Windows starts",
  ]),
  "vssadmin wbadmin": byArguments([/^(?:delete|resize) /, "storage", "Deletes Windows' restore points or backups"]),
  cipher: byArguments([/-w\b/, "storage", "Wipes free space, so that no deleted file can be recovered"]),
  netsh: byArguments([
    /(?:^| )(?:set|add|delete|reset|import)(?: |$)/,
    "system-settings",
    "Changes network or firewall settings",
  ]),
  wevtutil: byArguments([/^(?:cl|clear-log) /, "system-settings", "Clears an event log"]),
  dism: byArguments([/-(?:(?:en|dis)able-feature|remove-\w)/, "system-settings", "Changes Windows itself"]),
  diskpart({ args, stdin, context }) {
    const file = readSwitches(args, ["s"]).given.get("s");
    const script =
      file === undefined ? context.placeholders.reveal(stdin ?? "") : readText(context, windowsPath(context, file));
    if (script === undefined || !isKnown(script))
      context.alter("system-settings", "Runs diskpart with commands that cannot be read.");
    else if (/^[ \t]*(?:clean|format|delete)\b/im.test(script))
      context.alter("disk", "Erases a disk or volume with diskpart.");
  },
  taskkill({ args, context }) {
    const names = args.flatMap((arg, index) =>
      /^[-/]+im$/i.test(args[index - 1] ?? "") ? arg : (/^imagename eq (.*)/i.exec(arg)?.[1] ?? []),
    );
    const isNarrowed = args.some((arg) => /^(?:pid|windowtitle|services|modules) eq /i.test(arg));
    const isEveryones =
      names.length === 0 && args.some((arg) => /^(?:username eq|status eq running|pid (?:ge|gt|ne))/i.test(arg));
    if (!isNarrowed) stopProcesses(context, isEveryones ? ["*"] : names);
  },
  wmic(invocation) {
    const { args, context } = invocation;
    const line = args.join(" ");
    if (/^process call create /i.test(line)) context.runCode("cmd", args.slice(3).join(" "));
    else if (/^process\b/i.test(line) && /\b(?:delete|terminate)\b/i.test(line))
      stopProcesses(context, [queriedProcess(line) ?? ""]);
    else wmicChanges(invocation);
  },
};
