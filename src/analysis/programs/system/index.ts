import type { ProgramTable } from "../program.ts";

export const SYSTEM_PROGRAMS: readonly ProgramTable[] = [];
