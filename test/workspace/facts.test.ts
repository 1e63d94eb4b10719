import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { checkPath } from "../../src/engine/check.ts";
import { createProject, writeFiles } from "../support/project.ts";

describe("a repository's own config runs nothing during a check", () => {
  const { home, project, check } = createProject();
  const marker = path.join(home, "marker");
  const touch = `touch '${marker}'`;
  fs.appendFileSync(
    path.join(project, ".git/config"),
    `[core]\nfsmonitor = "${touch}; false"\n[filter "Ti'dy"]\nclean = "${touch}; cat"\nrequired = true\n[log]\nshowSignature = true\n`,
  );
  writeFiles(project, {
    ".gitattributes": "* filter=Ti'dy\n",
    "docs/guide.md": "# guide\n",
    "bin/git": `#!/bin/sh\n${touch}\n`,
  });
  fs.chmodSync(path.join(project, "bin/git"), 0o755);

  it.each([
    ["git reset --hard", "loss.uncommitted-edits"],
    ["git stash drop", "loss.stash"],
    ["rm -rf docs", null],
  ])("%s", (command, rule) => {
    expect(check(command, { env: { HOME: home, PATH: `${project}/bin:bin:/usr/bin:/bin` } }).rule).toBe(rule);
    expect(fs.existsSync(marker)).toBe(false);
  });
});

describe("a damaged repository is not taken to be clean", () => {
  const { project, expectVerdicts } = createProject();
  writeFiles(project, { ".git/index": "garbage" });
  expectVerdicts({ ask: ["git reset --hard", "git clean -fd", "rm -rf docs"], allow: ["rm -rf dist", "git status"] });
});

describe("a clean repository has nothing to lose but unpushed commits", () => {
  const { git, expectVerdicts } = createProject();
  git("add", ".");
  git("commit", "-m", "unpushed");
  expectVerdicts({
    allow: ["git reset --hard", "git checkout .", "rm -rf src notes", "git clean -fd", "git reset --soft HEAD~1"],
    ask: [
      "git reset --hard HEAD~1",
      "git reset --hard origin/main",
      "git checkout -B main origin/main",
      "git clean -fdx",
    ],
  });
});

describe("other repositories", () => {
  const { home, project, git, expectVerdicts } = createProject();
  for (const name of ["pushed", "edited", "ahead"]) git("clone", project, path.join(home, name));
  writeFiles(home, { "edited/README.md": "changed\n" });
  git("-C", path.join(home, "ahead"), "commit", "--allow-empty", "-m", "only here");
  git("worktree", "add", "../clean-tree");
  git("worktree", "add", ".claude/worktrees/busy");
  writeFiles(project, { ".claude/worktrees/busy/new.md": "work\n" });
  git("config", "alias.wipe", "reset --hard");
  expectVerdicts({
    allow: ["rm -rf ../pushed", "git worktree remove --force ../clean-tree", "git -C ../pushed reset --hard"],
    ask: [
      "rm -rf ../edited",
      "rm -rf ../ahead",
      "git -C ../edited restore .",
      "git worktree remove -f .claude/worktrees/busy",
      "rm -rf .claude/worktrees",
      "git wipe",
    ],
  });
});

describe("names decide what a build makes", () => {
  const { expectVerdicts } = createProject({
    committed: { "src/build/old.ts": "1", ".gitignore": "data/\n.env\n*.local.md\nserver\ngenerated/\n" },
    uncommitted: {
      "src/build/plan.ts": "new",
      "todo.local.md": "mine",
      server: "\x7fELF",
      "generated/api.ts": "1",
      "debug.log": "1",
      "empty.txt": "",
    },
  });
  expectVerdicts({
    allow: ["rm server debug.log empty.txt", "rm -rf generated dist"],
    ask: ["rm -rf src/build", "rm todo.local.md"],
  });
});

describe("links", () => {
  const { home, project, env, expectVerdicts } = createProject();
  writeFiles(home, {
    "dotfiles/claude.json": "{}",
    "dotfiles/.zshrc": "#",
    "dotfiles/.bashrc": "#",
    ".claude/plans/old.md": "plan",
  });
  fs.symlinkSync("../dotfiles/claude.json", path.join(home, ".claude/settings.json"));
  fs.symlinkSync("dotfiles/.zshrc", path.join(home, ".zshrc"));
  fs.symlinkSync(".env", path.join(project, "innocent.txt"));
  fs.symlinkSync(path.join(home, "Documents"), path.join(project, "papers"));
  fs.symlinkSync(".claude/settings.local.json", path.join(project, "dangling"));
  expectVerdicts({
    allow: ["rm -rf papers", "rm innocent.txt", "echo a >> ~/dotfiles/.bashrc", "echo new > ~/.claude/plans/old.md"],
    ask: ["rm -rf papers/", "cat innocent.txt", "echo a >> ~/dotfiles/.zshrc"],
    deny: [
      "echo {} > ~/dotfiles/claude.json",
      "echo {} > ~/.claude/settings.json",
      "echo {} > dangling",
      "rm -rf papers/..",
      "mv ~/.claude /tmp/away",
    ],
  });

  it("protects settings under CLAUDE_CONFIG_DIR", () => {
    const options = { cwd: project, env: { ...env, CLAUDE_CONFIG_DIR: path.join(home, "work-config") } };
    expect(checkPath("~/work-config/settings.json", options).decision).toBe("deny");
  });

  it("keeps letter case apart where the file system does", () => {
    const ignoresCase = fs.existsSync(path.join(project, "readme.MD"));
    expect(checkPath("docs/agents.md", { cwd: project, env }).decision).toBe(ignoresCase ? "ask" : "allow");
  });
});

describe("the environment cannot make scratch of real folders", () => {
  const { home, project, env, check } = createProject();
  it.each([home, project, "/"])("TMPDIR=%s", (TMPDIR) => {
    expect(check("rm -rf notes ~/Documents", { env: { ...env, TMPDIR } }).findings[0]?.paths).toHaveLength(2);
  });
});

describe("a large repository, where git is asked about one file", () => {
  const { project, env, check } = createProject();
  const names = Array.from({ length: 1_200 }, (_, at) => [`many/${"n".repeat(200)}${at}.txt`, "same"]);
  writeFiles(project, { ...Object.fromEntries(names), "out/report.txt": "made", "data/deep/notes.txt": "mine" });
  fs.appendFileSync(path.join(project, ".git/info/exclude"), "data/\n");
  execFileSync("git", ["add", "many"], { cwd: project, env });

  it.each([
    ["src/util.ts", "allow"],
    ["out/report.txt", "allow"],
    ["src/app.ts", "ask"],
    ["notes/draft.md", "ask"],
    [".env", "ask"],
    ["data/deep/notes.txt", "ask"],
    ["src/util.ts src/app.ts", "ask"],
  ])("gives the usual verdict on rm %s", (files, verdict) => {
    expect(fs.statSync(path.join(project, ".git/index")).size).toBeGreaterThan(2 ** 18);
    expect(check(`rm ${files}`).decision).toBe(verdict);
  });
});
