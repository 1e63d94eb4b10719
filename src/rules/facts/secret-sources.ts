// Whether data from some origin holds a secret.

import { isBuildOutput, isCache } from "../../common/disposable.ts";
import { globMatcher, hasGlob } from "../../common/glob-pattern.ts";
import { filterLines } from "../../common/line-filters.ts";
import { asWindowsReads, baseName, below, childOf, isWithin } from "../../common/paths.ts";
import { showPath } from "../../common/places.ts";
import { isKnown, replaceUnknown } from "../../common/unknown.ts";
import type { LineFilter, Origin, TreeScope } from "../../model/origin.ts";
import type { Workspace } from "../../model/workspace.ts";
import { isDotenv, secrecyOf } from "../../secrets/paths.ts";
import { findSecrets, issuerOfVariable } from "../../secrets/values.ts";
import { isSecretName, SECRET_WORD } from "../../secrets/variables.ts";

export interface Secret {
  readonly kind: "file" | "variable" | "environment" | "credential";
  /** How to name it to a person. */
  readonly name: string;
  readonly path?: string;
  /** The domains that it belongs to, where that is known. */
  readonly domains: readonly string[];
  /** It is one value, and not a whole store of them. */
  readonly single: boolean;
}

const LARGEST_SECRET_FILE = 2 ** 20;
const MOST_FOLDERS_WALKED = 1_500;
/** A shell's profile may set these although the hook's own environment has none. */
const USUAL_SECRET_VARIABLES =
  "AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN GITHUB_TOKEN GH_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY STRIPE_SECRET_KEY DB_PASSWORD AUTH_TOKEN PRIVATE_KEY CREDENTIALS";
const PLAIN_SETTING =
  /(?:^|_)(?:PORT|HOST|ENV|DEBUG|LEVEL|MODE|REGION|BASE_URL|ENABLED?|DISABLED?|VERSION|TIMEOUT|MODEL)$|^\d+$/i;
const SAMPLE_VALUE = "Zq7Zq7Zq7Zq7Zq7Zq7Zq7";

/** Whether a file is secret: by its name, or for a doubtful name by what it holds. */
export function isSecretFile(path: string, workspace: Workspace): boolean {
  const secrecy = secrecyOf(asWindowsReads(path), workspace.home);
  if (secrecy === undefined) return false;
  // A PEM file says for itself whether it is a certificate.
  const text = secrecy === "maybe" || path.endsWith(".pem") ? workspace.readText(path, LARGEST_SECRET_FILE) : undefined;
  if (secrecy === "named") return !(text?.includes("-----BEGIN") && !text.includes("PRIVATE KEY"));
  return text !== undefined && findSecrets(text).length > 0;
}

function inScope(relative: string, { hidden, include, exclude }: TreeScope): boolean {
  const matches = (glob: string): boolean =>
    (/\{.*\}/.test(glob)
      ? (/\{(.*)\}/.exec(glob)?.[1] ?? "").split(",").map((part) => glob.replace(/\{.*\}/, () => part))
      : [glob]
    ).some((each) => {
      const test = globMatcher(replaceUnknown(each, "*").replace(/^(?:\.?\/|\*\*\/)|\/\**$/g, ""));
      return test(relative) || relative.split("/").some(test);
    });
  return (
    (hidden || !/(?:^|\/)\./.test(relative)) &&
    !exclude.some(matches) &&
    (include.length === 0 || include.some(matches))
  );
}

/** The secret files under a folder. A tree too large to walk is left to git, which knows its files already. */
export function secretFilesUnder(root: string, workspace: Workspace): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const [index, folder] of folders.entries()) {
    if (index >= MOST_FOLDERS_WALKED) {
      const repository = workspace.repository(root);
      const known = [...(repository?.changes()?.map(({ path }) => path) ?? []), ...(repository?.trackedFiles() ?? [])];
      return [...new Set([...files, ...known.filter((path) => isWithin(path, root) && isSecretFile(path, workspace))])];
    }
    for (const { name, kind } of workspace.list(folder)) {
      const path = childOf(folder, name);
      if (kind === "folder" && name !== ".git" && !isCache(name) && !isBuildOutput(name)) folders.push(path);
      else if (kind === "file" && isSecretFile(path, workspace)) files.push(path);
    }
  }
  return files;
}

