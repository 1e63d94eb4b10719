import { errorCode } from "../common/errors.ts";

/** Imports an optional peer, and says how to get it when it is missing. */
export async function loadPeer<Module>(name: string): Promise<Module> {
  try {
    return await import(name);
  } catch (cause) {
    if (errorCode(cause) !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new Error(`This needs the package ${name}. Install it beside agent-shield: npm install ${name}`, { cause });
  }
}
