// The OpenClaw plugin's folder needs nothing outside itself, so that it can be linked or copied.
import { build } from "esbuild";
import { REQUIRE } from "./library.mjs";
import { BUNDLE_OPTIONS } from "./shared.mjs";

export async function buildOpenClawPlugin() {
  const { outputFiles, metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: ["src/harness/openclaw-plugin.ts"],
    format: "esm",
    minify: true,
    outfile: "plugins/openclaw/dist/index.js",
    banner: { js: REQUIRE },
  });
  return { files: outputFiles, inputs: Object.keys(metafile.inputs) };
}
