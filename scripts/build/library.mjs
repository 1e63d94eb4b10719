// The library and the CLI: ES modules that share chunks. Dependencies and peers stay outside; the rest is bundled.
import { build } from "esbuild";
import { BUNDLE_OPTIONS, SHEBANG } from "./shared.mjs";

// Bundled CommonJS packages require Node's built-ins.
export const REQUIRE = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

/** `agent-shield-plugin` is `agent-shield plugin`, and so on. */
function executable([name, path]) {
  const verb = name === "agent-shield" ? "" : `, "${name.slice("agent-shield-".length)}"`;
  return {
    path,
    text: `${SHEBANG}import { start } from "../cli/start.js";\n\nawait start(process.argv.slice(2)${verb});\n`,
  };
}

export async function buildLibrary(manifest) {
  const exported = Object.values(manifest.exports).flatMap((target) => target.default ?? []);
  const { outputFiles, metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: ["src/cli/start.ts", ...exported.map((file) => file.replace(/^\.\/dist\/(.*)\.js$/, "src/$1.ts"))],
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
    format: "esm",
    splitting: true,
    outbase: "src",
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    banner: { js: REQUIRE },
  });
  const isChunk = (file) => /[\\/]chunks[\\/][^\\/]+$/.test(file.path);
  const executables = Object.entries(manifest.bin).filter(([, path]) => path.startsWith("dist/bin/"));
  return {
    // Chunks are written before the entries that import them.
    files: [...outputFiles.toSorted((a, b) => isChunk(b) - isChunk(a)), ...executables.map(executable)],
    inputs: Object.keys(metafile.inputs),
  };
}
