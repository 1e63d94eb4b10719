// An esbuild plugin that lets a hook index every program by name, yet load a table only when one of its programs runs.
// It applies to whatever the program index imports, so a new table needs no row here.
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./shared.mjs";

const INDEX = "src/analysis/programs/index.ts";

/** The exports of each module that the index imports, by path. */
async function evaluateTables() {
  const { metafile } = await build({ entryPoints: [INDEX], format: "esm", metafile: true, write: false });
  const files = Object.values(metafile.outputs)[0].imports.map((each) => path.resolve(INDEX, "..", each.path));
  const rows = files.map((file) => `${JSON.stringify(file)}: require(${JSON.stringify(file)})`);
  const stdin = { contents: `require("./src/analysis/index.ts"); module.exports = {${rows}};`, resolveDir: "." };
  const { outputFiles } = await build({ ...BUNDLE_OPTIONS, stdin, format: "cjs", logLevel: "error" });
  const module = {};
  new Function("require", "module", outputFiles[0].text)(createRequire(import.meta.url), module);
  return module.exports;
}

/** Code for a program, a table or a list of tables that defers to `real`. Undefined for any other value. */
function mirror(value, real) {
  if (typeof value === "function") return `(...args) => ${real}(...args)`;
  if (Array.isArray(value)) {
    const items = value.map((item, index) => mirror(item, `${real}[${index}]`));
    return items.includes(undefined) ? undefined : `[${items}]`;
  }
  const isTable = value?.constructor === Object && Object.values(value).every((each) => typeof each === "function");
  return isTable ? `mirrorTable(() => ${real}, ${JSON.stringify(Object.keys(value).join("\0"))})` : undefined;
}

function standIn(file, exported) {
  const lines = Object.entries(exported).map(([name, value]) => {
    const code = mirror(value, `load().${name}`);
    return code === undefined ? "" : `export const ${name} = /* @__PURE__ */ (() => ${code})();`;
  });
  return `import { mirrorTable } from "./scripts/build/mirror-table.mjs";
    let loaded;
    const load = () => (loaded ??= require(${JSON.stringify(file)}));
    ${lines.join("\n")}`;
}

export async function lazyPrograms() {
  const tables = await evaluateTables();
  return {
    name: "lazy-programs",
    setup(plugin) {
      plugin.onResolve({ filter: /^\./ }, ({ path: specifier, importer, resolveDir }) => {
        if (importer !== path.resolve(INDEX)) return;
        return { path: path.relative(".", path.resolve(resolveDir, specifier)), namespace: "programs" };
      });
      plugin.onLoad({ filter: /./, namespace: "programs" }, ({ path: file }) => ({
        contents: standIn(path.resolve(file), tables[path.resolve(file)]),
        resolveDir: process.cwd(),
      }));
    },
  };
}
