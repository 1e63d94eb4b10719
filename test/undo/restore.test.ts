import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/project.ts";
import { createRepository, treeOf } from "../support/undo.ts";

type Repository = ReturnType<typeof createRepository>;

function withUnsavedWork() {
  const repository = createRepository({ "src/run.sh": "committed\n" });
  const { write, at } = repository;
  write({
    "src/app.ts": "\ufeffedited\r\n",
    "src/run.sh": "edited too\n",
    "notes/draft.md": "untracked\n",
    "notes/deep/empty.txt": "",
    "notes/odd\n\u001b[31m näme.txt": "odd\n",
    "notes/experiment.log": "a day's run\n",
    ".env": "TOKEN=made-up\n",
    "data/app.db": "rows\0",
  });
  fs.writeFileSync(at("data/large.db"), randomBytes(2 ** 21 + 5));
  fs.mkdirSync(at("notes/hollow"), { mode: 0o750 });
  fs.mkdirSync(at("bare/inner"), { recursive: true });
  fs.symlinkSync("draft.md", at("notes/link"));
  fs.symlinkSync("nowhere", at("notes/dangling"));
  fs.chmodSync(at("src/run.sh"), 0o755);
  fs.chmodSync(at(".env"), 0o600);
  fs.chmodSync(at("notes/deep"), 0o700);
  return repository;
}

function expectRestored({ undo }: Repository, ...args: string[]) {
  const { status, stdout, stderr } = undo(...args, "--yes");
  expect(status, stdout + stderr).toBe(0);
}

describe("after the command has really run", () => {
  it.each([
    ["git", "reset", "--hard"],
    ["git", "checkout", "--", "src"],
    ["git", "clean", "-fdx"],
    ["rm", "-rf", "notes", "data", ".env"],
    ["rm", "-r", "notes/draft.md", "notes/link", "notes/hollow", "notes/deep"],
    ["mv", "notes/draft.md", "src/app.ts"],
    ["cp", "src/run.sh", "notes/draft.md"],
    ["truncate", "-s", "0", "data/large.db"],
  ])("undo restores every unsaved byte: %s %s %s", (program, ...args) => {
    const repository = withUnsavedWork();
    const before = treeOf(repository.project);
    const { decision, reason } = repository.seeAndRun(program, ...args);
    expect(decision).toBe("ask");
    expect(reason).toContain(`Undo will be possible: agent-shield undo ${repository.snapshots()[0].id} restores`);
    expect(treeOf(repository.project)).not.toEqual(before);
    expectRestored(repository);
    expect(treeOf(repository.project)).toEqual(before);
  });

  it("restores empty folders and links that lay among tracked files", () => {
    const repository = withUnsavedWork();
    fs.mkdirSync(repository.at("src/to/do"), { recursive: true });
    fs.symlinkSync("app.ts", repository.at("src/alias.ts"));
    const before = treeOf(repository.project);
    repository.seeAndRun("rm", "-r", "src");
    expectRestored(repository);
    expect(treeOf(repository.project)).toEqual(before);
  });

  it("keeps no clean file or build output, and says how to get the clean files back", () => {
    const { write, seeAndRun, undo, spawn, read, at } = createRepository({ "src/clean.ts": "clean\n" });
    write({ "src/app.ts": "edited\n", "src/node_modules/a/index.js": "x", "dist/app.js": "built\n" });
    seeAndRun("rm", "-r", "src", "dist/app.js");
    expect(undo("--yes").stdout).toContain("git checkout-index -aq");
    expect([fs.readdirSync(at("src")), fs.readdirSync(at("dist"))]).toEqual([["app.ts"], []]);
    // It exits 1 because it leaves the files that exist alone.
    spawn("git", ["checkout-index", "-aq"]);
    expect(["src/app.ts", "src/clean.ts"].map(read)).toEqual(["edited\n", "clean\n"]);
  });

  it("restores content that was moved before it was deleted", () => {
    const repository = withUnsavedWork();
    const before = treeOf(repository.project);
    repository.see("mv notes old && rm -rf old");
    repository.exec("rm", "-r", "notes");
    expectRestored(repository);
    expect(treeOf(repository.project)).toEqual(before);
  });

  it("restores staged content beside the file, and leaves the index alone", () => {
    const repository = createRepository();
    const { write, git, read, at } = repository;
    write({ "src/app.ts": "staged\n", "added.txt": "only in the index\n", "plain.txt": "staged as it is\n" });
    git("add", ".");
    write({ "src/app.ts": "on disk\n" });
    fs.rmSync(at("added.txt"));
    repository.seeAndRun("git", "reset", "--hard");
    git("gc", "--prune=now");
    expectRestored(repository);
    expect(["src/app.ts", "src/app.ts.staged", "added.txt.staged", "plain.txt"].map(read)).toEqual([
      "on disk\n",
      "staged\n",
      "only in the index\n",
      "staged as it is\n",
    ]);
    expect(fs.existsSync(at("plain.txt.staged"))).toBe(false);
    expect(git("diff", "--cached")).toBe("");
  });

  it("restores a project's files and history from the folder that held it", () => {
    const { home, project, run, see, exec } = createRepository();
    const other = path.join(home, "other");
    fs.cpSync(project, other, { recursive: true });
    writeFiles(other, { "idea.md": "unsaved\n" });
    expect(see("rm -rf ~/other").reason).toContain("Undo will be possible");
    fs.rmSync(other, { recursive: true });
    const head = exec("git", "rev-parse", "HEAD");
    fs.rmSync(project, { recursive: true });
    expect(run("agent-shield", ["undo", "--yes"], { cwd: home }).status).toBe(0);
    expect(fs.readFileSync(path.join(other, "idea.md"), "utf8")).toBe("unsaved\n");
    fs.renameSync(other, project);
    expect(exec("git", "rev-parse", "HEAD")).toBe(head);
    exec("git", "fsck", "--full");
  });

  it("works when the project folder is gone", () => {
    const { project, home, see, run } = withUnsavedWork();
    const before = treeOf(path.join(project, "notes"));
    see("rm -rf notes");
    fs.rmSync(project, { recursive: true });
    expect(run("agent-shield", ["undo", "--yes"], { cwd: home }).status).toBe(0);
    expect(treeOf(path.join(project, "notes"))).toEqual(before);
  });
});

