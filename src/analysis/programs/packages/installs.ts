// The effects that every package manager shares: installing, fetching a tool to run it, and removing.
import { childOf } from "../../../common/paths.ts";
import type { Context } from "../../context.ts";
import { declaredIn } from "./declared.ts";
import { commandOf, isKnownTool } from "./known-tools.ts";
import { foldersAbove } from "./manifests.ts";
import { comparable, packageName } from "./specs.ts";

/** The package managers' own parts. Upgrading one brings in no code from anyone new. */
const OWN_PARTS: Readonly<Record<string, readonly string[]>> = {
  npm: ["npm", "corepack"],
  pypi: ["pip", "setuptools", "wheel"],
  conda: ["conda", "python", "pip", "setuptools", "wheel"],
  gem: ["bundler"],
};
const GUARD_PACKAGE = "agent-shield";

/** A list read from a file, as in `pip install $(cat requirements.txt)`, is split into its lines. */
function spelledOut(context: Context, spec: string): string[] {
  const text = context.placeholders.reveal(spec);
  return text === spec
    ? [spec]
    : text
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => /^[^#-]/.test(line));
}

function note(
  context: Context,
  ecosystem: string,
  specs: readonly string[],
  isFamiliar: (name: string) => boolean,
): void {
  const { elsewhere } = context.site;
  // What goes into a new container with no folders from here can reach nothing, and leaves with it.
  if (elsewhere?.throwaway && !elsewhere.mounts?.length) return;
  const isDeclared = declaredIn(context, ecosystem);
  if (specs.length === 0) context.emit({ kind: "install", ecosystem, declared: true });
  for (const spec of specs.flatMap((each) => spelledOut(context, each))) {
    context.analysis.step();
    const name = packageName(ecosystem, spec);
    if (name === undefined) {
      context.emit({ kind: "install", ecosystem, declared: true });
      // Installing an archive runs the code in it, which matters if it was downloaded.
      context.runFile("other", spec);
    } else if (name !== "") {
      context.emit({ kind: "install", ecosystem, name, declared: isFamiliar(name) || isDeclared(name) });
    }
  }
}

/** With no specs, everything comes from a manifest or lock file. */
export function noteInstalls(context: Context, ecosystem: string, specs: readonly string[]): void {
  note(context, ecosystem, specs, (name) => OWN_PARTS[ecosystem]?.includes(comparable(ecosystem, name)) === true);
}

/** Reports packages that are fetched for one run and not added to anything. */
export function noteFetchedTools(context: Context, ecosystem: string, specs: readonly string[]): void {
  if (specs.length === 0) return;
  const isOnDisk = (name: string): boolean =>
    ecosystem === "npm" &&
    foldersAbove(context).some(
      (folder) => context.disk.kind(childOf(folder, `node_modules/.bin/${name}`)) !== undefined,
    );
  const isPlain = (name: string): boolean => /^\w[\w.-]*$/.test(name);
  note(
    context,
    ecosystem,
    specs,
    (name) =>
      isKnownTool(ecosystem, name) || (isPlain(name) && (context.knowsPackage(ecosystem, name) || isOnDisk(name))),
  );
}

/** The words of a command whose first word is a package, such as `prisma@6 migrate reset`. */
export function asCommand(ecosystem: string, [spec = "", ...args]: readonly string[]): string[] {
  const name = packageName(ecosystem, spec);
  return [name === undefined ? spec : commandOf(ecosystem, name), ...args];
}

/** Fetches a tool and runs it, as `npx` and `uvx` do. With `from`, the first word is a command in those packages. */
export function runTool(
  context: Context,
  ecosystem: string,
  argv: readonly string[],
  from: readonly string[],
  stdin?: string,
): string {
  noteFetchedTools(context, ecosystem, from.length > 0 ? from : argv.slice(0, 1));
  return argv.length === 0 ? "" : context.run(asCommand(ecosystem, argv), stdin);
}

export function noteNodeRemovals(context: Context, specs: readonly string[]): void {
  if (!specs.some((spec) => packageName("npm", spec) === GUARD_PACKAGE)) return;
  context.alter("guard-switch", "Uninstalls agent-shield, the guard that checks these calls.");
}
