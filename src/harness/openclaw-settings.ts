// How the plugin is named in OpenClaw's openclaw.json, and where its copy is kept.

import fs from "node:fs";
import path from "node:path";
import { isObject } from "../common/objects.ts";
import { stateFolder } from "../common/state-folder.ts";
import type { JsonObject, Module, Scope, SettingsEntry, Wiring } from "./harness.ts";
import { parseSettings } from "./install/json-tree.ts";
import { homeFolder, readIfThere } from "./install/record.ts";
import { PLUGIN_ID } from "./openclaw.ts";

const ENTRY_FILE = "dist/index.js";
const ENTRY = ["plugins", "entries", PLUGIN_ID];
const LOAD_PATHS = ["plugins", "load", "paths"];
const ALLOW = ["plugins", "allow"];
const OWN_FOLDER = /[\\/]\.?agent-shield[\\/]plugins[\\/]openclaw[\\/]?$/;

/** Stands in for the host: it loads the plugin, and gives it the event on stdin. */
const TRIAL = `
  const { default: plugin } = await import(process.getBuiltinModule("node:url").pathToFileURL(process.argv[1]));
  const event = JSON.parse(process.getBuiltinModule("node:fs").readFileSync(0, "utf8"));
  plugin.register({
    runtime: { agent: { resolveAgentWorkspaceDir: () => event.cwd } },
    on() {},
    registerTrustedToolPolicy: ({ evaluate }) => console.log(JSON.stringify(evaluate(event, {}))),
  });`;

const folderOf = (script: string): string => path.dirname(path.dirname(script));

const valueAt = (settings: JsonObject, keys: readonly string[]): unknown =>
  keys.reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), settings);

function listAt(settings: JsonObject, keys: readonly string[]): readonly unknown[] {
  const value = valueAt(settings, keys);
  return Array.isArray(value) ? value : [];
}

function settingsFile({ env }: Scope): string {
  const given = (name: string, home: string): string | undefined => {
    const value = env[name]?.trim();
    return value ? path.resolve(value.replace(/^~(?=$|[\\/])/, () => home)) : undefined;
  };
  const home = given("OPENCLAW_HOME", homeFolder(env)) ?? homeFolder(env);
  const profile = env.OPENCLAW_PROFILE?.trim() || "default";
  const folder = path.join(home, profile.toLowerCase() === "default" ? ".openclaw" : `.openclaw-${profile}`);
  return given("OPENCLAW_CONFIG_PATH", home) ?? path.join(given("OPENCLAW_STATE_DIR", home) ?? folder, "openclaw.json");
}

const plugin: Module = {
  script: ({ env }) => path.join(stateFolder(homeFolder(env)), "plugins", "openclaw", ENTRY_FILE),
  files: (dist, script) =>
    new Map(
      ["package.json", ENTRY_FILE, "openclaw.plugin.json"].map((name) => [
        path.join(folderOf(script), name),
        fs.readFileSync(path.join(dist, "..", "plugins", "openclaw", name), "utf8"),
      ]),
    ),
  trial: (script) => ["--input-type=module", "--eval", TRIAL, script],
};

/** A list that names any plugin leaves out all the others. */
function isLeftOut(settings: JsonObject): boolean {
  const allowed = listAt(settings, ALLOW);
  return allowed.length > 0 && !allowed.includes(PLUGIN_ID);
}

function entries(folder: string, settings: JsonObject): SettingsEntry[] {
  // Keys beside an include would stop OpenClaw from writing its own settings.
  const holders = [["plugins"], ["plugins", "entries"], ["plugins", "load"], ...(settings.plugins ? [] : [[]])];
  if (holders.some((keys) => valueAt(settings, [...keys, "$include"]) !== undefined)) {
    throw new Error(
      "OpenClaw's plugin settings may be in another file, through $include. Nothing was changed. See docs/openclaw.md to link the plugin with OpenClaw's own command.",
    );
  }
  return [
    { path: LOAD_PATHS, value: folder },
    // Without that access the plugin cannot see which destinations the user has named.
    { path: ENTRY, value: { enabled: true, hooks: { allowConversationAccess: true } }, set: true },
    ...(isLeftOut(settings) ? [{ path: ALLOW, value: PLUGIN_ID }] : []),
  ];
}

function ownHandlers(settings: JsonObject): (string | number)[][] {
  const places = (keys: readonly string[], isOurs: (item: unknown) => boolean) =>
    listAt(settings, keys).flatMap((item, at) => (isOurs(item) ? [[...keys, at]] : []));
  const ours = [
    ...places(LOAD_PATHS, (item) => OWN_FOLDER.test(String(item))),
    ...(valueAt(settings, ENTRY) === undefined ? [] : [ENTRY]),
  ];
  // Emptying the list would let every plugin in.
  const namesOthers = listAt(settings, ALLOW).some((id) => id !== PLUGIN_ID);
  return [...ours, ...places(ALLOW, (id) => namesOthers && id === PLUGIN_ID)];
}

function obstacles(scope: Scope): string[] {
  const file = settingsFile(scope);
  const settings = parseSettings(readIfThere(file)?.trim() || "{}", file, "json5");
  return [
    valueAt(settings, ["plugins", "enabled"]) === false && `plugins.enabled is false in ${file}, so no plugin loads.`,
    listAt(settings, ["plugins", "deny"]).includes(PLUGIN_ID) && `plugins.deny names ${PLUGIN_ID} in ${file}.`,
  ].filter((obstacle) => typeof obstacle === "string");
}

export const openclawWiring: Wiring = {
  title: "OpenClaw",
  bundle: plugin,
  dialect: "json5",
  settingsFile,
  entries: ({ script }, settings = {}) => entries(folderOf(script), settings),
  ownHandlers,
  isWired: (settings, { script }) =>
    listAt(settings, LOAD_PATHS).includes(folderOf(script)) &&
    valueAt(settings, [...ENTRY, "enabled"]) === true &&
    valueAt(settings, [...ENTRY, "hooks", "allowConversationAccess"]) === true &&
    !isLeftOut(settings),
  invalidity: () => undefined,
  obstacles,
  manualStep: () => "If the Gateway is running, restart it: openclaw gateway restart",
};
