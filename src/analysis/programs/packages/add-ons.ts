// Tools that fetch plug-ins or packages for themselves, each from a source of its own.
import type { Call, Cli } from "../catalogue/define.ts";
import { noteInstalls } from "./installs.ts";
import { runsCommand } from "./rows.ts";

function installsOwn({ context, name, operands }: Call): void {
  noteInstalls(context, name, operands);
}

function addOns(names: string, command: string, stops: string, passes: string, options?: string): Cli {
  const commands = { [command]: installsOwn };
  return { names, subject: "publication", options, dryRun: "--dry-run", commands, stops: [stops], passes: [passes] };
}

/** R and Julia install from inside the language. */
const INSTALL_CALL =
  /\b(?:install\.packages|install_(?:github|gitlab|cran|version)|(?:BiocManager|renv)::install|pkg_install|Pkg\.add)\( ?(?:c\(|\[|\w+ ?= ?)?["']([^"']+)/g;

function installsFromCode({ context, name, options }: Call): void {
  const names = [...options.values("-e").join("\n").matchAll(INSTALL_CALL)].map(([, spec = ""]) => spec);
  noteInstalls(context, name === "julia" ? name : "cran", names);
}

export const ADD_ONS: readonly Cli[] = [
  addOns("helm", "plugin install|add", "helm plugin install https://example.com/a/b", "helm plugin list", "--version="),
  addOns("kubectl", "krew install", "kubectl krew install neat", "kubectl krew list"),
  addOns("asdf", "plugin add", "asdf plugin add tool https://example.com/a/b", "asdf plugin list"),
  addOns("heroku sf", "plugins:install", "heroku plugins:install some-plugin", "heroku plugins"),
  addOns("vagrant docker", "plugin install", "vagrant plugin install some-plugin", "vagrant plugin list"),
  addOns(
    "ansible-galaxy",
    "role|collection? install",
    "ansible-galaxy install someone.role",
    "ansible-galaxy install -r requirements.yml",
    "-r|--role-file|--requirements-file= -p|--roles-path|--collections-path=",
  ),
  addOns(
    "mix",
    "archive.install|escript.install|igniter.install hex|github|git?",
    "mix archive.install hex phx_new",
    "mix deps.get",
  ),
  addOns(
    "swift",
    "package add-dependency",
    "swift package add-dependency https://example.com/a/b",
    "swift package resolve",
    "--from= --exact= --branch=",
  ),
  addOns("zig", "fetch", "zig fetch --save https://example.com/a.tar.gz", "zig build"),
  addOns("gleam", "add", "gleam add wisp", "gleam deps download"),
  addOns("stack ghcup sdk mint", "install", "stack install pandoc", "stack install", "--resolver="),
  {
    names: "stack ghcup",
    subject: "publication",
    commands: { "exec|run": runsCommand() },
    stops: ["stack exec -- rm -rf notes"],
    passes: ["stack exec app"],
  },
  {
    names: "rscript julia",
    subject: "publication",
    options: "-e|--eval=",
    commands: { "": { when: "-e", run: installsFromCode } },
    stops: ["Rscript -e 'install.packages(\"dplyr\")'", "julia -e 'using Pkg; Pkg.add(\"Plots\")'"],
    passes: ["Rscript -e 'renv::restore()'", "julia -e 'using Pkg; Pkg.instantiate()'"],
  },
];
