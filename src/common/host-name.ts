const LINUX_FILE = "/proc/sys/kernel/hostname";

let name: string | undefined;

/** This machine's name. Linux has it in a file, which is quicker to read than node:os is to load. */
export function hostName(): string {
  const fs = process.getBuiltinModule("node:fs");
  name ??= fs.existsSync(LINUX_FILE)
    ? fs.readFileSync(LINUX_FILE, "utf8").trim()
    : process.getBuiltinModule("node:os").hostname();
  return name;
}
