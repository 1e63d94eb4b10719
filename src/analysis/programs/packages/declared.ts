// Which packages a project's manifests name, for each ecosystem.
import { baseName, childOf, parentOf } from "../../../common/paths.ts";
import type { Context } from "../../context.ts";
import { expandGlob } from "../../glob.ts";
import { absolutePath } from "../../locate.ts";
import { type Fields, fieldsAt, foldersAbove, readFields, readManifest, readToml, stringsOf } from "./manifests.ts";
import { type Package, packageIn, workspacePackages } from "./package-json.ts";
import { comparable, packageName } from "./specs.ts";

/** Gives the specs that the manifests in the working folder hold. */
type Reader = (context: Context) => string[];

const NPM_SECTIONS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const CARGO_SECTIONS = ["dependencies", "dev-dependencies", "build-dependencies"];

function filesMatching(context: Context, patterns: string): string[] {
  return patterns
    .split(" ")
    .flatMap((pattern) => expandGlob(context, pattern).map((path) => absolutePath(context, path)));
}

/** Reads the first group of every match in these files. */
function matching(patterns: string, entry: RegExp): Reader {
  return (context) =>
    filesMatching(context, patterns).flatMap((path) =>
      [...readManifest(context, path).matchAll(entry)].map((match) => match[1] ?? ""),
    );
}

function keysAt(fields: unknown, ...path: readonly string[]): string[] {
  return Object.keys(fieldsAt(fields, ...path));
}

function npmSpecs({ fields }: Package): string[] {
  const entries = NPM_SECTIONS.flatMap((section) => Object.entries(fieldsAt(fields, section)));
  const sources = entries.flatMap(([name, range]) => [name, `${name}@${range}`]);
  return [...sources, ...stringsOf(fields.name), ...stringsOf(fields.packageManager)];
}

