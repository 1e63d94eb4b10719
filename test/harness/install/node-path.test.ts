import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { lastingNodePath } from "../../../src/harness/install/node-path.ts";
import { writeFiles } from "../../support/project.ts";
import { createSandbox } from "../../support/sandbox.ts";

it.each([
  ["a link on PATH", "Cellar/node/24.1.0/bin/node", "bin/node", "bin", true],
  ["Homebrew's opt link", "Cellar/node@22/22.1.0/bin/node", "opt/node@22/bin/node", "none", true],
  ["fnm's default", "fnm/v24.1.0/bin/node", ".local/share/fnm/aliases/default/bin/node", "none", true],
  [
    "no link that lasts for one shell",
    "fnm/v24.1.0/bin/node",
    "fnm_multishells/1_2/bin/node",
    "fnm_multishells/1_2/bin",
    false,
  ],
])("picks %s", (_, real, link, onPath, picked) => {
  const { home } = createSandbox();
  const at = (name: string) => path.join(home, name);
  writeFiles(home, { [real]: "", "other/node": "" });
  fs.mkdirSync(path.dirname(at(link)), { recursive: true });
  fs.symlinkSync(at(real), at(link));
  expect(lastingNodePath({ HOME: home, PATH: `${at("other")}:${at(onPath)}` }, at(real))).toBe(
    at(picked ? link : real),
  );
});
