// Ed25519 keys and checkpoints. A new key is endorsed by the one it replaces, so a verifier's copy of an old public
// key stays good after any number of rotations, even when the rows from that time have been pruned.

import type { KeyObject } from "node:crypto";
import { errorMessage } from "../common/errors.ts";
import { makePrivateFolder, PRIVATE_FILE, writeAtomically } from "../storage/files.ts";
import { AuditError } from "./options.ts";
import type { AuditDetails, AuditRow, Receipt } from "./row.ts";

const fs = process.getBuiltinModule("node:fs");
const crypto = (): typeof import("node:crypto") => process.getBuiltinModule("node:crypto");

const KEY_BYTES = 32;
const ENDORSEMENTS_KEPT = 100;
/** PEM allows text before the key, so one atomic write replaces a key together with its history. */
const ENDORSEMENT_LINE = /^Endorsed-By: (\S+) (\S+)/gm;

/** An earlier key, and its signature on the key that followed it. */
type Endorsement = readonly [publicKey: string, signature: string];

interface SigningKey {
  readonly privateKey: KeyObject;
  readonly publicKey: string;
  /** Newest first. */
  readonly endorsements: readonly Endorsement[];
}

const checkpointMessage = (seq: number, hash: string): string => `agentshield-audit-v1:${seq}:${hash}`;
const endorsementMessage = (publicKey: string): string => `agentshield-audit-key-v1:${publicKey}`;
const sign = (message: string, key: KeyObject): string =>
  crypto().sign(null, Buffer.from(message), key).toString("base64");

/** The raw public key, in base64. */
function publicKeyText(key: KeyObject): string {
  if (key.asymmetricKeyType !== "ed25519") throw new Error("it is not an Ed25519 key");
  return Buffer.from(key.export({ format: "jwk" }).x ?? "", "base64url").toString("base64");
}

function isSignedBy(publicKey: unknown, message: string, signature: unknown): boolean {
  if (typeof publicKey !== "string" || typeof signature !== "string") return false;
  const raw = Buffer.from(publicKey, "base64");
  if (raw.length !== KEY_BYTES) return false;
  const key = crypto().createPublicKey({
    format: "jwk",
    key: { kty: "OKP", crv: "Ed25519", x: raw.toString("base64url") },
  });
  return crypto().verify(null, Buffer.from(message), key, Buffer.from(signature, "base64"));
}

function readKeyFile<T>(path: string, read: (text: string) => T): T {
  try {
    if (!fs.statSync(path).isFile()) throw new Error("it is not a regular file");
    return read(fs.readFileSync(path, "utf8").trim());
  } catch (error) {
    const cause = errorMessage(error).includes("DECODER")
      ? "it holds no key of the right kind in PEM form"
      : errorMessage(error);
    throw new AuditError(`Cannot use the key ${path}: ${cause}`, { cause: error });
  }
}

export function loadSigningKey(path: string): SigningKey {
  return readKeyFile(path, (text) => {
    const privateKey = crypto().createPrivateKey(text);
    const endorsements = [...text.matchAll(ENDORSEMENT_LINE)].map(
      ([, key = "", signature = ""]) => [key, signature] as const,
    );
    return { privateKey, publicKey: publicKeyText(privateKey), endorsements };
  });
}

/** `source` is the path of a PEM file, or the key as `keygen` prints it. */
export function loadPublicKey(source: string): string {
  if (/^[A-Za-z\d+/]{43}=$/.test(source)) return source;
  return readKeyFile(source, (text) => publicKeyText(crypto().createPublicKey(text)));
}

export interface KeyFiles {
  readonly path: string;
  readonly publicKeyPath: string;
  readonly publicKey: string;
}

function writeKey(path: string, predecessor?: SigningKey): KeyFiles {
  const pair = crypto().generateKeyPairSync("ed25519");
  const publicKey = publicKeyText(pair.publicKey);
  const pem = pair.privateKey.export({ type: "pkcs8", format: "pem" });
  if (predecessor) {
    const newest = [predecessor.publicKey, sign(endorsementMessage(publicKey), predecessor.privateKey)];
    const lines = [newest, ...predecessor.endorsements]
      .slice(0, ENDORSEMENTS_KEPT)
      .map((parts) => `Endorsed-By: ${parts.join(" ")}\n`);
    writeAtomically(path, lines.join("") + pem, { mode: PRIVATE_FILE });
  } else {
    fs.writeFileSync(path, pem, { flag: "wx", mode: PRIVATE_FILE, flush: true });
  }
  const publicKeyPath = `${path}.pub`;
  writeAtomically(publicKeyPath, pair.publicKey.export({ type: "spki", format: "pem" }), { mode: 0o644 });
  return { path, publicKeyPath, publicKey };
}

/** Writes a new private key at `path`, and its public key beside it. It never replaces a key. */
export function generateSigningKey(path: string): KeyFiles {
  if (fs.existsSync(path))
    throw new AuditError(`${path} already exists. To replace a key, run agent-shield maintain --rotate-key.`);
  makePrivateFolder(process.getBuiltinModule("node:path").dirname(path));
  return writeKey(path);
}

export function rotateSigningKey(path: string): KeyFiles {
  return writeKey(path, loadSigningKey(path));
}

/** The details of a checkpoint that vouches for `head`, and so for every row before it. */
export function signCheckpoint(keyPath: string, head: Receipt): AuditDetails {
  const { privateKey, publicKey, endorsements } = loadSigningKey(keyPath);
  return {
    public_key: publicKey,
    signature: sign(checkpointMessage(head.seq, head.entry_hash), privateKey),
    endorsements,
  };
}

export function hasValidSignature({ seq, prev_hash, details }: AuditRow): boolean {
  return isSignedBy(details.public_key, checkpointMessage(seq - 1, prev_hash), details.signature);
}

/** Whether a checkpoint's key is `trusted`, or follows from it through endorsements. */
export function descendsFrom({ details }: AuditRow, trusted: string): boolean {
  let key = String(details.public_key);
  for (const endorsement of Array.isArray(details.endorsements) ? details.endorsements : []) {
    if (key === trusted || !isSignedBy(endorsement?.[0], endorsementMessage(key), endorsement?.[1])) break;
    key = endorsement[0];
  }
  return key === trusted;
}
