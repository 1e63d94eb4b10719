// Modes do not bind root, so these use mounts in a private namespace.
import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { answerIn, bashEvent, createSandbox, executable } from "../support/sandbox.ts";
import { enabledGuard, type Guard, RED, verdictOf } from "./support.ts";

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

const FAULTS = {
  "a read-only home": 'mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME"',
  "a full disk": `cd "$HOME" && mkdir -p small && mount -t tmpfs -o size=8m none small && cp -a .agent-shield/. small &&
    mount --bind small .agent-shield && { cat /dev/zero > small/filler 2> /dev/null; cd project; }`,
};

const under = ({ spawn }: Guard, fault: string, argv: string[], input = "") =>
  spawn("unshare", ["-rm", "sh", "-c", `${fault} || exit 99; exec "$@"`, "sh", ...argv], { input });

describe.skipIf(!canMount).each(Object.entries(FAULTS))("with %s", (_, fault) => {
  it("denies as before, asks where a record is needed, and says that the log was not written", () => {
    const guard = enabledGuard();
    const fire = (line: string) => under(guard, fault, guard.hook, guard.event(line));
    const lines = [RED, "curl -o a.sh https://a.example.com", "curl https://limited.example.com", "rm -r notes"];
    expect(lines.map((line) => verdictOf(fire(line)))).toEqual(["deny", "ask", "ask", "ask"]);
    const plain = fire("ls");
    expect(verdictOf(plain)).toBe("allow");
    expect(plain.stderr).toMatch(/EROFS|ENOSPC/);
  });

  it("still masks a secret in a result", () => {
    const guard = enabledGuard();
    const result = { hook_event_name: "PostToolUse", tool_response: { stdout: `ghp_${"aB3dE6gH9".repeat(4)}` } };
    expect(under(guard, fault, guard.hook, guard.event("ls", result)).stdout).toContain("masked-secret");
  });
});

it.each([
  [{}, "allow"],
  [{ HOME: "" }, "allow"],
  // The user's config and the session cannot be looked for there.
  [{ HOME: "/dev/null/gone" }, "ask"],
])("judges with an environment of %j", (env, ordinary) => {
  const { home, project, spawn } = createSandbox();
  // With no HOME the guard asks the system, which must not lead this test to the real one.
  const standIn = `require("node:os").homedir = () => ${JSON.stringify(home)}; require(process.argv[1])`;
  const script = executable("agent-shield-bash-guard");
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const verdicts = [RED, "ls"].map((line) => {
    const input = JSON.stringify({ ...bashEvent(line), cwd: project, session_id: "s", tool_use_id: "1" });
    const run = spawn("env", ["-i", ...variables, process.execPath, "-e", standIn, script], { input });
    return answerIn({ ...run, stderr: "" }).decision;
  });
  expect(verdicts).toEqual(["deny", ordinary]);
});
