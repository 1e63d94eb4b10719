import { z } from "zod";
import { enforce, findDuplicateKey } from "../../src/structured-output/index.ts";
import { rounded, typicalTime } from "./support.mjs";

const records = (count) =>
  JSON.stringify(Array.from({ length: count }, (_, id) => ({ id, name: `item ${id}`, tags: ["a", "b"] })));
const schema = z.array(z.object({ id: z.int(), name: z.string(), tags: z.array(z.string()) }));
const [one, megabyte, twentyMegabytes] = [records(1), records(20_000), records(400_000)];

const show = (name, work, runs) => console.log(`${name}: ${rounded(typicalTime(work, runs), 4)} ms`);
show("enforce, one record", () => enforce(one, schema), 50_001);
show("enforce, 1 MB", () => enforce(megabyte, schema), 21);
show("findDuplicateKey, 20 MB", () => findDuplicateKey(twentyMegabytes), 9);
