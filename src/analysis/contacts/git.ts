// The hosts behind git's named remotes and submodules.
import { baseName, childOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { absolutePath } from "../locate.ts";
import { type Arguments, parseArguments } from "../programs/arguments.ts";
import { isUrl } from "../programs/clones.ts";
import { repositoryOf, rootOf } from "../programs/git/command.ts";
import { proxiesOf } from "./programs.ts";

type Settings = ReadonlyMap<string, string>;

const OPTIONS = `--repo|--remote= -o|--push-option|--origin= -b|--branch= -t= --depth= -j|--jobs= --filter= --reference= -c|--config=
  -s|--strategy= -X= --upload-pack= --receive-pack= --name= --shallow-since= --deepen=`;
const EXCHANGES = /^(?:push|fetch|pull|ls-remote|clone|remote|submodule|archive|lfs|config)$/;
const MOST_MODULES_BYTES = 2 ** 20;

/** Git folds the case of a key's first and last parts only. */
const keyOf = (key: string): string => key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());

/** Keeps what the command sets for its later parts, by repository. */
function remember(context: Context, key: string, value: string, folder = rootOf(context)): void {
  context.analysis.gitSettings.set(`${folder}\0${keyOf(key)}`, value);
}

function settingsOf(context: Context, given: readonly string[]): Settings {
  const settings = new Map(repositoryOf(context)?.config());
  const folders = [rootOf(context), context.cwd];
  for (const [scoped, value] of context.analysis.gitSettings) {
    const [folder = "", key] = scoped.split("\0");
    if (key !== undefined && folders.includes(folder)) settings.set(key, value);
  }
  for (const each of given) settings.set(keyOf(each.split("=", 1)[0] ?? ""), each.slice(each.indexOf("=") + 1));
  return settings;
}

function valuesAt(settings: Settings, pattern: RegExp): string[] {
  return [...settings].flatMap(([key, value]) => (pattern.test(key) ? value : []));
}

/** After `insteadOf`, where the longest match wins and one for pushes comes first. */
function rewritten(url: string, settings: Settings, pushes: boolean): string {
  const [best] = [...settings]
    .flatMap(([key, prefix]) => {
      const [, base, forPush] = /^url\.(.+)\.(push)?insteadof$/.exec(key) ?? [];
      const applies = base !== undefined && url.startsWith(prefix) && (pushes || !forPush);
      return applies ? { base, prefix, rank: prefix.length + (forPush ? url.length : 0) } : [];
    })
    .sort((a, b) => b.rank - a.rank);
  return best ? best.base + url.slice(best.prefix.length) : url;
}

function usualRemote(context: Context, settings: Settings, pushes: boolean): string {
  const branch = `branch.${context.analysis.branch ?? repositoryOf(context)?.currentBranch()}`;
  const keys = [...(pushes ? [`${branch}.pushremote`, "remote.pushdefault"] : []), `${branch}.remote`];
  const names = [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  return keys.map((key) => settings.get(key)).find(Boolean) ?? (names.length === 1 ? names[0] : undefined) ?? "origin";
}

function urlsOf(context: Context, settings: Settings, remote: string, pushes: boolean): string[] {
  const url = (pushes ? settings.get(`remote.${remote}.pushurl`) : undefined) ?? settings.get(`remote.${remote}.url`);
  const repository = repositoryOf(context);
  if (url === undefined) return repository || /[/:.]/.test(remote) ? [remote] : [UNKNOWN];
  // A remote may have several URLs, of which the settings keep the last. The others could be any remote's.
  const kept = new Set(repository?.config().values());
  return [url, ...(repository?.remotes().filter((each) => !kept.has(each)) ?? [])];
}

function submoduleUrls(context: Context, settings: Settings): string[] {
  const listed = context.workspace.readText(childOf(rootOf(context), ".gitmodules"), MOST_MODULES_BYTES) ?? "";
  const declared = [...listed.matchAll(/^[ \t]*url[ \t]*=[ \t]*"?([^\s"]+)/gim)].map(([, url = ""]) => url);
  return [...declared, ...valuesAt(settings, /^submodule\..+\.url$/)].map((url) =>
    /^\.\.?\//.test(url) ? usualRemote(context, settings, false) : url,
  );
}

/** Remotes by name or URL. */
function remotesFor(context: Context, verb: string, parsed: Arguments, settings: Settings): string[] {
  const [first, ...rest] = parsed.operands;
  const usual = (): string[] => [usualRemote(context, settings, verb === "push" || first === "push")];
  const all = (): string[] => valuesAt(settings, /^remote\..+\.url$/);
  switch (verb) {
    case "clone":
      return parsed.operands.slice(0, 1);
    case "archive":
      return parsed.values("--remote");
    case "lfs":
      return /^(?:push|pull|fetch)$/.test(first ?? "") ? [...usual(), ...valuesAt(settings, /^lfs\.url$/)] : [];
    case "submodule":
      return first === "add" ? rest.slice(0, 1) : first === "update" ? submoduleUrls(context, settings) : [];
    case "remote":
      if (first === "update") return rest.length > 0 ? rest : all();
      if (first === "add") return parsed.has("-f", "--fetch") ? rest.slice(1) : [];
      return first === "prune" || (first === "show" && !parsed.has("-n")) ? rest : [];
    default: {
      if (verb !== "push" && parsed.has("--all")) return all();
      const named = parsed.has("--multiple") ? parsed.operands : [first ?? parsed.value("--repo") ?? []].flat();
      const inner = verb !== "push" && parsed.has("--recurse-submodules") ? submoduleUrls(context, settings) : [];
      return [...(named.length > 0 ? named : usual()), ...inner];
    }
  }
}

/** `given` holds the settings that `git -c` gave. */
export function noteGitContacts(
  context: Context,
  verb: string,
  args: readonly string[],
  given: readonly string[],
): void {
  if (!EXCHANGES.test(verb)) return;
  const parsed = parseArguments(args, { options: OPTIONS });
  const [first = "", second, third] = parsed.operands;
  if (parsed.has("--help", "-h")) return;
  if (verb === "config") {
    const [key, value] = first === "set" ? [second, third] : [first, second];
    if (key !== undefined && value !== undefined) remember(context, key, value);
    return;
  }
  if (verb === "remote" && /^(?:add|set-url)$/.test(first) && third !== undefined)
    remember(context, `remote.${second}.${parsed.has("--push") ? "pushurl" : "url"}`, third);
  if (verb === "clone")
    remember(
      context,
      "remote.origin.url",
      first,
      absolutePath(context, second ?? baseName(first).replace(/\.git$/, "")),
    );

  const settings = settingsOf(context, [...given, ...parsed.values("-c")]);
  const pushes = verb === "push" || first === "push";
  const urls = remotesFor(context, verb, parsed, settings)
    .flatMap((remote) => (verb === "clone" ? remote : urlsOf(context, settings, remote, pushes)))
    .map((url) => rewritten(context.placeholders.reveal(url), settings, pushes))
    .filter((url) => isUrl(url) || !isKnown(url.split("/", 1)[0] ?? ""));
  const proxies = given.flatMap((each) => /^https?\.(?:.*\.)?proxy=(.+)/i.exec(each)?.[1] ?? []);
  for (const url of urls.length > 0 ? [...urls, ...proxies, ...proxiesOf(context)] : []) context.contact(url);
}
