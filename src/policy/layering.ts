// Who may loosen what: folds the layers, highest authority first, into one configuration.
import { hostOf } from "../common/hosts.ts";
import { childOf } from "../common/paths.ts";
import { stateFolder } from "../common/state-folder.ts";
import type { AuditConfig, Config, Layer } from "./config.ts";
import { idleExceptions } from "./exceptions.ts";
import type { PolicyFile, Problem } from "./file.ts";

const RETENTION_DAYS = { general: 90, regulated: 365 };

/** How tight a value is. A setting with no such order can only be set by a layer that may loosen. */
type Tightness<Value> = (value: Value) => number;

function loosestFirst<Value>(...values: Value[]): Tightness<Value> {
  return (value) => values.indexOf(value);
}

class Settings {
  readonly layers: readonly Layer[];
  readonly warnings: Problem[] = [];

  constructor(layers: readonly Layer[]) {
    this.layers = layers;
  }

  /** A later layer replaces the value if it tightens, or if it may loosen and managed config has not set the key. */
  pick<Value>(
    key: string,
    read: (file: PolicyFile, layer: Layer) => Value | undefined,
    fallback: Value,
    tightness?: Tightness<Value>,
  ): Value {
    let value = fallback;
    let managed = false;
    for (const layer of this.layers) {
      const wanted = read(layer.policy, layer);
      if (wanted === undefined) continue;
      const tightens = wanted === value || (tightness !== undefined && tightness(wanted) >= tightness(value));
      if (tightens || (layer.mayLoosen && !managed)) value = wanted;
      else this.ignore(layer, key, managed ? "managed config sets it" : undefined);
      managed ||= layer.kind === "managed";
    }
    return value;
  }

  ignore({ source, kind }: Layer, key: string, why?: string): void {
    const advice = kind === "project" ? " unless you run agent-shield trust on it" : "";
    this.warnings.push({ source, message: `${key} is ignored: ${why ?? `this source may only tighten${advice}`}.` });
  }
}

function monitorOf(settings: Settings): Config["monitor"] {
  const order = loosestFirst<Config["monitor"]>("all", "asks", "none");
  const read = ({ mode }: PolicyFile, { kind }: Layer): Config["monitor"] | undefined => {
    if (mode === "monitor") return kind === "project" ? "asks" : "all";
    // Managed rules would mean nothing if a user could switch enforcement off.
    return mode === "enforce" || kind === "managed" ? "none" : undefined;
  };
  return settings.pick("mode", read, "none", order);
}

function trustedHostsOf(settings: Settings): string[] {
  const read = ({ secrets }: PolicyFile, layer: Layer): readonly string[] | undefined => {
    if (layer.kind !== "project" || secrets?.trusted_hosts === undefined) return secrets?.trusted_hosts;
    settings.ignore(layer, "secrets.trusted_hosts", "only user or managed config may set it");
    return undefined;
  };
  return settings.pick("secrets.trusted_hosts", read, []).map(hostOf);
}

function auditOf(settings: Settings, home: string, regulated: boolean): AuditConfig {
  type Table = NonNullable<PolicyFile["audit"]>;
  const value = <Key extends keyof Table>(key: Key): Table[Key] | undefined =>
    settings.pick<Table[Key] | undefined>(`audit.${key}`, ({ audit }) => audit?.[key], undefined);
  const file = (key: "path" | "signing_key" | "anchor_path"): string | undefined =>
    settings.pick<string | undefined>(
      `audit.${key}`,
      ({ audit }, layer) => audit?.[key] && placeOf(audit[key], layer, home),
      undefined,
    );
  const days = regulated ? RETENTION_DAYS.regulated : RETENTION_DAYS.general;
  const anchor = {
    path: file("anchor_path"),
    command: value("anchor_command"),
    everyRows: value("anchor_every_rows"),
    everyMinutes: value("anchor_every_minutes"),
  };
  return {
    enabled: settings.pick("audit.enabled", ({ audit }) => audit?.enabled, true, Number) || regulated,
    path: file("path") ?? childOf(stateFolder(home), "audit.jsonl"),
    failMode: regulated
      ? "closed"
      : settings.pick("audit.fail_mode", ({ audit }) => audit?.fail_mode, "open", loosestFirst("open", "closed")),
    retentionDays: Math.max(
      regulated ? days : 0,
      settings.pick("audit.retention_days", ({ audit }) => audit?.retention_days, days, Number),
    ),
    signingKey: file("signing_key"),
    anchor: anchor.path || anchor.command?.length ? anchor : undefined,
  };
}

