import { type Cli, defineClis } from "../catalogue/define.ts";
import type { ProgramTable } from "../program.ts";
import { DENO } from "./deno.ts";
import { ENVIRONMENTS } from "./environments.ts";
import { just } from "./just.ts";
import { LANGUAGE_MANAGERS } from "./languages.ts";
import { make } from "./make.ts";
import { NODE_MANAGERS } from "./node-managers.ts";
import { PUBLISHERS } from "./publishers.ts";
import { PYTHON_MANAGERS } from "./python.ts";
import { SCRIPT_TOOLS } from "./script-tools.ts";
import { SYSTEM_MANAGERS } from "./system-managers.ts";

export const PACKAGE_CLIS: readonly Cli[] = [
  ...NODE_MANAGERS,
  DENO,
  ...PYTHON_MANAGERS,
  ...LANGUAGE_MANAGERS,
  ...PUBLISHERS,
  ...SYSTEM_MANAGERS,
  ...ENVIRONMENTS,
];

export const PACKAGE_PROGRAMS: readonly ProgramTable[] = [
  defineClis(PACKAGE_CLIS),
  SCRIPT_TOOLS,
  { "make gmake": make, just },
];
