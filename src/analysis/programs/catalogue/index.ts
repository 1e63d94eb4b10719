import type { ProgramTable } from "../program.ts";

export const CATALOGUE: readonly ProgramTable[] = [];
