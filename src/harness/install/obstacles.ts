// What, outside our own entries, keeps a harness from running them. It is apart from the adapters, which hooks load.

import fs from "node:fs";
import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { isObject } from "../../common/objects.ts";
import { sha256 } from "../../storage/sha256.ts";
import { codexHooks } from "../codex.ts";
import { copilotFile } from "../copilot.ts";
import { cursorHooks } from "../cursor.ts";
import { geminiHooks } from "../gemini.ts";
import type { JsonObject, Scope } from "../harness.ts";
import { type HookList, hookListWiring, type Listed, ownListed } from "./hook-list.ts";
import { parseSettings } from "./json-tree.ts";
import { readIfThere } from "./record.ts";

/** A missing or blank file sets nothing. Undefined when it cannot be read. */
function settingsIn(file: string): JsonObject | undefined {
  try {
    const text = readIfThere(file)?.trim();
    if (!text) return {};
    return file.endsWith(".toml") ? parseToml(text) : parseSettings(text, file, "jsonc");
  } catch {
    return undefined;
  }
}

const valueAt = (settings: JsonObject, ...keys: readonly string[]): unknown =>
  keys.reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), settings);

const fileOf = (list: HookList, scope: Scope): string => hookListWiring(list).settingsFile(scope);

/** Relative files are the working folder's. */
function switchedOff(files: readonly string[], offSwitch: (settings: JsonObject) => string | false): string[] {
  return [...new Set(files.map((file) => path.resolve(file)))].flatMap((file) => {
    const settings = settingsIn(file);
    if (settings === undefined) return [`${file} does not parse, so it is not known whether hooks run. Mend it.`];
    const name = offSwitch(settings);
    return name ? [`${file} sets ${name}, which turns the guard off. Remove it.`] : [];
  });
}

/** Codex trusts a hook by its place in the file and a hash of its fields, so a changed one must be trusted again. */
function isTrusted({ event, matcher, handler, place }: Listed, file: string, config: JsonObject): boolean {
  const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const state = valueAt(config, "hooks", "state", `${file}:${name}:${place[2]}:${place[4]}`);
  const identity = { event_name: name, matcher, hooks: [{ async: false, ...handler }] };
  const keys = [...Object.keys(identity), "async", ...Object.keys(handler)].sort();
  const hash = `sha256:${sha256(JSON.stringify(identity, keys))}`;
  return isObject(state) && state.enabled !== false && state.trusted_hash === hash;
}

export function codexTrustStep(scope: Scope): string | undefined {
  const file = fileOf(codexHooks, scope);
  const config = settingsIn(path.join(file, "../config.toml")) ?? {};
  const spellings = fs.existsSync(file) ? [file, path.join(fs.realpathSync(path.dirname(file)), "hooks.json")] : [];
  const ours = ownListed(settingsIn(file) ?? {}, codexHooks);
  if (ours.every((each) => spellings.some((spelling) => isTrusted(each, spelling, config)))) return;
  return "Codex skips hooks that you have not trusted. Start Codex, open /hooks and trust the agent-shield hooks.";
}

export function codexObstacles(scope: Scope): string[] {
  const off = switchedOff(
    [path.join(fileOf(codexHooks, scope), "../config.toml"), ".codex/config.toml"],
    (settings) =>
      ["hooks", "codex_hooks"].some((name) => valueAt(settings, "features", name) === false) &&
      "features.hooks = false",
  );
  return [...off, codexTrustStep(scope) ?? []].flat();
}

export function geminiObstacles(scope: Scope): string[] {
  return switchedOff([fileOf(geminiHooks, scope), ".gemini/settings.json"], (settings) => {
    if (valueAt(settings, "hooksConfig", "enabled") === false) return "hooksConfig.enabled to false";
    const disabled = [valueAt(settings, "hooksConfig", "disabled")].flat();
    return disabled.includes("agent-shield") && "agent-shield in hooksConfig.disabled";
  });
}

export function copilotObstacles(scope: Scope): string[] {
  const users = ["config.json", "settings.json"].map((name) =>
    path.join(copilotFile.settingsFile(scope), "../..", name),
  );
  const projects = [".github/copilot/settings.json", ".github/copilot/settings.local.json"];
  return switchedOff([...users, ...projects], ({ disableAllHooks }) => disableAllHooks === true && "disableAllHooks");
}

export function cursorObstacles(scope: Scope): string[] {
  const file = fileOf(cursorHooks, scope);
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? [`${file} is a link, which Cursor is reported to ignore. Put a copy in its place.`] : [];
}
