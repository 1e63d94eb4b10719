// Sessions on disk, for hooks: each call is a process of its own, and several may run at once.
import { errorCode, errorMessage } from "../common/errors.ts";
import { childOf } from "../common/paths.ts";
import {
  makePrivateFolder,
  PRIVATE_FILE,
  randomName,
  removeUnlessInUse,
  unlessMissing,
  writeAtomically,
} from "../storage/files.ts";
import { withLock } from "../storage/lock.ts";
import { sha256 } from "../storage/sha256.ts";
import { NEW_SESSION, parseSession, type SessionState } from "./state.ts";
import type { SessionChange, SessionStore } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");

/** A session whose record is lost may have read anything. */
const AFTER_DAMAGE = { labels: ["untrusted", "confidential"], secrets: [], rumoured: "", keyMark: undefined } as const;
const KEY_BYTES = 32;
const KEY = /^[\da-f]{64}$/;

export class FileSessionStore implements SessionStore {
  /** Set once a session's record turned out to be unreadable, and was started again. */
  damage: string | undefined;
  private readonly stateFolder: string;

  constructor(stateFolder: string) {
    this.stateFolder = stateFolder;
  }

  /** Most calls change nothing, and those take no lock. */
  update<Result>(id: string, change: SessionChange<Result>): Result {
    const file = this.fileOf(id);
    const attempt = (text: string | undefined) => {
      const { state: before, isDamaged } = this.parse(text);
      const { state, result } = change(before);
      return { state, result, isChanged: state !== before || isDamaged };
    };
    const seen = this.read(file);
    const first = attempt(seen);
    if (!first.isChanged) return first.result;
    makePrivateFolder(this.folderOf(id));
    return withLock(childOf(this.folderOf(id), "lock"), () => {
      const now = this.read(file);
      const { state, result, isChanged } = now === seen ? first : attempt(now);
      if (isChanged) writeAtomically(file, JSON.stringify(this.marked(state)), { durable: false });
      return result;
    });
  }

  get(id: string): SessionState {
    return this.parse(this.read(this.fileOf(id))).state;
  }

  delete(id: string): void {
    // The record goes first, as a call that is under way may keep the folder.
    fs.rmSync(this.fileOf(id), { force: true });
    removeUnlessInUse(this.folderOf(id));
  }

  /** The key of every session's fingerprints. It is made once, by whichever process gets there first. */
  key(): string {
    const file = childOf(this.stateFolder, "keys/sessions.key");
    const existing = this.read(file);
    if (existing !== undefined && KEY.test(existing)) return existing;
    makePrivateFolder(childOf(this.stateFolder, "keys"));
    const draft = `${file}.${process.pid}-${randomName()}.tmp`;
    fs.writeFileSync(draft, process.getBuiltinModule("node:crypto").randomBytes(KEY_BYTES).toString("hex"), {
      mode: PRIVATE_FILE,
    });
    try {
      // A link, unlike a rename, fails when another process has already made the key.
      (existing === undefined ? fs.linkSync : fs.renameSync)(draft, file);
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    } finally {
      fs.rmSync(draft, { force: true });
    }
    return fs.readFileSync(file, "utf8");
  }

  private folderOf(id: string): string {
    return childOf(this.stateFolder, `sessions/${/^[a-z\d][a-z\d-]{0,63}$/.test(id) ? id : `_${sha256(id)}`}`);
  }

  private fileOf(id: string): string {
    return childOf(this.folderOf(id), "state.json");
  }

  private read(file: string): string | undefined {
    // Many sessions have no file, and an exception would cost a hook far more than looking does.
    // `statSync` would also call it missing when a file stands in its folder's place.
    return fs.lstatSync(file, { throwIfNoEntry: false }) && unlessMissing(() => fs.readFileSync(file, "utf8"));
  }

  /** Under another key nothing would match these fingerprints, and a seen secret would leave unnoticed. */
  private marked(state: SessionState): SessionState {
    const needsMark = state.keyMark === undefined && (state.secrets.length > 0 || state.rumoured !== "");
    return needsMark ? { ...state, keyMark: sha256(this.key()) } : state;
  }

  private parse(text: string | undefined): { readonly state: SessionState; readonly isDamaged: boolean } {
    let state = NEW_SESSION;
    try {
      if (text !== undefined) state = parseSession(text);
      if (state.keyMark !== undefined && state.keyMark !== sha256(this.key())) throw new Error("its key was lost");
      return { state, isDamaged: false };
    } catch (error) {
      this.damage = error instanceof SyntaxError ? "it is not valid" : errorMessage(error);
      return { state: { ...state, ...AFTER_DAMAGE }, isDamaged: true };
    }
  }
}
