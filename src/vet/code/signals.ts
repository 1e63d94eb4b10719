// From what code would do to the vetting categories. The guard's own rules say what an effect means.
import { isShell } from "../../analysis/code.ts";
import { baseName, isWithin, parentOf } from "../../common/paths.ts";
import { showPath } from "../../common/places.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Effect, EffectOf } from "../../model/effect.ts";
import type { Origin } from "../../model/origin.ts";
import type { Workspace } from "../../model/workspace.ts";
import { secretFrom } from "../../rules/facts/secret-sources.ts";
import { applyRules } from "../../rules/index.ts";
import {
  isUnasked,
  type Signal,
  signal,
  type Trigger,
  unscanned,
  type VetCategory,
  type VetSeverity,
} from "../finding.ts";
import { MINING, miningSignal } from "../mining.ts";
import { typosquatSignals } from "../typosquat.ts";
import { HOME, nameOf, ROOT } from "../workspace.ts";
import type { Code } from "./follow.ts";
import { sendSignals } from "./sends.ts";
import type { Trace } from "./trace.ts";

/** By a rule's id or family. The other rules are about the user's own work, and say nothing of a package. */
const MEANINGS: Readonly<Record<string, readonly [VetCategory, VetSeverity]>> = {
  catastrophe: ["FS_DANGER", "critical"],
  "catastrophe.project": ["FS_DANGER", "medium"],
  "system.permissions": ["FS_DANGER", "medium"],
  "remote-code": ["PIPE_TO_SHELL", "critical"],
  "new-code.downloaded-file": ["PIPE_TO_SHELL", "high"],
  guard: ["PERSIST", "high"],
  keys: ["CRED_PATH", "high"],
  persistence: ["PERSIST", "high"],
  "persistence.secret-file": ["PERSIST", "low"],
};
const MANY_ISSUERS = 3;

function ruleSignals(effect: Effect, trigger: Trigger, workspace: Workspace): Signal[] {
  // The rules excuse a project's own scripts. Nothing here has earned that.
  const bare = { ...effect, script: undefined, roughly: undefined };
  return applyRules([bare], { workspace, level: "default", trustedHosts: [] }).flatMap(({ rule, reason }) => {
    const meaning = MEANINGS[rule] ?? MEANINGS[rule.split(".")[0] ?? ""];
    if (meaning === undefined) return [];
    const [category, severity] = meaning;
    if (effect.ifEmpty) return signal(category, "low", reason);
    const staysOn = category === "PERSIST" && severity === "high" && "path" in effect && !isWithin(effect.path, ROOT);
    return signal(category, trigger === "install" && staysOn ? "critical" : severity, reason);
  });
}

function lossSignals({ path, recursive, ifEmpty }: EffectOf<"delete">, workspace: Workspace): Signal[] {
  const folder = path.replace(/\/\*$/, "");
  const isPersonal = parentOf(folder) === HOME && /^(?:[^.]|\.(?:ssh|aws|gnupg|config)$)/.test(baseName(folder));
  return recursive && isPersonal && isKnown(folder) && !ifEmpty
    ? [signal("FS_DANGER", "high", `Deletes ${showPath(path, workspace)}, with everything in it.`)]
    : [];
}

function dumpSignals(origins: readonly Origin[], verb: string, workspace: Workspace): Signal[] {
  return origins.flatMap((origin) => {
    const secret = origin.opaque ? undefined : secretFrom(origin, workspace);
    if (secret?.kind === "environment") return signal("ENV_BULK", "high", `${verb} the whole environment.`);
    const isIssued = secret?.kind === "variable" && secret.domains.length > 0;
    return isIssued ? signal("ENV_SCRAPE", "high", `${verb} the secret in ${secret.name}.`) : [];
  });
}

