// Each file in hooks/ becomes one executable: a small launcher, then the program as a comment on the last line.
// Node skips the comment, and the launcher compiles it with V8's code cache. See src/harness/hook/launcher.ts.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { lazyModules } from "./lazy-modules.mjs";
import { lazyPrograms } from "./lazy-programs.mjs";
import { privateScopes } from "./private-scopes.mjs";
import { BUNDLE_OPTIONS, SHEBANG } from "./shared.mjs";

const OPTIONS = { ...BUNDLE_OPTIONS, format: "cjs", outdir: "dist/hooks" };

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** One line of ASCII, which is the cheapest text for Node to read. esbuild leaves regular expressions unescaped. */
function asProgram(code) {
  const program = `(function(require,module){${code.trim()}})`.replace(/[\u0080-\uffff]/g, escaped);
  if (/[\r\n]/.test(program)) throw new Error("A hook's program must fit on one line.");
  return program;
}

async function buildPrograms() {
  const options = {
    ...OPTIONS,
    entryPoints: fs.readdirSync("hooks").map((name) => `hooks/${name}`),
    minify: true,
    // Template literals would keep their line breaks.
    supported: { "template-literal": false },
  };
  const plugins = [await lazyPrograms(), lazyModules];
  const { metafile } = await build({ ...options, plugins, logLevel: "error" });
  return build({ ...options, plugins: [...plugins, privateScopes(metafile)] });
}

export async function buildHooks() {
  const [launcher, programs] = await Promise.all([
    build({ ...OPTIONS, entryPoints: ["src/harness/hook/launcher.ts"] }),
    buildPrograms(),
  ]);
  const files = programs.outputFiles.map((output) => {
    const program = asProgram(output.text);
    const id = createHash("sha256").update(program).digest("hex").slice(0, 16);
    const head = launcher.outputFiles[0].text.replaceAll("BUILD_ID", `"${id}"`);
    return { path: `dist/hooks/${path.parse(output.path).name}.cjs`, text: `${SHEBANG}${head}//${id}:${program}\n` };
  });
  return { files, inputs: Object.keys(programs.metafile.inputs) };
}
