import fs from "node:fs";
import path from "node:path";

function notice(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  const texts = fs
    .readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => fs.readFileSync(path.join(folder, file), "utf8").trim());
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The licence of every package that the bundles' input files come from. */
export function thirdPartyNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map(notice);
  return `${["agent-shield's bundles include the following packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