function requirementsIn(context: Context, path: string, seen: Set<string>): string[] {
  if (seen.has(path)) return [];
  seen.add(path);
  return readManifest(context, path)
    .split("\n")
    .flatMap((line) => {
      const text = line.replace(/(?:^|\s)#.*/, "").trim();
      const included = /^(?:-r|--requirement)[\s=]*(\S+)/.exec(text)?.[1];
      if (included === undefined) return [text.replace(/^(?:-e|--editable)[\s=]+/, "")];
      return requirementsIn(context, absolutePath(context.with({ cwd: parentOf(path) }), included), seen);
    });
}

function pyprojectSpecs(fields: Fields): string[] {
  const project = fieldsAt(fields, "project");
  const poetry = fieldsAt(fields, "tool", "poetry");
  const lists = [
    project.name,
    project.dependencies,
    fieldsAt(fields, "build-system").requires,
    fieldsAt(fields, "tool", "uv")["dev-dependencies"],
    ...Object.values(fieldsAt(project, "optional-dependencies")),
    ...Object.values(fieldsAt(fields, "dependency-groups")),
    ...Object.values(fieldsAt(fields, "tool", "pdm", "dev-dependencies")),
    ...Object.values(fieldsAt(fields, "tool", "hatch", "envs")).map((env) => fieldsAt(env).dependencies),
  ];
  const groups = [poetry, ...Object.values(fieldsAt(poetry, "group"))];
  return [
    ...lists.flatMap(stringsOf),
    ...groups.flatMap((group) => keysAt(group, "dependencies")),
    ...keysAt(poetry, "dev-dependencies"),
  ];
}

const condaSpecs = matching("environment*.y*ml", /^[ \t]*-[ \t]+["']?(?:[\w-]+::)?([\w.-]+)/gm);

function setupSpecs(context: Context): string[] {
  const code = readManifest(context, childOf(context.cwd, "setup.py"));
  const lists = code.split(/_requires?\s*=\s*(?=[[{])/).slice(1);
  const quoted = lists.flatMap(
    (list) => list.split(/\]\s*,\s*\w+\s*=|[)}]/, 1)[0]?.match(/(?<=["'])\w[^"'\n]*(?=["'](?!:))/g) ?? [],
  );
  const settings = readManifest(context, childOf(context.cwd, "setup.cfg")).split(/^(?=\S)/m);
  const required = settings.filter((setting) => /^\w+_requires?\b/.test(setting));
  return [
    ...quoted,
    ...required.flatMap((setting) =>
      setting
        .slice(setting.indexOf("=") + 1)
        .split("\n")
        .map((line) => line.trim()),
    ),
  ];
}

function pythonSpecs(context: Context): string[] {
  const seen = new Set<string>();
  const pipfile = readToml(context, childOf(context.cwd, "Pipfile"));
  const lists = filesMatching(context, "*requirements*.txt *requirements*.in requirements/*.txt requirements/*.in");
  return [
    ...lists.flatMap((path) => requirementsIn(context, path, seen)),
    ...pyprojectSpecs(readToml(context, childOf(context.cwd, "pyproject.toml"))),
    ...keysAt(pipfile, "packages"),
    ...keysAt(pipfile, "dev-packages"),
    ...setupSpecs(context),
    ...condaSpecs(context),
  ];
}

function cargoSpecs(context: Context): string[] {
  const root = readToml(context, childOf(context.cwd, "Cargo.toml"));
  const members = stringsOf(fieldsAt(root, "workspace").members).flatMap((member) =>
    expandGlob(context, `${member}/Cargo.toml`),
  );
  return [root, ...members.map((path) => readToml(context, absolutePath(context, path)))].flatMap((manifest) => [
    ...stringsOf(fieldsAt(manifest, "package").name),
    ...[manifest, manifest.workspace, ...Object.values(fieldsAt(manifest, "target"))]
      .flatMap((table) => CARGO_SECTIONS.flatMap((section) => Object.entries(fieldsAt(table, section))))
      .map(([name, detail]) => stringsOf(fieldsAt(detail).package)[0] ?? name),
  ]);
}

const denoImports = matching("deno.json deno.jsonc", /"((?:npm:|jsr:|https:)[^"\n]+)"/g);
const toolVersions = matching(".tool-versions", /^([\w:/@.-]+)/gm);

const READERS: Readonly<Record<string, Reader>> = {
  npm: (context) => [...npmSpecs(packageIn(context, context.cwd)), ...denoImports(context)],
  pypi: pythonSpecs,
  conda: (context) => [
    ...pythonSpecs(context),
    ...keysAt(readToml(context, childOf(context.cwd, "pixi.toml")), "dependencies"),
  ],
  cargo: cargoSpecs,
  go: matching("go.mod", /^[ \t]*(?:(?:require|tool|module)[ \t]+)?([\w-]+\.[\w.~/-]+)/gm),
  gem: matching("Gemfile gems.rb *.gemspec", /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)/gm),
  composer(context) {
    const fields = readFields(context, childOf(context.cwd, "composer.json"));
    return [...keysAt(fields, "require"), ...keysAt(fields, "require-dev")];
  },
  nuget: (context) => [
    ...matching(
      "*.*proj */*.*proj src/*/*.*proj Directory.*.props",
      /<Package(?:Reference|Version)\s+Include="([^"]+)"/g,
    )(context),
    ...keysAt(readFields(context, childOf(context.cwd, ".config/dotnet-tools.json")), "tools"),
  ],
  pub: matching("pubspec.yaml", /^ {2}(\w+):/gm),
  brew: matching("Brewfile", /^[ \t]*(?:brew|cask|tap)[ (]+["']([^"'\n]+)/gm),
  apt: matching("Aptfile apt.txt", /^([\w.+-]+)/gm),
  vscode: matching(".vscode/extensions.json", /"([\w-]+\.[\w-]+)"/g),
  mise(context) {
    const configs = filesMatching(context, "mise*.toml .mise*.toml .config/mise.toml .mise/config.toml");
    const tools = [...toolVersions(context), ...configs.flatMap((path) => keysAt(readToml(context, path), "tools"))];
    return [...tools, ...tools.map((tool) => baseName(tool.replaceAll(":", "/")))];
  },
};

/** The packages that the manifests in the working folder name. */
export function namesDeclaredIn(context: Context, ecosystem: string): string[] {
  return (READERS[ecosystem]?.(context) ?? []).flatMap((spec) => packageName(ecosystem, spec) ?? []);
}

/** A test of whether the project names a package. Manifests are read on its first use. */
export function declaredIn(context: Context, ecosystem: string): (name: string) => boolean {
  let names: ReadonlySet<string> | undefined;
  const read = (): ReadonlySet<string> => {
    const specs = foldersAbove(context).flatMap((cwd) => READERS[ecosystem]?.(context.with({ cwd })) ?? []);
    const inMembers = ecosystem === "npm" ? workspacePackages(context).flatMap(npmSpecs) : [];
    return new Set([...specs, ...inMembers].map((spec) => comparable(ecosystem, packageName(ecosystem, spec) ?? "")));
  };
  return (name) => {
    const known = names ?? read();
    names = known;
    // A Go package belongs to the module whose path it starts with.
    const holders =
      ecosystem === "go" ? name.split("/", 16).map((_, index, parts) => parts.slice(0, index + 1).join("/")) : [name];
    return holders.some((holder) => known.has(comparable(ecosystem, holder)));
  };
}
