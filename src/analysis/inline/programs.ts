import type { ProgramTable } from "../programs/program.ts";

export const INTERPRETERS: ProgramTable = {};
