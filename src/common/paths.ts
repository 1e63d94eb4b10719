// Paths as text. Every path in the engine has forward slashes, and a Windows one starts with "C:/" or "//server/".

const DRIVE = /^[A-Za-z]:(?:\/|$)/;

export function isDrivePath(path: string): boolean {
  return path[1] === ":" && DRIVE.test(path);
}

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || isDrivePath(path);
}

export function isRoot(path: string): boolean {
  return path === "/" || (path.length === 3 && DRIVE.test(path));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A root is its own parent. */
export function parentOf(path: string): string {
  const cut = path.lastIndexOf("/");
  if (cut < 0) return path;
  return path.slice(0, cut === 0 || (cut === 2 && DRIVE.test(path)) ? cut + 1 : cut);
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder.endsWith("/"))
  );
}

/** The part of `path` below `folder`, which must hold it. */
export function below(path: string, folder: string): string {
  return path.slice(folder.endsWith("/") ? folder.length : folder.length + 1);
}

/** The path itself, then each folder above it. */
export function lineage(path: string): string[] {
  const paths = [path];
  for (let parent = parentOf(path); parent !== paths.at(-1); parent = parentOf(parent)) paths.push(parent);
  return paths;
}

/** Removes `.`, `..` and spare slashes. `resolve` sees each folder that `..` is about to leave. */
export function tidy(path: string, resolve: (folder: string) => string = (folder) => folder): string {
  if (!path.includes("/.") && !path.includes("//") && !path.endsWith("/") && !isDrivePath(path)) return path;
  const [head = "", ...segments] = path.split("/");
  let result = head === "" ? "/" : DRIVE.test(head) ? `${head.toUpperCase()}/` : head;
  for (const segment of segments) {
    if (segment === "..") result = parentOf(resolve(result));
    else if (segment !== "" && segment !== ".") result = childOf(result, segment);
  }
  return result;
}

/** Reads a path as Windows does: either slash, device prefixes, this machine's own drive shares, NTFS streams, and no trailing dots or spaces. */
export function asWindowsReads(path: string): string {
  if (!/[\\:]|^\/\/|[. ](?:\/|$)/.test(path)) return path;
  return path
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/(?=[A-Za-z]:\/)/, "")
    .replace(/^\/\/[?.]\/UNC\//i, "//")
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?:\/|$)/i, "$1:/")
    .split("/")
    .map((segment, index) => (index === 0 && DRIVE.test(segment) ? segment : withoutWindowsSuffix(segment)))
    .join("/");
}

function withoutWindowsSuffix(segment: string): string {
  const stream = segment.indexOf(":", 2);
  let end = stream < 0 ? segment.length : stream;
  while (end > 0 && (segment[end - 1] === "." || segment[end - 1] === " ")) end--;
  return end === 0 ? segment : segment.slice(0, end);
}

/** Turns Git Bash's `/c/Users`, Cygwin's `/cygdrive/c/Users` and WSL's `/mnt/c/Users` into `C:/Users`. */
export function fromMountedDrive(path: string): string {
  return path.replace(/^(?:\/cygdrive|\/mnt)?\/([A-Za-z])(?:\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:/`);
}
