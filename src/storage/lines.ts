// The lines of an open file, in either direction, in bounded memory.
const fs = process.getBuiltinModule("node:fs");

const NEWLINE = 0x0a;
const FIRST_READ_BYTES = 4_096;
/** A longer line comes in pieces. */
const LONGEST_LINE_BYTES = 1_048_576;

export interface Line {
  /** Without the newline. */
  readonly bytes: Buffer;
  readonly offset: number;
  /** Whether a newline follows. */
  readonly ended: boolean;
}

function readAt(file: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafeSlow(length);
  return buffer.subarray(0, fs.readSync(file, buffer, 0, length, offset));
}

function* linesForwards(file: number): Generator<Line> {
  for (let offset = 0, length = FIRST_READ_BYTES; ;) {
    const chunk = readAt(file, offset, length);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield { bytes: chunk.subarray(start, end), offset: offset + start, ended: true };
      start = end + 1;
    }
    const isLast = chunk.length < length;
    if (start < chunk.length && (isLast || (start === 0 && length === LONGEST_LINE_BYTES))) {
      yield { bytes: chunk.subarray(start), offset: offset + start, ended: false };
      start = chunk.length;
    }
    if (isLast) return;
    offset += start;
    if (start === 0 || length < 65_536) length *= 2;
  }
}

export function* linesBackwards(file: number, size: number): Generator<Line> {
  for (let until = size, length = FIRST_READ_BYTES; until > 0;) {
    const offset = Math.max(0, until - length);
    const chunk = readAt(file, offset, until - offset);
    let rest = chunk.length;
    while (rest > 0) {
      const ended = chunk[rest - 1] === NEWLINE;
      const end = ended ? rest - 1 : rest;
      // Node would first have to compile Buffer's own search.
      const start = end === 0 ? 0 : Uint8Array.prototype.lastIndexOf.call(chunk, NEWLINE, end - 1) + 1;
      if (start === 0 && offset > 0 && rest < LONGEST_LINE_BYTES) break;
      yield { bytes: chunk.subarray(start, end), offset: offset + start, ended };
      rest = start;
    }
    if (rest === chunk.length || length < 65_536) length = Math.min(length * 2, LONGEST_LINE_BYTES);
    until = offset + rest;
  }
}

/** Opens a regular file for reading, for as long as its lines are being taken. */
export function* linesOfFile(path: string, direction: "forwards" | "backwards" = "forwards"): Generator<Line> {
  // Opening a named pipe would otherwise wait for a writer.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
    yield* direction === "forwards" ? linesForwards(file) : linesBackwards(file, stats.size);
  } finally {
    fs.closeSync(file);
  }
}
