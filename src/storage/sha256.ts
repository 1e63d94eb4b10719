import { hash as portableSha256 } from "@stablelib/sha256";

/** Up to here, hashing in JavaScript is quicker than loading node:crypto. */
const PORTABLE_BYTES = 8_192;

let hashed = 0;

/** In lower-case hex. Text is hashed as UTF-8. */
export function sha256(data: string | Uint8Array): string {
  hashed += data.length;
  if (hashed > PORTABLE_BYTES) return process.getBuiltinModule("node:crypto").hash("sha256", data);
  const digest = portableSha256(typeof data === "string" ? Buffer.from(data) : data);
  // Node would first have to compile its own encoder.
  return digest.reduce((hex, byte) => hex + byte.toString(16).padStart(2, "0"), "");
}
