import type { ProgramTable } from "../programs/program.ts";

export const WINDOWS_PROGRAMS: ProgramTable = {};
