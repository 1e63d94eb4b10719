import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { callFor } from "../../src/engine/check.ts";
import { combine } from "../../src/engine/combine.ts";
import { judge } from "../../src/engine/judge.ts";
import { defaultConfig } from "../../src/policy/layering.ts";
import { DAY_MS } from "../../src/storage/sweep.ts";
import { withUndo } from "../../src/undo/index.ts";
import { createWorkspace } from "../../src/workspace/index.ts";
import { bashEvent, executable } from "../support/sandbox.ts";
import { createRepository, treeOf } from "../support/undo.ts";

type Repository = ReturnType<typeof createRepository>;

const MB = 2 ** 20;
const noise = (bytes: number) => randomBytes(bytes / 2).toString("hex");

function startHook({ env, project, event }: Repository, command: string) {
  const child = spawn(process.execPath, [executable("agent-shield-bash-guard")], { cwd: project, env });
  child.stdin.end(event(bashEvent(command)));
  child.stdout.resume();
  return { child, closed: once(child, "close") };
}

describe("when a snapshot is taken", () => {
  it("is not for a call that destroys nothing, or is denied", () => {
    const { see, seeWrite, write, store } = createRepository();
    write({ "node_modules/a/index.js": "x", "draft.md": "untracked\n" });
    for (const command of [
      "rm -rf node_modules",
      "rm src/app.ts",
      "git reset --hard",
      "echo more >> draft.md",
      "mv draft.md final.md",
      "git stash -u && git clean -fd",
    ])
      expect(see(command), command).toEqual({ decision: "allow", reason: "" });
    expect([seeWrite("new.ts").decision, seeWrite("src/app.ts").decision]).toEqual(["allow", "allow"]);
    expect(see("rm draft.md; rm -rf .git").decision).toBe("deny");
    expect(fs.existsSync(store)).toBe(false);
  });

  it.each([
    ["a Write", "", undefined],
    ["a redirect", "", "echo new > src/app.ts"],
    ["an exception", '[[exceptions]]\nrule = "loss.delete"', "rm src/app.ts"],
    ["monitor mode", 'mode = "monitor"', "git reset --hard"],
  ])("is for a call let through by %s", (_, config, command) => {
    const { see, seeWrite, write, configure, undo, read } = createRepository();
    configure(config);
    write({ "src/app.ts": "edited\n" });
    expect((command ? see(command) : seeWrite("src/app.ts")).decision).toBe("allow");
    write({ "src/app.ts": "new\n" });
    undo("--yes");
    expect(read("src/app.ts")).toBe("edited\n");
  });

  it("is not for rewriting what the agent wrote", () => {
    const { project, env, write, at, snapshots } = createRepository();
    write({ "mine.md": "the user's\n", "its.md": "the agent's\n" });
    for (const name of ["mine.md", "its.md"]) {
      const workspace = createWorkspace({ cwd: project, env, deadlineMs: 60_000 });
      const call = callFor({ kind: "write", path: name, content: "new\n" }, project);
      const isAgentsOwn = (file: string) => file === at("its.md");
      withUndo(call, judge(call, { workspace }), { workspace, config: defaultConfig(), combine, isAgentsOwn });
    }
    expect(snapshots()).toMatchObject([{ before: "Write mine.md" }]);
  });

  it("can be switched off by the user, and not by a project", () => {
    const { write, see, configure } = createRepository();
    write({ "draft.md": "untracked\n", "agent-shield.toml": "[undo]\nenabled = false\nmax_total_mb = 1\n" });
    expect(see("rm draft.md").reason).toContain("Undo will be possible");
    configure("[undo]\nenabled = false\n");
    expect(see("rm draft.md").reason).not.toContain("Undo");
  });
});

describe("what the question says", () => {
  it.each([
    ["rm draft.md; git push --force", "only partly possible"],
    ['rm draft.md; rm -rf "$(some-tool)"', "only partly possible"],
    ["rm draft.md; ssh web1.example.com rm /srv/notes.txt", "only partly possible"],
    ["git push --force", "not be possible."],
    ["git reflog expire --expire=now --all", "not be possible."],
  ])("%s", (command, words) => {
    const { write, see } = createRepository();
    write({ "draft.md": "untracked\n" });
    expect(see(command).reason).toContain(words);
  });

  it("says what is too large, and keeps what fits", () => {
    const { write, see, at, seeAndRun, undo, read } = createRepository();
    write({ "data/a.db": "", "data/small.txt": "small\n" });
    fs.truncateSync(at("data/a.db"), 2 ** 33);
    expect(see("rm data/a.db").reason).toContain("Undo will not be possible: it is too large");
    expect(seeAndRun("rm", "-r", "data").reason).toMatch(/only partly possible.*too large/);
    expect(undo("--yes").stdout).toContain("lacks some of the work");
    expect(read("data/small.txt")).toBe("small\n");
  });

  it.runIf(process.platform === "linux")("owns up to a name that it cannot read", () => {
    const { write, see, at } = createRepository();
    write({ "notes/a.md": "text\n" });
    fs.writeFileSync(Buffer.concat([Buffer.from(at("notes/")), Buffer.from([0xe9])]), "latin-1 name\n");
    expect(see("rm -r notes").reason).toMatch(/only partly possible.*not UTF-8/);
  });

  it("asks about a call that only undo would have covered, when the snapshot fails", () => {
    const { write, see, seeWrite, configure, store } = createRepository();
    configure("");
    fs.writeFileSync(store, "not a folder");
    write({ "src/app.ts": "edited\n" });
    expect(seeWrite("src/app.ts")).toEqual({
      decision: "ask",
      reason: expect.stringMatching(/\[undo\.not-kept\].*src\/app\.ts\. Undo will not be possible/),
    });
    expect(see("git reset --hard")).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining("not be possible"),
    });
    expect(seeWrite("new.ts").decision).toBe("allow");
    for (const config of ['mode = "monitor"', '[[exceptions]]\nrule = "undo.not-kept"\npath = "src/**"']) {
      configure(config);
      expect(seeWrite("src/app.ts").decision).toBe("allow");
    }
  });
});

