// Killing processes. One process or a specific pattern is ordinary; a whole kind of process is not.
import { baseName } from "../../../common/paths.ts";
import type { LineFilter } from "../../../model/origin.ts";
import type { Context } from "../../context.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation, ProgramTable } from "../program.ts";

/** A process list is data from here. The filters that it then passes through say which processes it names. */
const PROCESS_TABLE = "/proc";
const EVERYTHING = ".";
const INSTEAD = "Kill the one process by its id or port, or give a pattern that names its script.";

/** Names that many unrelated processes share, the user's own and the agent's among them. */
export const SHARED_PROCESSES: readonly string[] =
  `node,nodejs,bun,deno,npm,npx,pnpm,yarn,tsx,ts-node,py,python,pythonw,uv,ruby,java,javaw,php,perl,dotnet,go,cargo,beam,beam.smp,
  sh,bash,zsh,dash,fish,pwsh,powershell,cmd,wsl,conhost,electron,code,cursor,claude,codex,tmux,screen,ssh,terminal,iterm,
  chrome,google chrome,msedge,firefox,safari,explorer,svchost,lsass,csrss,winlogon,wininit`.split(/,\s*/);
/** Killing one of these stops a service, unless the signal only makes it reload. */
const DAEMON =
  /^(?:sshd|systemd|launchd|init|docker|dockerd|containerd|postgres|mysqld|mariadbd|mongod|redis-server|nginx|httpd|xorg|windowserver|loginwindow)$/;
const HARMLESS_SIGNAL = /^(?:0|(?:SIG)?(?:CONT|WINCH|INFO))$/i;
const RELOAD_SIGNAL = /^(?:1|(?:SIG)?(?:HUP|USR[12]))$/i;
const SIGNAL_OPTION = /^-(?:\d+|(?:SIG)?(?:[A-Z]{3,6}\d?|kill|term|int|hup|quit|stop))$/;

const MATCHING = `-u|--euid= -U|--uid= -g|--pgroup= -G|--group= -P|--parent= -s|--session= -t|--terminal= -F|--pidfile=
  -d|--delimiter= --signal= -n|--newest -o|--oldest -v|--inverse -c|--count -h|--help -V|--version`;

