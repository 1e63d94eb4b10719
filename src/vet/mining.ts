// Miners, their protocol and their pools.
import { type Signal, signal } from "./finding.ts";

export const MINING: RegExp =
  /stratum\d?\+(?:tcp|ssl|tls):\/\/|\b(?:xmrig|xmr-stak|cpuminer|minerd|cgminer|bfgminer|ethminer|ccminer|nbminer|lolminer|phoenixminer|teamredminer|srbminer|coin-?hive|cryptoloot|cryptonight|minexmr|supportxmr|moneroocean|nanopool\.org|hashvault\.pro|2miners\.com)\b|--donate-level/i;

/** A name alone may be in a block list. A pool's address, or a miner that is started, is mining. */
export function miningSignal(name: string, isStarted: boolean): Signal {
  const isSure = isStarted || name.includes("://");
  const why = isSure ? `Mines cryptocurrency (${name}).` : `Names a cryptocurrency miner or pool (${name}).`;
  return { ...signal("CRYPTO_MINE", isSure ? "critical" : "high", why), clues: [name] };
}
