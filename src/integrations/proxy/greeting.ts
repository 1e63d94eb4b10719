// The site that a tunnel's first bytes ask for. One address often serves many sites, and these bytes choose among them.

export interface Greeting {
  /** Empty for a protocol that names no site. */
  readonly names: readonly string[];
  readonly isTls?: boolean;
}

const TLS_HANDSHAKE = 0x16;
const SERVER_NAME = 0;

/** The first handshake message, which may be cut into several records (RFC 8446, section 5.1). */
function firstMessage(bytes: Buffer): Buffer | undefined {
  const pieces: Buffer[] = [];
  for (let at = 0; at + 5 <= bytes.length; at += 5 + bytes.readUInt16BE(at + 3))
    pieces.push(bytes.subarray(at + 5, at + 5 + bytes.readUInt16BE(at + 3)));
  const message = Buffer.concat(pieces);
  const end = message.length < 4 ? Infinity : 4 + message.readUIntBE(1, 3);
  return end <= message.length ? message.subarray(4, end) : undefined;
}

/** Throws for a ClientHello that is cut short. */
function serverNames(hello: Buffer): string[] {
  // Past the version and the random bytes come the session, the cipher suites and the compression methods.
  let at = 34;
  for (const width of [1, 2, 1]) at += width + hello.readUIntBE(at, width);
  const names: string[] = [];
  for (at += 2; at < hello.length; at += 4 + hello.readUInt16BE(at + 2)) {
    if (hello.readUInt16BE(at) === SERVER_NAME)
      names.push(hello.toString("latin1", at + 9, at + 9 + hello.readUInt16BE(at + 7)));
  }
  return names;
}

/** Undefined while more bytes are needed. */
export function greetingIn(bytes: Buffer): Greeting | undefined {
  if (bytes[0] === TLS_HANDSHAKE) {
    const hello = firstMessage(bytes);
    return hello && { names: serverNames(hello), isTls: true };
  }
  const text = bytes.toString("latin1").trimStart();
  if (/^(?:[A-Z]*|[A-Z]+ [^\n]*)$/.test(text)) return undefined;
  const target = /^[A-Z]+ (\S+) HTTP\/1\.\d\r?\n/.exec(text)?.[1];
  if (target === undefined) return { names: [] };
  const end = text.search(/\n\r?\n/);
  if (end < 0) return undefined;
  const hosts = [...text.slice(0, end).matchAll(/^host:(.*)/gim)].map(([, host = ""]) => host);
  return { names: /^https?:/i.test(target) ? [target, ...hosts] : hosts };
}
