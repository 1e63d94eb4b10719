import manifest from "../../package.json" with { type: "json" };

export const OLDEST_NODE: number = Number(manifest.engines.node.replace(">=", ""));

/** `version` is as `node --version` prints it. */
export function isSupportedNode(version: string): boolean {
  return Number.parseInt(version.slice("v".length), 10) >= OLDEST_NODE;
}
