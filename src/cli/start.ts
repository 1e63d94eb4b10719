// What runs before the CLI is loaded. An old Node must be able to parse it, to be told that it is too old.
import fs from "node:fs";
import module from "node:module";
import { isSupportedNode, OLDEST_NODE } from "../common/node-version.ts";
import { cacheFolder } from "../common/state-folder.ts";
import { homeFolder } from "../harness/install/record.ts";

export async function start(args: readonly string[], verb?: string): Promise<void> {
  if (!isSupportedNode(process.version)) {
    console.error(`agent-shield needs Node ${OLDEST_NODE} or later, and this is ${process.version}.`);
    process.exitCode = 2;
    return;
  }
  // Not Node's default place, the shared temp folder, where others could plant code. Only a hook makes this one.
  const caches = cacheFolder(homeFolder(process.env));
  if (fs.existsSync(caches)) module.enableCompileCache(`${caches}/cli`);
  await (await import("./main.ts")).main(args, verb);
}