describe("the store", () => {
  it("is private, and keeps no secret in a snapshot's description", () => {
    const { write, see, store, undo } = createRepository();
    write({ "draft.md": "untracked\n" });
    see(`TOKEN=ghp_${"a1B2".repeat(9)} rm draft.md`);
    for (const name of ["", ...fs.readdirSync(store, { recursive: true, encoding: "utf8" })]) {
      const stats = fs.statSync(path.join(store, name));
      expect(stats.mode & 0o777, name).toBe(stats.isDirectory() ? 0o700 : 0o600);
    }
    expect(undo("--list").stdout).toContain("rm draft.md");
    expect(undo("--list").stdout).not.toContain("a1B2a1B2");
  });

  it("holds repeated content once", () => {
    const { write, see, snapshots, storedBytes } = createRepository();
    write({ "notes/large.txt": noise(3 * MB) });
    write(Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`notes/${at}.md`, noise(4_000)])));
    see("rm -r notes");
    const first = storedBytes();
    see("git clean -fd");
    expect(snapshots()).toHaveLength(1);
    write({ "notes/300.md": "changed\n" });
    see("rm -r notes");
    expect(snapshots()).toHaveLength(2);
    expect(storedBytes()).toBeLessThan(first * 1.3);
  });

  it("drops the oldest snapshots to stay within its size", () => {
    const { write, see, configure, snapshots, storedBytes, undo, exec, read } = createRepository();
    configure("[undo]\nmax_total_mb = 4\n");
    const texts = Array.from({ length: 7 }, () => noise(MB));
    for (const [at, text] of texts.entries()) {
      write({ [`${at}.txt`]: text });
      see(`rm ${at}.txt`);
      exec("rm", `${at}.txt`);
      expect(storedBytes()).toBeLessThan(4 * MB);
    }
    expect(snapshots()).toMatchObject([6, 5, 4].map((at) => ({ before: `rm ${at}.txt` })));
    for (const { id } of snapshots()) undo(id, "--yes");
    expect(["4.txt", "5.txt", "6.txt"].map(read).join() === texts.slice(4).join()).toBe(true);
  });

  it("forgets old snapshots on any later call, but not content that a newer one uses", () => {
    const { write, see, seeAndRun, snapshots, store, home, undo, read } = createRepository();
    const age = (days: number) => {
      for (const name of fs.readdirSync(path.join(home, ".agent-shield"), { recursive: true, encoding: "utf8" })) {
        const file = path.join(home, ".agent-shield", name);
        const then = new Date(fs.statSync(file).mtimeMs - days * DAY_MS);
        fs.utimesSync(file, then, then);
      }
    };
    const shared = noise(MB / 2);
    write({ "a.txt": shared, "b.txt": shared, "c.txt": "only in the old one\n" });
    see("rm a.txt c.txt");
    age(10);
    seeAndRun("rm", "b.txt");
    age(10);
    see("ls");
    expect(snapshots()).toMatchObject([{ before: "rm b.txt" }]);
    expect(fs.readdirSync(`${store}/objects`)).toHaveLength(1);
    undo("--yes");
    expect(read("b.txt") === shared).toBe(true);
  });

  it("takes snapshots from hooks that run at once", async () => {
    const repository = createRepository();
    const names = ["a", "b", "c", "d", "e", "f"];
    const shared = noise(MB);
    for (const name of names) repository.write({ [`${name}/shared.txt`]: shared, [`${name}/own.txt`]: name });
    const before = treeOf(repository.project);
    await Promise.all(names.map((name) => startHook(repository, `rm -r ${name}`).closed));
    repository.exec("rm", "-r", ...names);
    for (const { id } of repository.snapshots()) repository.undo(id, "--yes");
    expect(treeOf(repository.project)).toEqual(before);
  });

  it("is not damaged, nor is the project, by a hook that is killed in mid-snapshot", async () => {
    const repository = createRepository();
    const { write, see, seeAndRun, store, snapshots, undo, project, at } = repository;
    write({ "early.md": "early\n", "data/large.db": noise(48 * MB) });
    see("rm early.md");
    const [before, gitFolder, earlier] = [treeOf(project), treeOf(at(".git")), snapshots()];
    const objects = () => fs.readdirSync(`${store}/objects`).length;
    for (let round = 0; round < 3; round++) {
      const [begun, { child, closed }] = [objects(), startHook(repository, "rm -r data")];
      while (objects() < begun + 2 && child.exitCode === null) await new Promise(setImmediate);
      child.kill("SIGKILL");
      expect(await closed).toEqual([null, "SIGKILL"]);
    }
    expect(snapshots()).toEqual(earlier);
    expect(treeOf(at(".git"))).toEqual(gitFolder);
    seeAndRun("rm", "-r", "data");
    repository.exec("rm", "early.md");
    for (const { id } of snapshots()) expect(undo(id, "--yes").status).toBe(0);
    expect(JSON.stringify(treeOf(project)) === JSON.stringify(before)).toBe(true);
  });
});
