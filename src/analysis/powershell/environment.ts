import { LIMITS, LimitError } from "../../common/limits.ts";
import { childOf } from "../../common/paths.ts";
import type { Context } from "../context.ts";

/** What Windows sets for everyone. `~` is the home folder. */
const USUAL: Readonly<Record<string, string>> = {
  USERPROFILE: "~",
  HOMEDRIVE: "",
  HOMEPATH: "~",
  APPDATA: "~AppData/Roaming",
  LOCALAPPDATA: "~AppData/Local",
  SYSTEMDRIVE: "C:",
  SYSTEMROOT: "C:/Windows",
  WINDIR: "C:/Windows",
  COMSPEC: "C:/Windows/System32/cmd.exe",
  PROGRAMFILES: "C:/Program Files",
  PROGRAMW6432: "C:/Program Files",
  "PROGRAMFILES(X86)": "C:/Program Files (x86)",
  PROGRAMDATA: "C:/ProgramData",
  ALLUSERSPROFILE: "C:/ProgramData",
  PUBLIC: "C:/Users/Public",
};
const ALWAYS_SET = /^(?:USERNAME|COMPUTERNAME|USERDOMAIN|PATH|RANDOM|DATE|TIME|ERRORLEVEL)$/;

/** A Windows shell's working folder and environment variables, whose names ignore case. */
export class Environment {
  /** For effects, and for the programs that the shell starts. */
  context: Context;
  private readonly changed = new Map<string, string>();
  private readonly folders: string[] = [];
  private inherited: ReadonlyMap<string, string> | undefined;

  constructor(outer: Context) {
    this.context = outer.with({ env: (name) => this.changed.get(name.toUpperCase()) ?? outer.site.env?.(name) });
  }

  get(name: string): string {
    const { context } = this;
    const { workspace } = context;
    const key = name.toUpperCase();
    const set = context.site.env?.(name) ?? context.site.env?.(key);
    if (set !== undefined) return set;
    this.inherited ??= new Map(Object.keys(workspace.env).map((spelling) => [spelling.toUpperCase(), spelling]));
    const spelling = this.inherited.get(key);
    if (spelling !== undefined) return context.variable(spelling);
    if (key === "TEMP" || key === "TMP") {
      return workspace.platform === "win32" ? `${this.get("LOCALAPPDATA")}/Temp` : (workspace.tempFolders[0] ?? "/tmp");
    }
    if (ALWAYS_SET.test(key)) return context.placeholders.derived();
    const usual = USUAL[key];
    if (usual === "~") return workspace.home;
    return usual?.startsWith("~") ? childOf(workspace.home, usual.slice(1)) : (usual ?? context.variable(key));
  }

  set(name: string, value: string): void {
    this.changed.set(name.toUpperCase(), value);
  }

  enter(cwd: string): void {
    if (cwd.length > LIMITS.pathCharacters) throw new LimitError("limit", "its working folder's name is too long");
    this.context = this.context.with({ cwd });
  }

  pushFolder(): void {
    this.folders.push(this.context.cwd);
  }

  popFolder(): void {
    this.enter(this.folders.pop() ?? this.context.cwd);
  }
}
