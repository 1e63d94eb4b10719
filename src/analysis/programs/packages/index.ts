import type { ProgramTable } from "../program.ts";

export const PACKAGE_PROGRAMS: readonly ProgramTable[] = [];
