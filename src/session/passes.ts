// Questions that a harness could not ask, and the one-time passes with which the user answers them.
import { unlessMissing, writeAtomically } from "../storage/files.ts";

const fs = process.getBuiltinModule("node:fs");

export const PASS_MINUTES = 10;
export const QUESTION_MINUTES = 60;
const CODE_LENGTH = 8;
const MINUTE_MS = 60_000;
const VERSION = 1;

/** Its texts are ready to show, and hold no secret. */
export interface Question {
  /** A keyed hash of the call and of the objections to it. The code is its start. */
  readonly digest: string;
  readonly harness: string;
  readonly sessionId?: string;
  readonly tool: string;
  readonly cwd: string;
  /** The call's arguments, line by line. */
  readonly lines: readonly string[];
  readonly reason: string;
  readonly rules: readonly string[];
}

export interface Pass extends Pick<Question, "digest" | "rules"> {
  readonly approver: string;
}

export const codeOf = ({ digest }: Pick<Question, "digest">): string => digest.slice(0, CODE_LENGTH);

export class PassStore {
  private readonly folder: string;

  constructor(stateFolder: string) {
    this.folder = `${stateFolder}/passes`;
  }

  ask(question: Question): void {
    this.write(`${codeOf(question)}.question`, question);
  }

  /** The newest last. */
  questions(): Question[] {
    return (unlessMissing(() => fs.readdirSync(this.folder)) ?? [])
      .filter((name) => name.endsWith(".question"))
      .flatMap((name) => this.read<Question>(name, QUESTION_MINUTES) ?? [])
      .sort((a, b) => a.time - b.time);
  }

  /** Takes the question as the user saw it, since its file may have been written again meanwhile. */
  grant({ digest, rules }: Question, approver: string): void {
    const code = codeOf({ digest });
    this.write(`${code}.pass`, { digest, rules, approver });
    fs.rmSync(`${this.folder}/${code}.question`, { force: true });
  }

  find(digest: string): Pass | undefined {
    const pass = this.read<Pass>(`${codeOf({ digest })}.pass`, PASS_MINUTES);
    return pass?.digest === digest ? pass : undefined;
  }

  /** True for only one of the processes that try at once, as a file can be unlinked only once. */
  spend(pass: Pass): boolean {
    return (
      unlessMissing(() => {
        fs.unlinkSync(`${this.folder}/${codeOf(pass)}.pass`);
        return true;
      }) ?? false
    );
  }

  private write(name: string, content: Question | Pass): void {
    const text = JSON.stringify({ version: VERSION, time: Date.now(), ...content });
    writeAtomically(`${this.folder}/${name}`, text, { durable: false });
  }

  /** What is missing, damaged or out of date counts for nothing. */
  private read<Content>(name: string, minutes: number): (Content & { time: number }) | undefined {
    try {
      const stored = JSON.parse(fs.readFileSync(`${this.folder}/${name}`, "utf8"));
      return stored.version === VERSION && Math.abs(Date.now() - stored.time) < minutes * MINUTE_MS
        ? stored
        : undefined;
    } catch {
      return undefined;
    }
  }
}
