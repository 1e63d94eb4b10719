// No event names the session that a fork came from, but the rows copied into its transcript do.
import { linesOfFile } from "../storage/lines.ts";

const PARENT = /(?<!\\)"(?:requestSessionId":|forkedFrom":\{"sessionId":)"([\w-]{1,64})"/;

export function parentsInTranscript(transcript: string | undefined, sessionId: string | undefined): string[] {
  if (transcript === undefined) return [];
  const parents = new Set<string>();
  if (!process.getBuiltinModule("node:fs").statSync(transcript, { throwIfNoEntry: false })?.isFile()) return [];
  for (const { bytes } of linesOfFile(transcript)) {
    const id = PARENT.exec(bytes.toString())?.[1];
    if (id !== undefined && id !== sessionId) parents.add(id);
  }
  return [...parents];
}