describe("stashes", () => {
  function withStashes() {
    const repository = createRepository();
    const { write, git, at } = repository;
    write({ "src/app.ts": "older\n" });
    git("stash", "-m", "older work");
    write({ "src/app.ts": "staged\n" });
    git("add", ".");
    write({ "src/app.ts": "newer\n" });
    fs.writeFileSync(at("picture.png"), randomBytes(50_000));
    const before = treeOf(repository.project);
    git("stash", "-u", "-m", "newer work");
    return { ...repository, before, list: () => git("stash", "list", "--format=%H %gs") };
  }

  it.each(["drop", "clear"])("come back after git stash %s and a pruning gc", (verb) => {
    const repository = withStashes();
    const { git, list, at } = repository;
    const [stashes, gitFolder] = [list(), treeOf(at(".git"))];
    expect(repository.see(`git stash ${verb}`).reason).toContain("Undo will be possible");
    expect(treeOf(at(".git"))).toEqual(gitFolder);
    git("stash", verb);
    git("gc", "--prune=now");
    expect(() => git("cat-file", "-e", stashes.slice(0, 40))).toThrow();
    expectRestored(repository);
    expectRestored(repository);
    expect(list()).toBe(stashes);
    git("stash", "pop", "--index");
    expect(treeOf(repository.project)).toEqual(repository.before);
    expect(git("show", ":src/app.ts")).toBe("staged\n");
  });

  it("are all kept when the command renumbers them", () => {
    const { see, snapshots } = withStashes();
    see("git stash list; git stash drop");
    see("git stash drop && git stash drop");
    expect(snapshots()).toMatchObject([{ stashes: 2 }, { stashes: 1 }]);
  });

  it("come back as a patch when the repository is gone", () => {
    const repository = withStashes();
    const { see, at, git, list } = repository;
    const patch = `stash-${list().slice(0, 8)}.patch`;
    see("git stash drop");
    fs.rmSync(at(".git"), { recursive: true });
    expectRestored(repository);
    git("apply", patch);
    fs.rmSync(at(patch));
    expect(treeOf(repository.project)).toEqual(repository.before);
  });
});

