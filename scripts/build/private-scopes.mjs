// An esbuild plugin that puts a lazy module, and everything that only it uses, inside one function. esbuild would lift
// their declarations to the bundle's top level, where V8 pays for each at start-up even if it is never used.
import path from "node:path";
import { build } from "esbuild";

const isStandIn = (name) => /^(?:lazy|programs):/.test(name);
const IMPORT = /^import [^;]*?"[^"]+";\n/gm;
const EXPORTS = /^export \{([^}]*)\};\n$/m;

function reachable(inputs, starts, barrier) {
  const found = new Set(starts);
  for (const name of found) {
    for (const { path: next } of inputs[name]?.imports ?? []) if (next !== barrier) found.add(next);
  }
  return found;
}

async function scoped(entry, isPrivate) {
  const keepOutside = ({ path: specifier, resolveDir, kind }) => {
    if (kind === "entry-point") return;
    if (!specifier.startsWith(".")) return { external: true };
    const file = path.resolve(resolveDir, specifier);
    return isPrivate(file) ? undefined : { path: `./${path.relative(path.dirname(entry), file)}`, external: true };
  };
  const plugins = [{ name: "outside", setup: (plugin) => plugin.onResolve({ filter: /./ }, keepOutside) }];
  // With template literals lowered, no line of the output starts inside a string.
  const options = {
    bundle: true,
    format: "esm",
    supported: { "template-literal": false },
    write: false,
    logLevel: "error",
  };
  const { text } = (await build({ ...options, entryPoints: [entry], plugins })).outputFiles[0];
  const pairs = text
    .match(EXPORTS)[1]
    .split(",")
    .map((each) => each.trim().split(" as "));
  const body = text.replace(IMPORT, "").replace(EXPORTS, "");
  return `${(text.match(IMPORT) ?? []).join("")}export const { ${pairs.map((pair) => pair.at(-1))} } = (() => {
    ${body}
    return { ${pairs.map((pair) => `${pair.at(-1)}: ${pair[0]}`)} };
  })();`;
}

/** `metafile` is that of the same build without this plugin. */
export function privateScopes({ inputs, outputs }) {
  const roots = Object.values(outputs).map((output) => output.entryPoint);
  const importersOf = (name) =>
    Object.keys(inputs).filter((each) => inputs[each].imports.some((to) => to.path === name));
  const lazy = Object.keys(inputs)
    .filter(isStandIn)
    .map((name) => name.slice(name.indexOf(":") + 1));
  return {
    name: "private-scopes",
    setup(plugin) {
      plugin.onLoad({ filter: /\.ts$/, namespace: "file" }, async ({ path: entry }) => {
        const name = lazy.find((each) => path.resolve(each) === entry);
        if (name === undefined || !(name in inputs)) return;
        const otherLazy = lazy.filter((each) => each !== name && each in inputs);
        const shared = reachable(inputs, [...roots, ...otherLazy], name);
        // Its exports are no longer hoisted, which could matter to a module that imports it directly.
        if (importersOf(name).some((each) => shared.has(each) && !isStandIn(each))) return;
        const sharedFiles = new Set([...shared].map((each) => path.resolve(each)));
        return { contents: await scoped(entry, (file) => !sharedFiles.has(file)), loader: "js" };
      });
    },
  };
}
