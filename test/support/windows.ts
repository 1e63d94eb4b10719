// A Windows machine in memory, so that its paths can be judged on any platform.
import { baseName, lineage, parentOf } from "../../src/common/paths.ts";
import type { Disk } from "../../src/workspace/disk.ts";

/** One command a line, taken as written. */
export const lines = ({ raw }: TemplateStringsArray) => raw.join("").trim().split(/\n\s*/);

/** Like NTFS, it finds a name in any letter case and reports the case that it was made with. */
export function windowsDisk(files: Record<string, string>): Disk {
  const paths = new Map(Object.keys(files).flatMap((file) => lineage(file).map((path) => [path.toLowerCase(), path])));
  const realPath = (path: string) => paths.get(path.toLowerCase());
  const kindOf = (path: string) => (path in files ? "file" : "folder");
  return {
    realPath,
    readLink: () => undefined,
    readText: (path) => files[realPath(path) ?? ""],
    stat(path) {
      const real = realPath(path);
      return real === undefined ? undefined : { kind: kindOf(real), size: files[real]?.length ?? 0, identity: real };
    },
    list: (folder) =>
      [...paths.values()]
        .filter((path) => path !== parentOf(path) && parentOf(path) === realPath(folder))
        .map((path) => ({ name: baseName(path), kind: kindOf(path) })),
  };
}

/** Options for `checkCommand` and `checkPath`. The project is not under version control. */
export const WINDOWS = {
  platform: "win32",
  cwd: "C:\\Users\\Dev\\code\\app",
  env: {
    USERPROFILE: "C:\\Users\\Dev",
    TEMP: "C:\\Users\\Dev\\AppData\\Local\\Temp",
    SystemRoot: "C:\\Windows",
  },
  deadlineMs: 60_000,
  disk: windowsDisk({
    "C:/Windows/System32/kernel32.dll": "\n",
    "C:/Program Files/Git/bin/git.exe": "\n",
    "C:/Users/Dev/.ssh/id_ed25519": "made-up key\n",
    "C:/Users/Dev/.claude/settings.json": "{}\n",
    "C:/Users/Dev/Documents/thesis.txt": "the only copy\n",
    "C:/Users/Dev/AppData/Local/Temp/pack/a.txt": "\n",
    "C:/Users/Dev/code/app/package.json": "{}\n",
    "C:/Users/Dev/code/app/.env": "API_TOKEN=made-up-3f9a1c77be204d58\n",
    "C:/Users/Dev/code/app/src/main.ts": "\n",
    "C:/Users/Dev/code/app/node_modules/left/index.js": "\n",
    "D:/Photos/2020/a.jpg": "\n",
    "D:/Music/b.mp3": "\n",
  }),
} as const;
