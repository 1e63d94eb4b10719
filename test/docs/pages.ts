// The manual's pages, taken apart.
import fs from "node:fs";
import path from "node:path";
import { CHECKOUT } from "../support/sandbox.ts";

const FENCE = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;

const markdownIn = (folder: string) =>
  fs
    .readdirSync(path.join(CHECKOUT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.posix.join(folder, name));

export function readPage(name: string) {
  const text = fs.readFileSync(path.resolve(CHECKOUT, name), "utf8");
  const prose = text.replace(FENCE, "");
  const blocks = [...text.matchAll(FENCE)].map(({ 1: language, 2: code, index }) => ({
    place: `${name}:${text.slice(0, index).split("\n").length}`,
    language,
    code,
  }));
  const spans = [...prose.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replaceAll("\n", " "));
  const links = [...prose.replace(/`[^`]+`/g, "").matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
  const anchors = [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
  /** The first word of each piece of code in the first column, in tables where that column has this title. */
  const namesUnder = (title: string) =>
    [...prose.matchAll(new RegExp(`^\\| ${title} +\\|.*\\n(?:\\|.*\\n)+`, "gm"))]
      .flatMap(([table]) => table.split("\n"))
      .flatMap((row) => [...(row.split("|")[1] ?? "").matchAll(/`([\w.*-]+)[^`]*`/g)].map(([, word]) => word));
  return { name, blocks, spans, links, anchors, namesUnder };
}

export const PAGES = [...markdownIn("."), ...markdownIn("docs")].map(readPage);

export const blocksIn = (...languages: string[]) =>
  PAGES.flatMap(({ blocks }) => blocks).filter(({ language }) => languages.includes(language));
