// Claude Code's transcripts, read leniently and in bounded memory, as the events that its hooks would have seen.

import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";
import { isObject } from "../common/objects.ts";
import { claudeCode } from "../harness/claude-code.ts";
import type { JsonObject } from "../harness/harness.ts";
import { textOrNothing } from "../harness/tools.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { linesOfFile } from "../storage/lines.ts";

export interface RecordedCall {
  readonly tool: unknown;
  readonly input: unknown;
  readonly cwd: string;
  readonly bySubagent?: boolean;
}

export type TranscriptEvent = { readonly time: string; readonly cwd?: string } & (
  | { readonly kind: "prompt"; readonly text: string }
  | ({ readonly kind: "call"; readonly id?: string; readonly file: string; readonly line: number } & Omit<
      RecordedCall,
      "cwd"
    >)
  | { readonly kind: "result"; readonly id: string; readonly result: unknown; readonly ran: boolean }
);

export interface Reading {
  bytes: number;
  damagedLines: number;
  firstDamage?: string;
  readonly unreadable: string[];
}

const SUBAGENT_FILE = /[\\/]subagents[\\/](?:.*[\\/])?agent-[^\\/]*\.jsonl$/;

/** The call as Claude Code's hook would decode it. */
export function hookCall({ tool, input, cwd, bySubagent }: RecordedCall): ToolCall {
  const event = { tool_name: tool, tool_input: input, agent_id: bySubagent ? "subagent" : undefined };
  const decoded = claudeCode.decode(event, { env: {}, cwd, script: "" });
  if (decoded.kind !== "call") throw new TypeError("An event with no name is a call.");
  return { ...decoded.call, context: { harness: claudeCode.name } };
}

function filesUnder(place: string, reading: Reading): string[] {
  try {
    return fs
      .readdirSync(place, { withFileTypes: true })
      .flatMap((entry) =>
        entry.isDirectory() || entry.name.endsWith(".jsonl") ? filesUnder(path.join(place, entry.name), reading) : [],
      );
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return [place];
    reading.unreadable.push(place);
    return [];
  }
}

/** The files of each session: its own, and those of its subagents. */
export function sessionsAt(places: readonly string[], reading: Reading): string[][] {
  const files = places.flatMap((place) => {
    const subagents = path.join(place.replace(/\.jsonl$/, ""), "subagents");
    return [place, ...(fs.existsSync(subagents) ? [subagents] : [])].flatMap((each) => filesUnder(each, reading));
  });
  const sessions = Map.groupBy([...new Set(files)].sort(), (file) => file.replace(SUBAGENT_FILE, ".jsonl"));
  return [...sessions.values()];
}

/** Undefined stands for a line that is too long to hold. */
function* wholeLines(file: string, reading: Reading): Generator<string | undefined> {
  let pieces: Buffer[] = [];
  let length = 0;
  const line = (): string | undefined =>
    length > LIMITS.stdinBytes ? undefined : String(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
  for (const { bytes, ended } of linesOfFile(file)) {
    reading.bytes += bytes.length + Number(ended);
    length += bytes.length;
    if (length <= LIMITS.stdinBytes) pieces.push(bytes);
    if (!ended) continue;
    yield line();
    [pieces, length] = [[], 0];
  }
  if (length > 0) yield line();
}

function rowIn(line = ""): JsonObject | undefined {
  try {
    const row: unknown = JSON.parse(line.trim());
    return isObject(row) ? row : undefined;
  } catch {
    return undefined;
  }
}

function eventsInRow(row: JsonObject, file: string, line: number, time: string): TranscriptEvent[] {
  const content = isObject(row.message) ? row.message.content : undefined;
  const blocks: JsonObject[] = Array.isArray(content) ? content.filter(isObject) : [{ type: "text", text: content }];
  const ofType = (type: string): JsonObject[] => blocks.filter((block) => block.type === type);
  const where = { time, cwd: textOrNothing(row.cwd) };
  const bySubagent = row.isSidechain === true || SUBAGENT_FILE.test(file);
  if (row.type === "assistant") {
    return ofType("tool_use").map(({ id, name: tool, input }) => ({
      ...where,
      kind: "call",
      id: textOrNothing(id),
      tool,
      input,
      bySubagent,
      file,
      line,
    }));
  }
  if (row.type !== "user") return [];
  const results = ofType("tool_result");
  if (results.length > 0) {
    const isRefused =
      row.toolDenialKind !== undefined ||
      (isObject(row.permissionDecision) && row.permissionDecision.decision === "reject");
    return results.map((block) => ({
      ...where,
      kind: "result",
      id: String(block.tool_use_id),
      result: (results.length === 1 ? row.toolUseResult : undefined) ?? block.content,
      ran: !isRefused,
    }));
  }
  // A subagent's task, a skill's text and a summary are all written as the user's, but not by them.
  if (bySubagent || row.isMeta || row.isCompactSummary) return [];
  return [
    {
      ...where,
      kind: "prompt",
      text: ofType("text")
        .flatMap(({ text }) => textOrNothing(text) ?? [])
        .join("\n"),
    },
  ];
}

function* eventsInFile(file: string, reading: Reading): Generator<TranscriptEvent> {
  let [number, time] = [0, ""];
  try {
    for (const line of wholeLines(file, reading)) {
      number++;
      const row = rowIn(line);
      time = textOrNothing(row?.timestamp) ?? time;
      if (row) yield* eventsInRow(row, file, number, time);
      else if (line?.trim() !== "") {
        reading.damagedLines++;
        reading.firstDamage ??= `${file}:${number}`;
      }
    }
  } catch {
    reading.unreadable.push(file);
  }
}

/** A session's events in the order of time, since its subagents share what it knows. */
export function* eventsOfSession(files: readonly string[], reading: Reading): Generator<TranscriptEvent> {
  const waiting: { readonly event: TranscriptEvent; readonly rest: Iterator<TranscriptEvent> }[] = [];
  const advance = (rest: Iterator<TranscriptEvent>): void => {
    const { done, value: event } = rest.next();
    // The earliest stands last.
    if (!done) waiting.splice(waiting.findLastIndex((each) => each.event.time >= event.time) + 1, 0, { event, rest });
  };
  for (const file of files.toReversed()) advance(eventsInFile(file, reading));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    yield next.event;
    advance(next.rest);
  }
}