describe("restoring", () => {
  it("changes nothing without consent, and shows names as text", () => {
    const { seeAndRun, undo, at } = withUnsavedWork();
    seeAndRun("rm", "-rf", "notes");
    const { status, stdout } = undo();
    expect(status).toBe(1);
    expect(stdout).toMatch(/create +notes\/draft\.md\n/);
    expect(stdout).toContain("notes/odd \ufffd[31m näme.txt");
    expect(undo("--dry-run", "--yes").status).toBe(0);
    expect(JSON.parse(undo("--json").stdout)).toMatchObject({
      restored: false,
      changes: expect.arrayContaining([{ action: "create", kind: "link", path: at("notes/link") }]),
    });
    expect(fs.existsSync(at("notes"))).toBe(false);
  });

  it("snapshots newer work first", () => {
    const repository = withUnsavedWork();
    repository.seeAndRun("git", "reset", "--hard");
    repository.write({ "src/app.ts": "newer\n" });
    const { replaced } = JSON.parse(repository.undo("--yes", "--json").stdout);
    expect(repository.read("src/app.ts")).toBe("\ufeffedited\r\n");
    expectRestored(repository, replaced.slice(0, 6));
    expect(repository.read("src/app.ts")).toBe("newer\n");
  });

  it("restores nothing if newer work cannot be kept", () => {
    const { seeAndRun, write, undo, read, store } = withUnsavedWork();
    seeAndRun("git", "reset", "--hard");
    write({ "src/app.ts": "newer\n" });
    fs.rmSync(path.join(store, "lock"), { recursive: true });
    fs.writeFileSync(path.join(store, "lock"), "");
    expect(undo("--yes")).toMatchObject({ status: 2, stderr: expect.stringContaining("Nothing was restored") });
    expect(read("src/app.ts")).toBe("newer\n");
    expect(undo("--yes", "--to", "rescued").status).toBe(0);
    expect(read("rescued/src/app.ts")).toBe("\ufeffedited\r\n");
  });

  it("passes over a call that never ran, but not one that it has restored", () => {
    const repository = withUnsavedWork();
    repository.seeAndRun("rm", ".env");
    repository.seeAndRun("rm", "notes/draft.md");
    repository.see("rm -rf data");
    expectRestored(repository);
    expect(repository.read("notes/draft.md")).toBe("untracked\n");
    expect(repository.undo("--yes").stdout).toContain("already in place");
    expect(fs.existsSync(repository.at(".env"))).toBe(false);
  });

  it("never writes through a link that has since appeared", () => {
    const { seeAndRun, undo, at, home, read } = withUnsavedWork();
    seeAndRun("rm", "-rf", "notes", ".env");
    const elsewhere = path.join(home, "elsewhere");
    writeFiles(elsewhere, { "precious.txt": "mine\n" });
    const before = treeOf(elsewhere);
    fs.symlinkSync(elsewhere, at("notes"));
    fs.symlinkSync(path.join(elsewhere, "precious.txt"), at(".env"));
    expect(undo("--yes")).toMatchObject({ status: 1, stdout: expect.stringContaining("notes is now a link") });
    expect(treeOf(elsewhere)).toEqual(before);
    expect(read(".env")).toBe("TOKEN=made-up\n");
  });

  it("does not put damaged content in a file's place", () => {
    const { seeAndRun, undo, store, read } = withUnsavedWork();
    seeAndRun("git", "reset", "--hard");
    for (const name of fs.readdirSync(`${store}/objects`)) fs.appendFileSync(`${store}/objects/${name}`, "x");
    expect(undo("--yes")).toMatchObject({ status: 1, stdout: expect.stringContaining("missing or damaged") });
    expect(read("src/app.ts")).toBe("committed\n");
  });

  it("names an unknown id and a newer format", () => {
    const { see, undo, snapshots, store } = withUnsavedWork();
    expect(undo()).toMatchObject({ status: 2, stderr: expect.stringContaining("no snapshot") });
    see("rm .env");
    expect(undo("nonesuch").stderr).toContain("There is no snapshot nonesuch");
    const file = `${store}/${snapshots()[0].id}.jsonl`;
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace('"v":1', '"v":2'));
    expect(undo("--yes").stderr).toContain("newer agent-shield");
  });

  it("is no way for an agent to change the guard's settings", () => {
    const { write, see, seeAndRun, undo, at, read } = createRepository();
    write({ ".claude/settings.local.json": '{"disableAllHooks": true}', "draft.md": "untracked\n" });
    seeAndRun("git", "clean", "-fd");
    expect(see("agent-shield undo --yes").decision).toBe("deny");
    expect(see("agent-shield undo --list").decision).toBe("allow");
    expect(undo("--yes")).toMatchObject({ status: 1, stdout: expect.stringContaining("controls the guard") });
    expect(fs.existsSync(at(".claude/settings.local.json"))).toBe(false);
    expect(read("draft.md")).toBe("untracked\n");
  });
});
