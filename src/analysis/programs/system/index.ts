import { type Cli, defineClis } from "../catalogue/define.ts";
import type { ProgramTable } from "../program.ts";
import { DISKS } from "./disks.ts";
import { HARNESSES } from "./harnesses.ts";
import { PROCESSES } from "./processes.ts";
import { SERVICES } from "./services.ts";
import { SETTINGS } from "./settings.ts";

export const SYSTEM_CLIS: readonly Cli[] = [...DISKS, ...SERVICES, ...SETTINGS, ...HARNESSES];

/** These only look things up, and their operands are often the names of programs: `getent passwd`, `last reboot`. */
const LOOKUPS: ProgramTable = { "getent last journalctl ldd lsof dpkg-query apt-cache": () => undefined };

export const SYSTEM_PROGRAMS: readonly ProgramTable[] = [defineClis(SYSTEM_CLIS), PROCESSES, LOOKUPS];
