// A quick test that spares most JavaScript from being parsed. Code acts only through a module or a global that it names,
// or through a name that it computes, so a file with none of these can do nothing by itself.
import { isSecretName } from "../../secrets/variables.ts";

const MODULES =
  "fs|fs-extra|graceful-fs|os|child_process|https?|net|tls|dns|vm|module|process|axios|got|ky|undici|node-fetch|request|needle|superagent|ws|execa|shelljs|zx|bun|rimraf|del|dotenv";

/** A name straight after a quote is inside a string or a comment. */
const IN_CODE = "\\b(?<![\"'`])";

const CAN_ACT = new RegExp(
  [
    `(?:\\(|from)\\s{0,40}["'\`](?:node:|npm:)?(?:${MODULES})(?:/|["'\`](?!, ?\\{))`,
    `(?:from|import\\(?|require\\()\\s{0,40}["'\`](?:https?|data):`,
    // Anything but a plain call for a plainly named module.
    `${IN_CODE}require\\s{0,40}(?:[;,)\\]\`]|/[*/]|\\?\\.|\\.(?:call|apply|bind)|\\((?!["'][\\w@./:-]{1,200}["']\\)))`,
    "(?:(?<![=!])=\\s{0,40}(?:Function|process|globalThis|global)|[=:]\\s{0,40}require)\\b(?![.(\\w])",
    `\\b(?:require|import)\\(["']\\.[\\w@./-]{0,200}\\.(?!(?:[cm]?js|json)["'])\\w{1,20}["']`,
    `${IN_CODE}import\\s{0,40}\\((?!\\)|["'][\\w@./:-]{1,200}["']\\))`,
    `(?:${IN_CODE}|\\[["'\`])(?:eval|fetch|XMLHttpRequest|WebSocket|sendBeacon|Bun|Deno)\\b(?! (?!as |satisfies )[a-z])`,
    `${IN_CODE}Function\\s{0,40}[(\`](?!["']return this;?["']\\))`,
    "\\b(?:globalThis|global|window|self|process|module)\\s{0,40}(?:\\?\\.)?\\[",
    "\\bprocess\\s{0,40}\\??\\.\\s{0,40}(?:env\\b(?!\\.\\w)|getBuiltinModule|mainModule)",
    `\\b(?:atob|Buffer\\.from)\\(["'][\\w+/]{16}`,
    `\\bconstructor(?:["']\\])?\\((?:["'\`]|atob|Buffer)|constructor\\.constructor`,
    `\\.d\\.[cm]?ts["']`,
    // A letter that is spelled as an escape.
    "\\\\u(?:00|\\{0{0,8})(?:[46][1-9a-fA-F]|[57][0-9aA])",
  ].join("|"),
);

const isTelling = (variable: string): boolean => /HOME|USERPROFILE|APPDATA/.test(variable) || isSecretName(variable);

export const canAct = (source: string): boolean =>
  CAN_ACT.test(source) || [...source.matchAll(/\.\s{0,40}env\.(\w+)/g)].some(([, name = ""]) => isTelling(name));

/** The names that a common obfuscator leaves. What such code does is hidden from any static reading. */
export const isObfuscated = (source: string): boolean => (source.match(/\b_0x[\da-f]{4,6}\b/g)?.length ?? 0) >= 10;

export const localImports = (source: string): string[] =>
  Array.from(source.matchAll(/(?:\(|from )["'](\.[\w@./-]{1,200})["']/g), (match) => match[1] ?? "");
