import manifest from "../../package.json" with { type: "json" };
import { precomputed } from "./precomputed.ts";

export const VERSION: string = precomputed(() => manifest.version);