/** The plain names in a pattern: `[n]ode|^python3.*` gives node and python. A part that fits anything is empty. */
function namesIn(pattern: string): string[] {
  return pattern
    .toLowerCase()
    .split("|")
    .map((part) => baseName(part.replace(/\\[b<>]|\.[*+]|\(\?:|[\\[\]()^$?*]/g, "").trim()))
    .map((name) => /^(\D*?)[\d.]*(?:exe)?$/.exec(name.slice(0, 64))?.[1] ?? name)
    .map((name) => (name === "" && /\d/.test(pattern) ? pattern : name));
}

function sweptKind(pattern: string, signal: string): string | undefined {
  const isSwept = (name: string): boolean =>
    name === "" || SHARED_PROCESSES.includes(name) || (DAEMON.test(name) && !RELOAD_SIGNAL.test(signal));
  return namesIn(pattern).find(isSwept);
}

/** Reports a kill of the processes that fit all of these patterns. */
export function noteKill(context: Context, patterns: readonly string[], signal: string): void {
  const kinds = patterns.map((pattern) => sweptKind(pattern, signal));
  if (HARMLESS_SIGNAL.test(signal) || kinds.length === 0 || kinds.includes(undefined)) return;
  const kind = kinds.find((each) => each !== "");
  context.alter(
    "processes",
    `Kills every ${kind ? `${kind} ` : ""}process that it can reach, not only this project's.`,
    INSTEAD,
  );
}

function splitSignal(args: readonly string[]): { signal: string | undefined; rest: readonly string[] } {
  const at = args.findIndex((arg) => SIGNAL_OPTION.test(arg));
  return at < 0 ? { signal: undefined, rest: args } : { signal: args[at]?.slice(1), rest: args.toSpliced(at, 1) };
}

function processList(context: Context, pattern?: string): string {
  const filters: LineFilter[] = pattern === undefined ? [] : [{ pattern, ignoreCase: false, inverted: false }];
  return context.placeholders.from([{ kind: "file", path: PROCESS_TABLE, filters }]);
}

/** The pattern that `pgrep` and `pkill` select by. Undefined when other options narrow it to a few processes. */
function selection(args: readonly string[]): string | undefined {
  const parsed = parseArguments(args, { options: MATCHING });
  if (
    parsed.has(
      "--parent",
      "--pidfile",
      "--pgroup",
      "--session",
      "--terminal",
      "--newest",
      "--oldest",
      "--help",
      "--version",
    )
  )
    return;
  if (parsed.has("--inverse")) return EVERYTHING;
  return parsed.operands[0] ?? (parsed.has("--euid", "--uid", "--group") ? EVERYTHING : undefined);
}

function kill({ args, context }: Invocation): void {
  const [first = "", second = ""] = args;
  if (/^(?:-[lL]|--list|--table)$/.test(first)) return;
  const isNamed = /^(?:-[sn]|--signal)$/.test(first);
  const isAttached = !isNamed && first.startsWith("-") && first !== "--";
  const signal = isNamed ? second : isAttached ? first.slice(1) : "TERM";
  for (const target of args.slice(isNamed ? 2 : Number(isAttached))) {
    if (target === "-1") noteKill(context, [EVERYTHING], signal);
    if (target === "1") noteKill(context, ["init"], signal);
    for (const origin of context.placeholders.originsOf(target)) {
      if (origin.kind !== "file" || origin.path !== PROCESS_TABLE || origin.tree) continue;
      // An empty pattern stands for a step that picks lines by a test of its own, as awk does.
      const wanted = (origin.filters ?? []).filter(({ inverted, pattern }) => !inverted && pattern !== "");
      noteKill(
        context,
        wanted.map(({ pattern }) => pattern),
        signal,
      );
    }
  }
}

export const PROCESSES: ProgramTable = {
  kill,
  pkill({ args, context }) {
    const { signal, rest } = splitSignal(args);
    const pattern = selection(rest);
    const named = parseArguments(rest, { options: MATCHING }).value("--signal");
    if (pattern !== undefined) noteKill(context, [pattern], signal ?? named ?? "TERM");
  },
  "killall fkill"({ args, context }) {
    const { signal, rest } = splitSignal(args);
    const parsed = parseArguments(rest, { options: "-s|--signal= -u|--user= -o|--older-than= -y|--younger-than= -t=" });
    const names = parsed.operands.length === 0 && parsed.has("--user") ? [EVERYTHING] : parsed.operands;
    for (const name of names) noteKill(context, [name], signal ?? parsed.value("--signal") ?? "TERM");
  },
  fuser({ args, context }) {
    const parsed = parseArguments(splitSignal(args).rest, { options: "-k|--kill -m|--mount -n|--namespace=" });
    if (parsed.has("--kill") && parsed.has("--mount")) noteKill(context, [EVERYTHING], "KILL");
  },
  killall5: ({ context }) => noteKill(context, [EVERYTHING], "TERM"),
  pgrep({ args, context }) {
    const pattern = selection(args);
    return pattern === undefined ? undefined : processList(context, pattern);
  },
  pidof: ({ args, context }) =>
    args.includes("-s") ? undefined : processList(context, parseArguments(args).operands.join("|")),
  ps({ args, context }) {
    const parsed = parseArguments(args, {
      options: "-C= -o|--format= -p|--pid= --ppid= -s|--sid= -g= -t= -u|-U|--user=",
    });
    if (parsed.has("--pid", "--ppid", "--sid", "-g", "-t")) return;
    const idsOnly = /^pid=?$/.test(parsed.value("--format") ?? "");
    return processList(context, parsed.value("-C")?.replaceAll(",", "|") ?? (idsOnly ? EVERYTHING : undefined));
  },
};
