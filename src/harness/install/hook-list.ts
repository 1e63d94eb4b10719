// The wiring of a harness whose settings list shell commands under `hooks`, by event.

import { quote } from "shell-quote";
import { isObject } from "../../common/objects.ts";
import type { Dialect, Environment, JsonObject, Launch, Wiring } from "../harness.ts";
import { isAsStrict } from "./handlers.ts";
import { homeFolder } from "./record.ts";

const path = process.getBuiltinModule("node:path");

/** Ways to start the hook from a shell. */
export interface Commands {
  readonly plain: string;
  /** Any failure, a missing Node included, becomes the exit code that refuses a call. */
  readonly gate: string;
  /** No failure gives that code, which would throw away a prompt or a result. */
  readonly notice: string;
}

export interface HookList extends Pick<Wiring, "title" | "manualStep"> {
  settingsFile(env: Environment, home: string): string;
  readonly dialect?: Dialect;
  /** An event lists groups, each with a `matcher` and `hooks` of its own. */
  readonly grouped?: boolean;
  /** What the file must give as its `version`. */
  readonly version?: number;
  /** On Windows, where the other shell is cmd. */
  readonly usesPowerShell?: boolean;
  /** Ours, by event. */
  handlers(commands: Commands): Readonly<Record<string, JsonObject>>;
}

const OWN_COMMAND = /\.agent-shield[\\/]hooks[\\/][\w-]+\.cjs/;
const EVERY_TOOL: readonly unknown[] = [undefined, "", "*", ".*"];

function commandsFor({ node, script }: Launch, { usesPowerShell }: HookList): Commands {
  const onWindows = process.platform === "win32";
  if (onWindows && usesPowerShell) {
    const plain = `& ${[node, script].map((word) => `'${word.replaceAll("'", "''")}'`).join(" ")}`;
    return { plain, gate: `${plain}; if (-not $?) { exit 2 }`, notice: `${plain}; if (-not $?) { exit 1 }` };
  }
  const plain = onWindows ? `"${node}" "${script}"` : quote([node, script]);
  return { plain, gate: `${plain} || exit 2`, notice: `${plain} || exit 1` };
}

const itemsOf = (value: unknown): JsonObject[] =>
  Array.isArray(value) ? value.map((item) => (isObject(item) ? item : {})) : [];

export interface Listed {
  readonly event: string;
  readonly matcher: unknown;
  readonly handler: JsonObject;
  readonly place: readonly (string | number)[];
}

/** The handlers that start our hook. */
export function ownListed({ hooks }: JsonObject, { grouped }: HookList): Listed[] {
  const all = Object.entries(isObject(hooks) ? hooks : {}).flatMap(([event, items]) =>
    itemsOf(items).flatMap((item, at) => {
      const listed = { event, matcher: item.matcher, handler: item, place: ["hooks", event, at] };
      if (!grouped) return [listed];
      return itemsOf(item.hooks).map((handler, index) => ({
        ...listed,
        handler,
        place: [...listed.place, "hooks", index],
      }));
    }),
  );
  return all.filter(({ handler }) => OWN_COMMAND.test(String(handler.command)));
}

function invalidity({ hooks = {}, version }: JsonObject, list: HookList): string | undefined {
  if (list.version !== undefined && (version ?? list.version) !== list.version)
    return `its version is not ${list.version}`;
  if (!isObject(hooks)) return "hooks is not an object";
  const events = Object.keys(list.handlers({ plain: "", gate: "", notice: "" }));
  const wrong = events.find((event) => !Array.isArray(hooks[event] === undefined ? [] : hooks[event]));
  if (wrong !== undefined) return `hooks.${wrong} is not a list`;
  const isWhole = (item: JsonObject): boolean => list.grouped || typeof (item.command ?? item.prompt) === "string";
  const broken = Object.keys(hooks).find((event) => !itemsOf(hooks[event]).every(isWhole));
  return broken && `an entry of hooks.${broken} has no command`;
}

export function hookListWiring(list: HookList): Omit<Wiring, "bundle" | "obstacles"> {
  const { title, dialect, manualStep, grouped, version } = list;
  const expected = (launch: Launch) => Object.entries(list.handlers(commandsFor(launch, list)));
  return {
    title,
    dialect,
    manualStep,
    settingsFile: ({ env }) => path.resolve(list.settingsFile(env, homeFolder(env))),
    entries: (launch) => [
      ...(version === undefined ? [] : [{ path: ["version"], value: version, set: true }]),
      ...expected(launch).map(([event, handler]) => ({
        path: ["hooks", event],
        value: grouped ? { hooks: [handler] } : handler,
      })),
    ],
    ownHandlers: (settings) => ownListed(settings, list).map(({ place }) => place),
    isWired: (settings, launch) =>
      (version === undefined || settings.version === version) &&
      expected(launch).every(([name, wanted]) =>
        ownListed(settings, list).some(
          ({ event, matcher, handler }) =>
            event === name && EVERY_TOOL.includes(matcher) && isAsStrict(handler, wanted),
        ),
      ),
    invalidity: (settings) => invalidity(settings, list),
  };
}
