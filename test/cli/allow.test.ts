import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SPEAKERS, speakAs, type Use } from "../support/harnesses.ts";
import { allowInTerminal, auditRows, codeIn } from "../support/passes.ts";
import { writeFiles } from "../support/project.ts";
import { createSandbox } from "../support/sandbox.ts";

const { shell } = SPEAKERS.opencode.tools;
const ASKED = shell("rm -r notes");
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

function withWork() {
  const sandbox = createSandbox();
  writeFiles(sandbox.project, { "notes/draft.md": "the only copy\n", "other/draft.md": "another\n" });
  sandbox.spawn("git", ["init", "-q"]);
  const session = speakAs(SPEAKERS.opencode, sandbox);
  const approve = (use: Use, answer?: string) => allowInTerminal(sandbox, codeIn(session.use(use).reason), answer);
  return { ...sandbox, ...session, approve, another: () => speakAs(SPEAKERS.opencode, sandbox) };
}

it("grants nothing without a terminal, and lists what is waiting", () => {
  const { use, run } = withWork();
  const code = codeIn(use(ASKED).reason);
  expect(run("agent-shield", ["allow", code], { input: "y\n" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("your own terminal"),
  });
  expect(JSON.parse(run("agent-shield", ["allow", "--json"]).stdout)).toMatchObject([
    { code, harness: "opencode", lines: ["command: rm -r notes"] },
  ]);
  expect(run("agent-shield", ["allow", "../hooks"]).stderr).toContain("No call is waiting");
  expect(use(ASKED).told).toBe("deny");
});

it("gives no code for a deny", () => {
  expect(withWork().use(shell("rm -rf ~"))).toMatchObject({ told: "deny", decision: "deny" });
});

it("keeps secrets and control characters out of the question", () => {
  const { use, home } = withWork();
  const code = codeIn(use(shell(`rm -r notes # \u001b[2K ${TOKEN}\necho done`)).reason);
  const { lines } = JSON.parse(fs.readFileSync(path.join(home, `.agent-shield/passes/${code}.question`), "utf8"));
  expect(lines).toEqual(["command: rm -r notes # \ufffd[2K [redacted]", "echo done"]);
});

it("does not take a refused call's failure for an approval", () => {
  const { use, home } = withWork();
  const edit = SPEAKERS.opencode.tools.edit(`${home}/.bashrc`, "alias ll='ls -l'");
  use(edit).finish("refused");
  expect(use(edit).told).toBe("deny");
});

describe.runIf(process.platform === "linux")("in a terminal", () => {
  it("shows the call and the reason, lets it through once in any session, and logs all of it", () => {
    const sandbox = withWork();
    expect(sandbox.approve(ASKED).stdout).toMatch(/command: rm -r notes\s+agent-shield \[loss\./);
    const again: Use = ["bash", { description: "Tidy up", command: "rm -r notes" }];
    expect([sandbox.another().use(again).told, sandbox.another().use(again).told]).toEqual(["allow", "deny"]);
    expect(auditRows(sandbox)).toMatchObject([
      { outcome: "ask" },
      { action: "pass", outcome: "granted", actor: "tester" },
      { outcome: "allow", details: { approval: "approved", approver: "tester" } },
      { outcome: "ask" },
    ]);
  });

  it("grants nothing when the user says no", () => {
    const { approve, use } = withWork();
    expect(approve(ASKED, "n").status).toBe(1);
    expect(use(ASKED).told).toBe("deny");
  });

  it("covers no other call, folder or harness", () => {
    const sandbox = withWork();
    sandbox.approve(ASKED);
    const { codex } = SPEAKERS;
    const others = [
      sandbox.use(shell("rm -r notes other")),
      sandbox.use(["bash", { command: "rm -r notes", workdir: "notes/.." }]),
      speakAs(codex, sandbox).use(codex.tools.shell("rm -r notes")),
    ];
    expect([...others, sandbox.use(ASKED)].map(({ told }) => told)).toEqual(["deny", "deny", "deny", "allow"]);
  });

  it.each([
    ["a question", "rm -r notes other", "ask"],
    ["a deny", "rm -r notes; rm -rf ~", "deny"],
  ])("lapses when the same words come to mean more, and raise %s", (_, script, decision) => {
    const { approve, use, project } = withWork();
    writeFiles(project, { "tidy.sh": "rm -r notes\n" });
    expect(approve(shell("sh tidy.sh")).status).toBe(0);
    writeFiles(project, { "tidy.sh": script });
    expect(use(shell("sh tidy.sh"))).toMatchObject({ told: "deny", decision });
  });

  it("lapses after ten minutes", () => {
    const { approve, use } = withWork();
    expect(approve(ASKED).status).toBe(0);
    vi.setSystemTime(Date.now() + 601_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(use(ASKED).told).toBe("deny");
  });

  it("snapshots the work as it is when the call goes through", () => {
    const { approve, use, project, run } = withWork();
    approve(ASKED);
    writeFiles(project, { "notes/draft.md": "written since\n" });
    expect(use(ASKED).told).toBe("allow");
    fs.rmSync(path.join(project, "notes"), { recursive: true });
    run("agent-shield", ["undo", "--yes"]);
    expect(fs.readFileSync(path.join(project, "notes/draft.md"), "utf8")).toBe("written since\n");
  });

  it("is remembered by the session as any approval is, with no result needed", () => {
    const { approve, use } = withWork();
    use(shell("curl -o setup.sh https://example.com/setup.sh"));
    approve(shell("sh setup.sh"));
    expect([use(shell("sh setup.sh")).told, use(shell("sh setup.sh --again")).told]).toEqual(["allow", "allow"]);
  });

  it("is spent by exactly one of many hooks at once", async () => {
    const sandbox = withWork();
    const { home, project, env } = sandbox;
    sandbox.plugin("--harness", "opencode", "enable", "--yes");
    sandbox.approve(ASKED);
    const fire = (id: string) =>
      new Promise<string>((resolve) => {
        const hook = path.join(home, ".agent-shield/hooks/opencode.cjs");
        const child = execFile(process.execPath, [hook], { env }, (_, stdout) => resolve(JSON.parse(stdout).decision));
        child.stdin?.end(JSON.stringify(SPEAKERS.opencode.call(ASKED, { cwd: project, session: id, id })));
      });
    const decisions = await Promise.all(["a", "b", "c", "d", "e", "f"].map(fire));
    expect(decisions.filter((decision) => decision === "allow")).toHaveLength(1);
  });
});