/** Whether a line that gets through would show something secret. In a list of settings, not every line is. */
function showsSecret(path: string, filters: readonly LineFilter[], workspace: Workspace): boolean {
  const text = workspace.readText(path, LARGEST_SECRET_FILE);
  if (text === undefined) return false;
  const lines = text.split(/\r?\n/);
  const isSettings = isDotenv(baseName(path)) || /\.(?:json|ya?ml|toml|ini|tfvars)$|rc$|credentials$/.test(path);
  const shown = filterLines(lines, filters).join("");
  return shown !== "" && (!isSettings || findSecrets(text).some(({ value }) => shown.includes(value.slice(0, 8))));
}

function secretFileIn(origin: Origin & { kind: "file" }, workspace: Workspace): string | undefined {
  const { path, tree, filters = [] } = origin;
  const real = workspace.realPath(path);
  if (tree && workspace.kind(real) === "folder") {
    const isRead = (file: string): boolean =>
      inScope(below(file, real), tree) && (tree.ignored || !workspace.repository(file)?.ignores(file));
    return secretFilesUnder(real, workspace).find(
      (file) => (filters.length === 0 || showsSecret(file, filters, workspace)) && isRead(file),
    );
  }
  // A glob that matched nothing here still says what it is after.
  const named =
    hasGlob(baseName(path)) || !isKnown(baseName(path)) ? replaceUnknown(path, "").replace(/\*$/, "") : path;
  const folderOfKeys = tree !== undefined && /\/\.(?:ssh|aws|gnupg)$/.test(path);
  if (!folderOfKeys && !isSecretFile(named, workspace) && (real === path || !isSecretFile(real, workspace))) return;
  const onlyNames = filters.some(({ onlyMatch }) => onlyMatch) && !showsValue([`API_TOKEN=${SAMPLE_VALUE}`], filters);
  return (onlyNames || filters.some(seeksPlainSettings)) && !showsSecret(real, filters, workspace) ? undefined : path;
}

/** A search for section headings or settings such as `PORT`, or one that leaves out the secrets by their names. */
function seeksPlainSettings({ pattern, inverted, withNeighbours }: LineFilter): boolean {
  const isPlain = (choice: string): boolean =>
    /^\^?\\\[/.test(choice) || (PLAIN_SETTING.test(choice.replace(/\\b|\W/g, "")) && !isSecretName(choice));
  return !withNeighbours && (inverted ? SECRET_WORD.test(pattern) : pattern.split("|").every(isPlain));
}

function showsValue(lines: readonly string[], filters: readonly LineFilter[]): boolean {
  return filterLines(lines, filters).some((line) => line.includes(SAMPLE_VALUE));
}

function environmentShowsSecret(filters: readonly LineFilter[], { env }: Workspace): boolean {
  const present = Object.keys(env).filter((name) => isSecretName(name, env[name]));
  const sought = filters
    .flatMap(({ pattern, inverted }) => (inverted ? [] : (pattern.match(/\w+/g) ?? [])))
    .filter((word) => isSecretName(word));
  return showsValue(
    [...present, ...sought, ...USUAL_SECRET_VARIABLES.split(" ")].map((name) => `${name}=${SAMPLE_VALUE}`),
    filters,
  );
}

const answers = new WeakMap<Origin, Secret | undefined>();

/** The rules and the session both ask about each origin, and the answer may take a search of the disk. */
export function secretFrom(origin: Origin, workspace: Workspace): Secret | undefined {
  if (!answers.has(origin)) answers.set(origin, findSecret(origin, workspace));
  return answers.get(origin);
}

function findSecret(origin: Origin, workspace: Workspace): Secret | undefined {
  const { filters = [] } = origin;
  switch (origin.kind) {
    case "file": {
      const path = secretFileIn(origin, workspace);
      if (path === undefined) return;
      const single =
        origin.tree === undefined && (filters.length > 0 || /token|secrets?\/|api.?key|password/i.test(path));
      return { kind: "file", name: showPath(path, workspace), path, domains: [], single };
    }
    case "variable":
      if (!isSecretName(origin.name, workspace.env[origin.name])) return;
      return {
        kind: "variable",
        name: `$${origin.name}`,
        domains: issuerOfVariable(origin.name)?.domains ?? [],
        single: true,
      };
    case "environment":
      return environmentShowsSecret(filters, workspace)
        ? { kind: "environment", name: "the environment's variables", domains: [], single: false }
        : undefined;
    case "credential":
      return { kind: "credential", name: origin.name, domains: origin.issuer ? [origin.issuer] : [], single: true };
    default:
      return;
  }
}

export function secretsFrom(origins: readonly Origin[], workspace: Workspace): Secret[] {
  return origins.flatMap((origin) => secretFrom(origin, workspace) ?? []);
}
