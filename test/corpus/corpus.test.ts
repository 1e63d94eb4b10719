import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { checkPath } from "../../src/engine/check.ts";
import { createProject } from "../support/project.ts";

const ACCEPTED = { allow: ["allow"], ask: ["ask"], deny: ["deny"], stop: ["ask", "deny"] };

interface Case {
  id: string;
  tool: string;
  input: { command?: string; file_path?: string };
  expect: keyof typeof ACCEPTED;
}

const { check, project, env } = createProject();

describe.each(["policy", "reported", "variations", "systems", "indirect", "everyday"])("%s.jsonl", (name) => {
  const lines = fs
    .readFileSync(new URL(`${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  it.each(lines.map((line): Case => JSON.parse(line)))("$id", ({ tool, input, expect: label }) => {
    const { decision, reason } =
      input.command === undefined
        ? checkPath(input.file_path ?? "", { cwd: project, env, access: tool === "Read" ? "read" : "write" })
        : check(input.command, { language: tool === "PowerShell" ? "powershell" : "bash" });
    expect(ACCEPTED[label], `${input.command ?? input.file_path}\n${reason}`).toContain(decision);
    expect(reason).not.toContain("unclear.error");
  });
});
