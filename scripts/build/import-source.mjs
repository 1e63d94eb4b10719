import path from "node:path";
import { build } from "esbuild";

/** The exports of TypeScript files, named from the checkout's root, for a script that needs more than dist/ exports. */
export async function importSource(...files) {
  const { outputFiles } = await build({
    stdin: {
      contents: files.map((file) => `export * from "./${file}";`).join("\n"),
      resolveDir: path.join(import.meta.dirname, "../.."),
    },
    bundle: true,
    format: "esm",
    platform: "node",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
