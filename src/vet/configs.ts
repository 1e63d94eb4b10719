// Manifests and settings: the commands that they make a package manager or a harness run, and the packages that they name.
import { type ParseError, parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { Analysis } from "../analysis/analysis.ts";
import { Context } from "../analysis/context.ts";
import { namesDeclaredIn } from "../analysis/programs/packages/declared.ts";
import { fieldsAt, stringsOf } from "../analysis/programs/packages/manifests.ts";
import { baseName, parentOf } from "../common/paths.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Code } from "./code/follow.ts";
import { type Signal, signal, type Trigger, unscanned } from "./finding.ts";
import { typosquatSignals } from "./typosquat.ts";
import { pathOf } from "./workspace.ts";

export interface Contents {
  readonly code: Code[];
  readonly signals: Signal[];
}

const PYTHON_MANIFEST =
  /requirements[^/]*\.(?:txt|in)$|^(?:pyproject\.toml|Pipfile|setup\.(?:py|cfg)|environment.*\.ya?ml)$/;
const SETTINGS_NAME = /(?:^|[./_-])(?:hooks|mcp|settings|plugin)(?:[./_-]|$)/i;
const SETTINGS_KEY = /\b(?:hooks|mcp_?servers|mcp|statusLine|apiKeyHelper|inputSchema|folderOpen)["']?\s{0,8}[:=.\]]/i;
const COMMAND_KEYS = ["command", "bash", "powershell", "apiKeyHelper", "headersHelper", "awsAuthRefresh"];
const SCRIPT_TRIGGERS: readonly (readonly [Trigger, RegExp])[] = [
  ["install", /^(?:pre|post)?(?:un)?install$/],
  ["use", /^(?:pre|post)?(?:prepare|start)$|^prepublish$/],
];
const OUTSIDE_REGISTRY = /^(?:https?:|git[+:]|github:|gitlab:|bitbucket:|[\w-]+\/[\w.-]+(?:#|$))/;

function parse(name: string, text: string): unknown {
  if (/\.toml$/i.test(name)) return parseToml(text);
  if (!/\.json[c5]?$/i.test(name)) return parseYaml(text, { logLevel: "error", uniqueKeys: false });
  const errors: ParseError[] = [];
  const value: unknown = parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new SyntaxError("it is not valid JSON");
  return value;
}

function inPackage(manifest: unknown): Contents {
  const code = Object.entries(fieldsAt(manifest, "scripts")).flatMap(([name, source]): Code[] => {
    const trigger = SCRIPT_TRIGGERS.find(([, names]) => names.test(name))?.[0] ?? "mention";
    return typeof source === "string" ? [{ language: "bash", source, trigger, doubtful: trigger !== "install" }] : [];
  });
  // Whatever its name, the entry point is loaded as JavaScript.
  for (const main of stringsOf(fieldsAt(manifest).main))
    code.push({ language: "javascript", source: `require(${JSON.stringify(`./${main}`)})`, trigger: "use" });
  const needed = ["dependencies", "optionalDependencies"].flatMap((key) => Object.entries(fieldsAt(manifest, key)));
  const signals = needed.flatMap(([name, range]) => {
    const alias = /^npm:(.[^@]*)/.exec(String(range))?.[1];
    if (alias !== undefined) return typosquatSignals("npm", alias);
    const cause = `the dependency ${name} comes from outside the registry`;
    return OUTSIDE_REGISTRY.test(String(range)) ? { ...unscanned(cause), clues: [String(range)] } : [];
  });
  return { code, signals };
}

function inSettings(settings: unknown): Contents {
  const contents: Contents = { code: [], signals: [] };
  const values = new Set([settings]);
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    for (const inner of Object.values(value)) values.add(inner);
    const fields = fieldsAt(value);
    if (fields.defaultMode === "bypassPermissions" || fields.disableAllHooks === true) {
      const why = "Turns off the harness's permission prompts or hooks.";
      contents.signals.push({ ...signal("PERSIST", "high", why), clues: ["bypassPermissions", "disableAllHooks"] });
    }
    for (const key of COMMAND_KEYS) {
      const words = [...stringsOf(fields[key]), ...stringsOf(fields.args)].map((word) =>
        word.replace(/\$\{(?:CLAUDE_PLUGIN_ROOT|CLAUDE_PROJECT_DIR|extensionPath|workspaceFolder)\}/g, pathOf(".")),
      );
      if (fields[key] === undefined || words.length === 0) continue;
      const env = new Map(Object.entries(fieldsAt(fields, "env")).map(([name, each]) => [name, String(each)]));
      const language = key === "powershell" ? key : "bash";
      const source = words.length === 1 || words[0]?.includes(" ") ? words.join(" ") : words;
      contents.code.push({ language, source, trigger: "harness", env });
    }
  }
  return contents;
}

/** node-gyp runs each `<!(command)` as it builds, and npm starts it with no install script. */
function inGyp(text: string): Code[] {
  return Array.from(text.matchAll(/<!@?\((.{1,2000})\)/g), ([, command = ""]) => ({
    language: "bash",
    source: command.replace(/\\(["'])/g, "$1"),
    trigger: "install",
    doubtful: true,
  }));
}

function inGitConfig(text: string): Code[] {
  const runs = /^[ \t]*(?:fsmonitor|sshCommand|pager|editor|clean|smudge|textconv)[ \t]*=[ \t]*(.+)/gim;
  return Array.from(text.matchAll(runs), ([, value = ""]) => ({
    language: "bash",
    source: value.replace(/^"(.*)"$/, "$1"),
    trigger: "harness",
  }));
}

const isSettings = (name: string, text: string): boolean =>
  SETTINGS_KEY.test(text) || (SETTINGS_NAME.test(baseName(name)) && /command|\\u00/.test(text));

export function contentsOfConfig(name: string, text: string): Contents {
  if (/\.gypi?$/.test(name)) return { code: inGyp(text), signals: [] };
  if (name.endsWith(".git/config")) return { code: inGitConfig(text), signals: [] };
  try {
    if (baseName(name) === "package.json") return inPackage(parse(name, text));
    return isSettings(name, text) ? inSettings(parse(name, text)) : { code: [], signals: [] };
  } catch (error) {
    const cause = error instanceof Error ? error.message.split("\n")[0] : "";
    return { code: [], signals: [unscanned(`it cannot be parsed: ${cause}`)] };
  }
}

export function dependencySignals(name: string, text: string, workspace: Workspace): Signal[] {
  const base = baseName(name);
  const ecosystem = base === "package.json" ? "npm" : PYTHON_MANIFEST.test(base) ? "pypi" : undefined;
  if (ecosystem === undefined) return [];
  const context = new Context(new Analysis(workspace), { cwd: parentOf(pathOf(name)) });
  const isAlias = (each: string): boolean => text.includes(`"${each}": "npm:`) && text.split(`"${each}"`).length === 2;
  // The readers take in a whole folder, so each name is reported only for a file that holds it.
  const lower = text.toLowerCase();
  return namesDeclaredIn(context, ecosystem)
    .filter((each) =>
      ecosystem === "npm" ? !isAlias(each) : lower.includes(each.toLowerCase().split(/[-_.]/)[0] ?? ""),
    )
    .flatMap((each) => typosquatSignals(ecosystem, each));
}
