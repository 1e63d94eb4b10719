// An esbuild plugin that keeps modules out of a hook's start-up until one of their exports is first used.
import path from "node:path";
import { build } from "esbuild";

/** Packages by name, and source files by path. Using an export at another module's top level defeats a row. */
const LAZY_MODULES = [
  "acorn",
  "brace-expansion",
  "picomatch",
  "shell-quote",
  "smol-toml",
  "tldts",
  "src/analysis/inline/index.ts",
  "src/analysis/powershell/index.ts",
  "src/analysis/programs/api-deletes.ts",
  "src/harness/claude-code-settings.ts",
  "src/engine/unasked.ts",
  "src/harness/guests.ts",
  "src/harness/hook/code-cache.ts",
  "src/policy/path-pattern.ts",
  "src/policy/read-config.ts",
  "src/analysis/tools/mcp.ts",
  "src/harness/claude-code-forks.ts",
  "src/sanitize/index.ts",
  "src/secrets/encodings.ts",
  "src/session/results.ts",
  "src/undo/cover.ts",
];

async function exportsOf(name) {
  if (!name.startsWith("src/")) {
    const module = await import(name);
    return { names: Object.keys({ ...module.default, ...module }), callable: typeof module.default === "function" };
  }
  const { metafile } = await build({ entryPoints: [name], format: "esm", metafile: true, write: false });
  return { names: Object.values(metafile.outputs)[0].exports, callable: false };
}

/** A CommonJS stand-in: esbuild reads its exports where they are used, and so runs the getters no sooner. */
async function standIn(name) {
  const { names, callable } = await exportsOf(name);
  const getters = names
    .filter((each) => /^\w+$/.test(each) && each !== "default")
    .map((each) => `get ${each}() { return load().${each}; }`);
  const exported = `{ ${getters.join(", ")} }`;
  return `let loaded;
    const load = () => (loaded ??= require(${JSON.stringify(name.startsWith("src/") ? `./${name}` : name)}));
    module.exports = ${callable ? `Object.defineProperties((...args) => load()(...args), Object.getOwnPropertyDescriptors(${exported}))` : exported};`;
}

export const lazyModules = {
  name: "lazy-modules",
  setup(plugin) {
    plugin.onResolve({ filter: /./ }, ({ path: specifier, kind, resolveDir }) => {
      if (kind !== "import-statement") return;
      const file = () => path.relative(".", path.resolve(resolveDir, specifier)).replaceAll("\\", "/");
      const name = specifier.startsWith(".") ? file() : specifier;
      return LAZY_MODULES.includes(name) ? { path: name, namespace: "lazy" } : undefined;
    });
    plugin.onLoad({ filter: /./, namespace: "lazy" }, async ({ path: name }) => ({
      contents: await standIn(name),
      resolveDir: process.cwd(),
    }));
  },
};
