// From what a user types after `install` to the package that it names.

const LOCAL_PATH = /^(?:\.{1,2}(?:$|[\\/[])|[\\/~]|[A-Za-z]:[\\/]|(?:git\+)?file:|(?:link|portal|workspace|path):)/;
const ADDRESS = /^(?:[a-z][\w+.-]*:\/\/|git@|(?:github|gitlab|bitbucket|gist):)/i;
const ARCHIVE = /\.(?:tgz|tar|tar\.\w+|whl|zip|gem|nupkg|egg)(?:\[[\w,-]*\])?$/;

function npmName(spec: string): string | undefined {
  const bare = spec.replace(/^npm:/, "");
  const cut = bare.indexOf("@", 1);
  if (cut < 0) return bare;
  const source = bare.slice(cut + 1);
  if (LOCAL_PATH.test(source) && !/^~[\dv]/.test(source)) return;
  // An alias or an address decides what is installed, whatever name stands in front.
  if (source.startsWith("npm:")) return /^npm:(@?[^@]*)/.exec(source)?.[1];
  return source.includes("/") || ADDRESS.test(source) ? source : bare.slice(0, cut);
}

function pythonName(spec: string): string | undefined {
  const source = /^[\w.[\], -]+@\s*(\S+)/.exec(spec)?.[1] ?? "";
  if (LOCAL_PATH.test(source) && !/^~[\d=]/.test(source)) return;
  if (ADDRESS.test(source)) return source;
  const name = spec.split(/[\s[<>=!~;@(]/, 1)[0] ?? "";
  // No name on PyPI has a slash, so pip reads one as a folder.
  return /[\\/]/.test(name) ? undefined : name;
}

/** The name with no version, or the whole address. Undefined for something that is already on this disk. */
export function packageName(ecosystem: string, spec: string): string | undefined {
  if (LOCAL_PATH.test(spec)) return;
  if (ADDRESS.test(spec)) return spec;
  if (ARCHIVE.test(spec) && !spec.includes("://")) return;
  if (ecosystem === "npm") return npmName(spec);
  if (ecosystem === "pypi") return pythonName(spec);
  if (ecosystem === "conda") return pythonName(spec.replace(/^[\w/-]+::/, ""));
  if (ecosystem === "brew" || ecosystem === "nix") return spec;
  if (ecosystem === "mise") return spec.replace(/@[^@/]*$/, "");
  // A Go path whose first part has no dot is in the standard library or the module itself.
  if (ecosystem === "go" && !/^[^/]*[^\w/-]/.test(spec.split("@", 1)[0] ?? "")) return;
  return spec.split(/[@:=<>\s]/, 1)[0] || spec;
}

/** The form in which a registry compares names. */
export function comparable(ecosystem: string, name: string): string {
  const lower = name.toLowerCase();
  if (ecosystem === "cargo") return lower.replaceAll("_", "-");
  return ecosystem === "pypi" || ecosystem === "conda" ? lower.replace(/[-_.]+/g, "-") : lower;
}
