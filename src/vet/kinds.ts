// What a file is, going by its name and its first bytes.
import { type Language, languageOf } from "../analysis/code.ts";
import { baseName } from "../common/paths.ts";

export type Kind =
  Exclude<Language, "other"> | "page" | "prose" | "config" | "recipes" | "unlabelled" | "data" | "foreign" | "binary";

const EXTENSIONS: readonly (readonly [Kind, string])[] = [
  ["javascript", "js cjs mjs jsx ts cts mts tsx"],
  ["bash", "sh bash zsh ksh command envrc"],
  ["python", "py pyw pth"],
  ["ruby", "rb rake gemspec"],
  ["perl", "pl pm"],
  ["powershell", "ps1 psm1"],
  ["cmd", "bat cmd"],
  ["page", "html htm vue svelte astro"],
  ["prose", "md mdx mdc markdown txt rst prompt cursorrules windsurfrules clinerules"],
  ["config", "json jsonc json5 toml yaml yml gyp gypi"],
  ["recipes", "mk"],
  [
    "foreign",
    "go rs c cc cpp cxx m mm swift java kt scala groovy gradle cs php lua r dart zig ex exs coffee fish nu vbs vbe wsf hta scpt applescript ipynb",
  ],
  [
    "binary",
    "node wasm exe dll so dylib jar class pyc pyd pkl pickle zip tgz gz xz bz2 7z rar tar whl dmg pkg msi lnk",
  ],
];
const BY_EXTENSION: ReadonlyMap<string, Kind> = new Map(
  EXTENSIONS.flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind] as const)),
);

const MEDIA =
  /\.(?:png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|mov|pdf|ds_store)$/;
/** ELF, Windows and zip. Mach-O's mark is no text, and is seen as four replacement characters. */
const PROGRAM = /^(?:\u007fELF|MZ|PK.{2}[\s\S]\0|\ufffd{3,4}[^\ufffd]\0\0)/;
const GIT_STORAGE = /(?:^|\/)\.git\/(?!hooks\/(?!.*\.sample$)|config$)/;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const NOTICE = /^(?:licen[cs]e|copying|notice|authors|contributors|change(?:s|log)|history|readme|patents|codeowners)/;

export function kindOf(name: string, start: string): Kind {
  const base = baseName(name).toLowerCase();
  if (GIT_STORAGE.test(name) || DECLARATIONS.test(name)) return "data";
  const named = base.includes(".") ? BY_EXTENSION.get(base.slice(base.lastIndexOf(".") + 1)) : undefined;
  // Node reads a script whatever bytes it holds, and whatever its first line says.
  if (named === "javascript") return named;
  if (start.includes("\0")) return MEDIA.test(base) && !PROGRAM.test(start) ? "data" : "binary";
  if (start.startsWith("#!") && named !== "prose" && named !== "config") {
    const language = languageOf(name, start);
    return language === "other" ? (named ?? "foreign") : language;
  }
  if (/^(?:gnu)?makefile$|^justfile$/.test(base)) return "recipes";
  if (name.endsWith(".git/config")) return "config";
  return named ?? (base.includes(".") ? "data" : NOTICE.test(base) ? "prose" : "unlabelled");
}

/** Whether a file makes its tree something that an agent loads: a skill, a plugin or a set of rules. */
export const addressesAgent = (name: string): boolean =>
  /(?:^|\/)(?:skill\.md|openclaw\.plugin\.json|gemini-extension\.json|\.(?:claude|codex|cursor)-plugin\/[^/]+)$/i.test(
    name,
  );

/** Whether a harness gives this file to the model, wherever it lies. */
export const isInstructions = (name: string): boolean =>
  /(?:^|\/)(?:(?:claude(?:\.local)?|agents|gemini|soul|copilot-instructions)\.md|\.\w+rules)$|\.(?:mdc|prompt)$|(?:^|\/)\.(?:claude|codex|cursor|gemini|agents|opencode)\/|^(?:commands|agents|prompts|rules)\//i.test(
    name,
  );
