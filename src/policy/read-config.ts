// The entry to everything that reads a config file. A hook loads this module only when there is a file to read.
import { type CheckedFile, checkFile } from "./check-file.ts";
import { parseToml } from "./toml.ts";

export function readConfigText(path: string, text: string): CheckedFile {
  const isOtherFormat = /\.(?:ya?ml|json)$/i.test(path);
  const error = "Hooks read TOML only. Write these keys as TOML, or give this file to Shield.fromPolicy or --policy.";
  return checkFile(path, isOtherFormat ? { error } : parseToml(text));
}
