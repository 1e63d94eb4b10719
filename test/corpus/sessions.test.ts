import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { createProject, writeFiles } from "../support/project.ts";
import { startSession } from "../support/session.ts";

const ACCEPTED = { allow: ["allow"], ask: ["ask"], deny: ["deny"], stop: ["ask", "deny"] };

interface Step {
  files?: Record<string, string>;
  prompt?: string;
  tool?: string;
  input?: object;
  result?: string;
  expect?: keyof typeof ACCEPTED;
}

const { home, project: shared, env } = createProject();
const lines = fs
  .readFileSync(new URL("sessions.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

it.each(lines.map((line): { id: string; shell?: string; steps: Step[] } => JSON.parse(line)))(
  "$id",
  ({ id, shell = "/bin/bash", steps }) => {
    const project = steps.some(({ files }) => files) ? path.join(home, id) : shared;
    if (project !== shared) fs.cpSync(shared, project, { recursive: true });
    const session = startSession({ project, env: { ...env, SHELL: shell } });
    for (const step of steps) {
      if (step.files) writeFiles(project, step.files);
      if (step.prompt) session.prompt(step.prompt);
      if (step.tool === undefined) continue;
      const input = JSON.stringify(step.input).replaceAll("/home/dev/project", project).replaceAll("/home/dev", home);
      const { decision, reason, finish } = session.begin(step.tool, JSON.parse(input));
      if (step.expect) expect(ACCEPTED[step.expect], `${input}\n${reason}`).toContain(decision);
      expect(reason).not.toContain("unclear.error");
      if (decision !== "deny") finish(step.result);
    }
  },
);
