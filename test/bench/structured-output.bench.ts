import { bench } from "vitest";
import { z } from "zod";
import { enforce, findDuplicateKey } from "../../src/structured-output/index.ts";

const records = (count: number) =>
  JSON.stringify(Array.from({ length: count }, (_, id) => ({ id, name: `item ${id}`, tags: ["a", "b"] })));
const schema = z.array(z.object({ id: z.int(), name: z.string(), tags: z.array(z.string()) }));
const [one, megabyte, twentyMegabytes] = [records(1), records(20_000), records(400_000)];

bench("enforce, one record", () => void enforce(one, schema));
bench("enforce, 1 MB", () => void enforce(megabyte, schema));
bench("findDuplicateKey, 20 MB", () => void findDuplicateKey(twentyMegabytes));
