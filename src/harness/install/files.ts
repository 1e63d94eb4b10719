// The files that an install writes: the hook's copy, and backups of the settings.
import fs from "node:fs";
import path from "node:path";

const BACKUPS_KEPT = 10;

/** Copies the file to `<name>.bak.<UTC time>`, and returns that path. */
export function backUp(file: string): string {
  const prefix = `${path.basename(file)}.bak.`;
  const stamp = new Date().toISOString().replace(/[-:]|\..*/g, "");
  const earlier = fs
    .readdirSync(path.dirname(file))
    .flatMap((name) =>
      name.startsWith(prefix) ? (name.slice(prefix.length).match(/^\d{8}T\d{6}(?:\.\d+)?$/) ?? []) : [],
    )
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  const sameSecond = earlier.find((suffix) => suffix.startsWith(stamp));
  const backup = `${file}.bak.${stamp}${sameSecond ? `.${Number(sameSecond.split(".")[1] ?? 0) + 1}` : ""}`;
  fs.copyFileSync(file, backup, fs.constants.COPYFILE_EXCL);
  for (const suffix of earlier.slice(BACKUPS_KEPT - 1)) fs.rmSync(`${file}.bak.${suffix}`);
  return backup;
}

/** The files of an installed hook, with their text, in the order to write them. */
export function hookFiles(dist: string, bundle: string, script: string, inProject: boolean): Map<string, string> {
  const executable = fs.readFileSync(path.join(dist, "hooks", `${bundle}.cjs`), "utf8");
  if (inProject) {
    const notices = "THIRD_PARTY_NOTICES.txt";
    return new Map([
      [path.join(path.dirname(script), notices), fs.readFileSync(path.join(dist, notices), "utf8")],
      [script, executable],
    ]);
  }
  // The launcher finds its program by the build's name, so an upgrade never pairs it with another build's.
  const cut = executable.lastIndexOf("\n//") + 1;
  const build = executable.slice(cut + 2, executable.indexOf(":", cut));
  return new Map([
    [`${script}.${build}`, executable.slice(cut)],
    [script, executable.slice(0, cut)],
  ]);
}

/** The programs that earlier builds left beside a launcher. */
export function programsBeside(script: string): string[] {
  const folder = path.dirname(script);
  const files = fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => path.join(folder, name)) : [];
  return files.filter((file) => file.startsWith(script) && /^\.[0-9a-f]{16}$/.test(file.slice(script.length)));
}
