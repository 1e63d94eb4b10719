// Writes templates/agent-shield.schema.json. Run it after changing src/policy/schema.ts.
import fs from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["scripts/build/json-schema.ts"],
  bundle: true,
  format: "esm",
  platform: "node",
  write: false,
});
const { policyJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
fs.writeFileSync("templates/agent-shield.schema.json", `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
