// Writes templates/agent-shield.schema.json. Run it after changing src/policy/schema.ts.
import fs from "node:fs";
import { policyJsonSchema } from "./build/json-schema.ts";

fs.writeFileSync("templates/agent-shield.schema.json", `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
