// The manual's TypeScript, against the built package: all of it is type-checked, and what needs no service is run.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";
import { afterAll, expect, it } from "vitest";
import { writeFiles } from "../support/project.ts";
import { CHECKOUT, createSandbox } from "../support/sandbox.ts";
import { blocksIn } from "./pages.ts";

/** These need a model or a server. The programs in examples/ show the same calls, and have tests of their own. */
const NEEDS_MORE = /"agent-shield\/(?:langchain|langgraph|ai-sdk|claude-agent-sdk|jev|classifier|mcp|redis)"/;

const application = fs.readFileSync(path.join(import.meta.dirname, "application.ts"), "utf8");
const supplied = [...application.matchAll(/(?:const|\bas) (\w+)/g)].map(([, name]) => name).filter((n) => n !== "pass");

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-")));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));
const app = path.join(root, "app");
fs.mkdirSync(path.join(app, "node_modules"), { recursive: true });
fs.symlinkSync(path.join(CHECKOUT, "node_modules"), path.join(root, "node_modules"), "junction");
fs.symlinkSync(CHECKOUT, path.join(app, "node_modules/agent-shield"), "junction");
writeFiles(app, { "package.json": '{"type": "module"}', "application.ts": application });

const examples = blocksIn("ts", "js").map(({ place, code }) => {
  const free = supplied.filter((name) => !new RegExp(`const ${name}\\b`).test(code));
  const file = `${place.replace(/\W/g, "-")}.ts`;
  writeFiles(app, { [file]: `import { ${free} } from "./application.ts"; ${code}` });
  return { place, code, file };
});

it("type-checks", () => {
  const tsc = path.join(CHECKOUT, "node_modules/typescript/bin/tsc");
  const options = "--noEmit --strict --skipLibCheck --module nodenext --types node --allowImportingTsExtensions";
  const args = [tsc, ...options.split(" "), ...examples.map(({ file }) => file)];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: app, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

it.each(examples.filter(({ code }) => !NEEDS_MORE.test(code)))("$place runs", ({ file, code }) => {
  const { project, spawn } = createSandbox();
  writeFiles(project, { "policy.yaml": "rules: []", "some-skill/SKILL.md": "Say hello." });
  const outfile = path.join(app, file.replace(/ts$/, "js"));
  buildSync({ entryPoints: [path.join(app, file)], bundle: true, packages: "external", format: "esm", outfile });
  const { status, stdout, stderr } = spawn(process.execPath, [outfile]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  for (const [, promised] of code.matchAll(/console\.log\(.*\/\/ (.*)/g)) expect(stdout).toContain(promised);
});