/** A file that a setting names: from home with `~`, and otherwise from the folder of the file that names it. */
function placeOf(written: string, { source }: Layer, home: string): string {
  const { dirname, resolve } = process.getBuiltinModule("node:path");
  return resolve(
    dirname(source),
    written.replace(/^~(?=[\\/]|$)/, () => home),
  );
}

export function combineLayers(
  layers: readonly Layer[],
  home: string,
  problems: readonly Problem[] = [],
  warnings: readonly Problem[] = [],
): Config {
  const settings = new Settings(layers);
  const compliance = settings.pick(
    "compliance",
    (file) => file.compliance,
    "general",
    (value) => Number(value !== "general"),
  );
  const regulated = compliance !== "general";
  const errorPolicies = loosestFirst<Config["guard"]["errorPolicy"]>("open", "observe", "ask", "closed");
  const strictSanitizer = settings.pick("sanitize.strict", ({ sanitize }) => sanitize?.strict, regulated, Number);
  if (regulated && !strictSanitizer)
    settings.warnings.push({ source: "sanitize.strict", message: `It is off, although compliance is ${compliance}.` });
  for (const layer of layers) {
    if (!layer.mayLoosen && layer.policy.exceptions?.length) settings.ignore(layer, "exceptions");
    if (layer.kind !== "managed" && layer.policy.lock) settings.ignore(layer, "lock", "only managed config may set it");
  }
  return {
    layers,
    monitor: monitorOf(settings),
    level: settings.pick("level", ({ level }) => level, "default", loosestFirst("default", "strict")),
    compliance,
    guard: {
      errorPolicy: regulated
        ? "closed"
        : settings.pick("guard.error_policy", ({ guard }) => guard?.error_policy, "ask", errorPolicies),
      unattended: settings.pick("guard.unattended", ({ guard }) => guard?.unattended, false, Number),
    },
    secrets: { trustedHosts: trustedHostsOf(settings) },
    egress: { ollamaAllow: settings.pick("egress.ollama_allow", ({ egress }) => egress?.ollama_allow, []) },
    audit: auditOf(settings, home, regulated),
    undo: {
      enabled: settings.pick("undo.enabled", ({ undo }) => undo?.enabled, true, Number),
      snapshotBytes: settings.pick("undo.max_snapshot_mb", ({ undo }) => undo?.max_snapshot_mb, 256, Number) * 2 ** 20,
      storeBytes: settings.pick("undo.max_total_mb", ({ undo }) => undo?.max_total_mb, 2048, Number) * 2 ** 20,
    },
    sanitize: { strict: strictSanitizer },
    structuredOutput: {
      mode: settings.pick(
        "structured_output.mode",
        (file) => file.structured_output?.mode,
        "strict",
        loosestFirst("lenient", "strict"),
      ),
    },
    problems,
    // A hook never asks for these, and finding idle exceptions loads every rule.
    get warnings() {
      return [...warnings, ...settings.warnings, ...idleExceptions(layers)];
    },
  };
}

let defaults: Config | undefined;

/** With no file and no variable. It is for deciding only: its audit path is not any user's. */
export function defaultConfig(): Config {
  defaults ??= combineLayers([], "~");
  return defaults;
}
