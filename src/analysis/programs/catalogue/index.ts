import type { ProgramTable } from "../program.ts";
import { CLOUDS } from "./clouds.ts";
import { CONTAINER_TOOLS } from "./containers.ts";
import { CREDENTIAL_STORES } from "./credentials.ts";
import { type Cli, defineClis } from "./define.ts";
import { DEVICES } from "./devices.ts";
import { FORGES } from "./forges.ts";
import { FRAMEWORKS } from "./frameworks.ts";
import { HOSTING } from "./hosting.ts";
import { KUBERNETES } from "./kubernetes.ts";
import { MACHINE_TOOLS } from "./machines.ts";
import { MIGRATIONS } from "./migrations.ts";
import { NOSQL } from "./nosql.ts";
import { PROVISIONING } from "./provisioning.ts";
import { QUEUES } from "./queues.ts";
import { SQL_ADMINISTRATION } from "./sql/administration.ts";
import { SQL_CLIENTS } from "./sql/clients.ts";
import { STORAGE_TOOLS } from "./storage.ts";

export const CATALOGUE_ENTRIES: readonly Cli[] = [
  SQL_CLIENTS,
  SQL_ADMINISTRATION,
  NOSQL,
  MIGRATIONS,
  FRAMEWORKS,
  CONTAINER_TOOLS,
  MACHINE_TOOLS,
  KUBERNETES,
  PROVISIONING,
  CLOUDS,
  HOSTING,
  FORGES,
  STORAGE_TOOLS,
  QUEUES,
  DEVICES,
  CREDENTIAL_STORES,
].flat();

export const CATALOGUE: readonly ProgramTable[] = [defineClis(CATALOGUE_ENTRIES)];
