// Claude Code's installed plugins: ours, and those that can overrule a hook.

import path from "node:path";
import { fieldsOf } from "../common/objects.ts";
import { allSettingsFiles, configFolder } from "./claude-code-files.ts";
import { invalidity } from "./claude-code-schema.ts";
import type { Scope } from "./harness.ts";
import { readJsonObject } from "./install/record.ts";
import { textOrNothing } from "./tools.ts";

export interface Plugin {
  /** `name@marketplace` */
  readonly id: string;
  readonly folder: string;
  readonly enabled: boolean;
  /** The settings file that has the last word on it, if any does. */
  readonly decidedBy?: string;
}

const itemsOf = (value: unknown): unknown[] => [value ?? []].flat();

/** A plugin from a marketplace in a local folder runs from there, and not from its installed copy. */
function localSource(id: string, store: string): string | undefined {
  const [name, marketplace = ""] = id.split("@");
  const source = fieldsOf(fieldsOf(readJsonObject(path.join(store, "known_marketplaces.json"))?.[marketplace]).source);
  const root = source.source === "directory" ? textOrNothing(source.path) : undefined;
  if (root === undefined) return;
  const listed = itemsOf(readJsonObject(path.join(root, ".claude-plugin/marketplace.json"))?.plugins).map(fieldsOf);
  const relative = textOrNothing(listed.find((each) => each.name === name)?.source);
  return relative && path.resolve(root, relative);
}

export function installedPlugins(scope: Scope): Plugin[] {
  const store = path.join(configFolder(scope.env), "plugins");
  const switches = allSettingsFiles(scope).flatMap((file) => {
    const settings = readJsonObject(file) ?? {};
    return invalidity(settings) === undefined ? [{ file, plugins: fieldsOf(settings.enabledPlugins) }] : [];
  });
  return Object.entries(fieldsOf(readJsonObject(path.join(store, "installed_plugins.json"))?.plugins)).flatMap(
    ([id, installs]) => {
      const folder = localSource(id, store) ?? textOrNothing(fieldsOf(itemsOf(installs)[0]).installPath);
      const last = switches.findLast(({ plugins }) => id in plugins);
      return folder === undefined ? [] : [{ id, folder, enabled: Boolean(last?.plugins[id]), decidedBy: last?.file }];
    },
  );
}

/** A mod is code that runs inside Claude Code. Its hooks may be in the usual file, in its manifest, or in a file named there. */
export function isMod({ folder }: Plugin): boolean {
  const declared = itemsOf(readJsonObject(path.join(folder, ".claude-plugin/plugin.json"))?.hooks);
  return ["hooks/hooks.json", ...declared]
    .map((each) => (typeof each === "string" ? readJsonObject(path.resolve(folder, each)) : each))
    .some((hooks) => itemsOf(fieldsOf(hooks).modules).length > 0);
}

export function ownPlugin(scope: Scope): Plugin | undefined {
  const ours = installedPlugins(scope).filter(({ id }) => id.startsWith("agent-shield@"));
  return ours.find(({ enabled }) => enabled) ?? ours[0];
}