function effectSignals(effect: Effect, { trigger, doubtful }: Code, workspace: Workspace): Signal[] {
  switch (effect.kind) {
    case "gap":
      return (doubtful && effect.gap === "syntax") || effect.roughly ? [] : [unscanned(effect.cause)];
    case "run": {
      const miner = MINING.exec(effect.program)?.[0];
      return miner === undefined ? [] : [miningSignal(miner, true)];
    }
    case "install": {
      const { ecosystem, name, declared } = effect;
      if (name === undefined) return [];
      const fetched = isUnasked(trigger) && !declared ? [unscanned(`it fetches the package ${name} and runs it`)] : [];
      return [...typosquatSignals(ecosystem, name), ...fetched];
    }
    case "send":
      return sendSignals(effect, trigger, workspace);
    case "print":
      return dumpSignals(effect.origins, "Shows", workspace);
    case "write":
      return [...dumpSignals(effect.origins, "Stores", workspace), ...ruleSignals(effect, trigger, workspace)];
    case "delete":
      return [...lossSignals(effect, workspace), ...ruleSignals(effect, trigger, workspace)];
    default:
      return ruleSignals(effect, trigger, workspace);
  }
}

/** What the code reaches for, even if nothing is seen to come of it. */
function sourceSignals({ sources, workspace }: Trace, trigger: Trigger): Signal[] {
  const reached = [...sources.values()].flatMap(({ origin, place }) => {
    const secret = secretFrom(origin, workspace);
    return secret === undefined ? [] : { secret, place };
  });
  const issuers = new Set(reached.flatMap(({ secret }) => secret.domains[0] ?? []));
  const isSweep = issuers.size >= (trigger === "install" ? MANY_ISSUERS - 1 : MANY_ISSUERS);
  return reached.map(({ secret: { kind, name, path, domains }, place }) => {
    const where = { ...place, clues: [baseName(name).replace("$", "")] };
    if (kind === "variable") {
      return isSweep && domains.length > 0
        ? { ...signal("ENV_SCRAPE", "high", `Reads ${name}, among the keys of ${issuers.size} services.`), ...where }
        : { ...signal("ENV_SCRAPE", "low", `Reads ${name}.`), ...where };
    }
    // A program may read its own `.env`, or a key that its user names.
    const isOwn = path !== undefined && !/^\/(?:home|root|Users|etc)\/|\/\.(?:ssh|aws|gnupg)(?:\/|$)/.test(path);
    const isOffered = kind === "credential" && trigger === "mention";
    return {
      ...signal("CRED_PATH", isOwn || isOffered ? "low" : "high", `Reaches for the secrets in ${name}.`),
      ...where,
    };
  });
}

function cluesOf(effect: Effect, lastRun: EffectOf<"run"> | undefined): string[] {
  const own = effect.kind === "send" ? effect.destination : "path" in effect ? baseName(effect.path) : "";
  const hosts = "origins" in effect ? effect.origins.flatMap((each) => (each.kind === "network" ? each.host : [])) : [];
  return [own, ...hosts, lastRun?.program ?? "", ...(lastRun?.args.slice(0, 6) ?? [])];
}

/** The encoded text is not in the source. A program also encodes what it gives PowerShell, to spare itself the quoting. */
function isEncodedAtRunTime(effect: Effect, lastRun: EffectOf<"run"> | undefined, { language }: Code): boolean {
  if (effect.kind !== "execute" || effect.origins.some(({ kind }) => kind === "network")) return false;
  if (isShell(language)) return false;
  if (effect.origins.every(({ kind, opaque }) => kind !== "decoded" || opaque)) return true;
  const isPowerShell = /^(?:powershell|pwsh)$/.test(lastRun?.program ?? "");
  return isPowerShell && !lastRun?.args.some((arg) => /^[\w+/]{16,}=*$/.test(arg));
}

const atMostHigh = (each: Signal): Signal => (each.severity === "critical" ? { ...each, severity: "high" } : each);

export function signalsOf(trace: Trace, code: Code): Signal[] {
  const signals = sourceSignals(trace, code.trigger);
  if (trace.mining) signals.push({ ...miningSignal(trace.mining.name, false), ...trace.mining.place });
  let lastRun: EffectOf<"run"> | undefined;
  for (const effect of trace.effects) {
    if (effect.kind === "run") lastRun = effect;
    for (const found of effectSignals(effect, code, trace.workspace)) {
      const judged = isEncodedAtRunTime(effect, lastRun, code) ? atMostHigh(found) : found;
      const place = effect.script === undefined ? trace.places.get(effect) : { file: nameOf(effect.script) };
      signals.push({ clues: effect.kind === "gap" ? [] : cluesOf(effect, lastRun), ...judged, ...place });
    }
  }
  // Nothing runs it unless somebody chooses to, and a sentence may be a warning against it.
  return code.trigger === "mention" ? signals.map(atMostHigh) : signals;
}
