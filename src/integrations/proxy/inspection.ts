// Credentials in traffic that the proxy can read. Allowing a host does not allow them to go there.
import { Transform } from "node:stream";
import { isInDomain, isLoopback } from "../../common/hosts.ts";
import type { Finding } from "../../model/decision.ts";
import type { Config } from "../../policy/config.ts";
import { objection } from "../../policy/finding.ts";
import { findSecrets } from "../../secrets/values.ts";
import { looksReal } from "../../session/seen-secrets.ts";

/** Enough of one chunk to recognise a secret that the next completes. */
const OVERLAP = 512;

/** Only a private key or a known issuer's token counts: any other credential may be the host's own. */
export function secretFindings(text: string, host: string, { secrets }: Config): Finding[] {
  const isIn = (domains: readonly string[]): boolean => domains.some((domain) => isInDomain(host, domain));
  if (isLoopback(host) || isIn(secrets.trustedHosts)) return [];
  const secret = findSecrets(text).find(
    (each) => (each.issuer ? !isIn(each.issuer.domains) : each.value.startsWith("-----BEGIN")) && looksReal(each),
  );
  if (secret === undefined) return [];
  const instead = "Leave it out. The user can list a host that may have it in secrets.trusted_hosts.";
  return [objection("exfiltration.secret", "deny", `Sends ${secret.label} to ${host}.`, { instead, risk: "critical" })];
}

/** Shows `inspect` each chunk, with the end of those before it. */
export function searching(inspect: (text: string) => void): (chunk: Buffer) => Buffer {
  let before = "";
  return (chunk) => {
    const text = before + chunk.toString("latin1");
    before = text.slice(-OVERLAP);
    inspect(text);
    return chunk;
  };
}

/** A stream of what `pass` gives for each chunk. It fails when `pass` throws. */
export function filtering(pass: (chunk: Buffer) => Buffer | undefined): Transform {
  return new Transform({
    transform(chunk: Buffer, _, done) {
      let passed: Buffer | undefined;
      try {
        passed = pass(chunk);
      } catch (error) {
        return done(error as Error);
      }
      done(null, passed);
    },
  });
}
