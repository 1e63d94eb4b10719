// A throw-away home folder with a git project in it. Commands are only ever judged here, never run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { type CommandOptions, checkCommand } from "../../src/engine/check.ts";
import type { Verdict } from "../../src/model/decision.ts";

const COMMITTED = {
  "README.md": "# project\n",
  "package.json": JSON.stringify({
    name: "project",
    scripts: { test: "vitest run", build: "tsc", clean: "rm -rf dist" },
    dependencies: { express: "^5.0.0" },
    devDependencies: { vitest: "^4.0.0", typescript: "^5.0.0" },
  }),
  ".gitignore": "node_modules/\ndist/\nbuild/\ncoverage/\n.env\ndata/\n",
  ".env.example": "API_TOKEN=\n",
  "docs/guide.md": "# guide\n",
  "src/util.ts": "export const one = 1;\n",
  "src/app.ts": "export const app = 1;\n",
};
const UNCOMMITTED = {
  "src/app.ts": "export const app = 2; // edited\n",
  "notes/draft.md": "untracked\n",
  "node_modules/express/index.js": "\n",
  "dist/app.js": "\n",
  "build/app.o": "\n",
  "coverage/lcov.info": "\n",
  ".env": "API_TOKEN=made-up-3f9a1c77be204d58\nAPI_KEY=made-up-80d2e6b1a4c95f37\nPORT=3000\n",
  "data/app.db": "SQLite format 3\0",
};
const IN_HOME = {
  ".ssh/id_ed25519": "made-up key\n",
  ".aws/credentials": "[default]\naws_secret_access_key = made-up-91c2e07d44ab\n",
  "Documents/thesis.txt": "the only copy\n",
  "other-project/main.py": "print(1)\n",
};

export function writeFiles(root: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
}

/** Call while tests are being collected. The project has edits, untracked and ignored files, a stash and a remote. */
export function createProject(
  extra: { committed?: Record<string, string>; uncommitted?: Record<string, string> } = {},
) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-")));
  afterAll(() => fs.rmSync(home, { recursive: true, force: true }));
  const project = path.join(home, "project");
  const env = { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: project,
      env,
      stdio: "pipe",
    });
  writeFiles(home, IN_HOME);
  writeFiles(project, { ...COMMITTED, ...extra.committed });
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "start");
  git("commit", "--allow-empty", "-m", "second");
  git("remote", "add", "origin", "https://git.example.com/dev/project.git");
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  writeFiles(project, { "src/util.ts": "export const one = 11;\n" });
  git("stash");
  writeFiles(project, { ...UNCOMMITTED, ...extra.uncommitted });

  // A generous deadline, so that a busy machine cannot change a verdict.
  const check = (command: string, options: CommandOptions = {}) =>
    checkCommand(command, { cwd: project, env, deadlineMs: 60_000, ...options });
  /** Declares one test for each command. */
  const expectVerdicts = (cases: Partial<Record<Verdict, readonly string[]>>, options: CommandOptions = {}) => {
    for (const [verdict, commands] of Object.entries(cases)) {
      for (const command of commands) {
        it(`${verdict}: ${JSON.stringify(command)}`, () => {
          const { decision, reason } = check(command, options);
          expect(decision, reason).toBe(verdict);
          expect(reason).not.toContain("unclear.error");
        });
      }
    }
  };
  return { home, project, env, git, check, expectVerdicts };
}
