import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { keepFilling } from "../support/processes.ts";
import { CHECKOUT } from "../support/sandbox.ts";
import { damage, enabledGuard, type Guard, RED, verdictOf } from "./support.ts";

/** A copy of the package whose hook is another build of the same version. Gives the arguments that enable it. */
function otherBuild({ home }: Guard, id: string, change = (text: string) => text) {
  const root = path.join(home, id);
  for (const name of ["package.json", "dist/bin", "dist/cli", "dist/chunks", "dist/hooks/bash-guard.cjs"])
    fs.cpSync(path.join(CHECKOUT, name), path.join(root, name), { recursive: true });
  const hook = path.join(root, "dist/hooks/bash-guard.cjs");
  const text = fs.readFileSync(hook, "utf8");
  fs.writeFileSync(hook, change(text.replaceAll(text.substr(text.lastIndexOf("\n//") + 3, 16), id)));
  return [path.join(root, "dist/bin/agent-shield-plugin.js"), "enable", "--yes"];
}

it("answers and logs every call that is made during an upgrade", async () => {
  const guard = enabledGuard();
  const start = ([program = "", ...args]: string[], input = "") => {
    const running = promisify(execFile)(program, args, { env: guard.env, cwd: guard.project });
    running.child.stdin?.end(input);
    return running;
  };
  let isUpgrading = true;
  const upgrade = start([process.execPath, ...otherBuild(guard, "a".repeat(16))]).finally(() => {
    isUpgrading = false;
  });
  const verdicts: string[] = [];
  const keepCalling = async () => {
    while (isUpgrading) verdicts.push(verdictOf({ status: 0, ...(await start(guard.hook, guard.event(RED))) }));
  };
  await Promise.all([upgrade, keepCalling(), keepCalling(), keepCalling()]);
  expect(new Set(verdicts)).toEqual(new Set(["deny"]));
  expect(fs.readFileSync(`${guard.state}/audit.jsonl`, "utf8").match(/"outcome":"deny"/g)).toHaveLength(
    verdicts.length,
  );
  expect(guard.run("agent-shield", ["audit", "verify"]).status).toBe(0);
});

it.each(["cache", "cache/cli"])("upgrades while another process writes to %s", async (folder) => {
  const guard = enabledGuard();
  await keepFilling(path.join(guard.state, folder), guard.home);
  expect(guard.spawn(process.execPath, otherBuild(guard, "d".repeat(16)))).toMatchObject({ status: 0, stderr: "" });
  expect(guard.filesIn("cache", /^d{16}-.*\.v8$/)).not.toHaveLength(0);
});

it("makes the cache folder again when a file stands in its place", () => {
  const guard = enabledGuard();
  fs.rmSync(`${guard.state}/cache`, { recursive: true });
  fs.writeFileSync(`${guard.state}/cache`, "");
  expect(guard.spawn(process.execPath, otherBuild(guard, "e".repeat(16))).status).toBe(0);
  expect(guard.filesIn("cache", /\.v8$/)).not.toHaveLength(0);
});

it("keeps the working hook when the new build fails its trial", () => {
  const guard = enabledGuard();
  const broken = otherBuild(guard, "b".repeat(16), (text) => text.slice(0, text.lastIndexOf("\n//") + 100));
  expect(guard.spawn(process.execPath, broken).status).toBe(2);
  expect([RED, "ls"].map((line) => verdictOf(guard.fire(line)))).toEqual(["deny", "allow"]);
});

it("does not take another build's reading of the config", () => {
  const guard = enabledGuard();
  guard.fire("ls");
  const blocked = () => verdictOf(guard.fire("curl https://blocked.example.com"));
  const stamp = /"key":"([\da-f]{16})/.exec(fs.readFileSync(guard.filesIn("checked-config")[0] ?? "", "utf8"))?.[1];
  // Stands for a build that read the same text otherwise.
  damage(guard.filesIn("checked-config"), (bytes) => String(bytes).replaceAll('["blocked', '["other'));
  expect(blocked()).toBe("allow");
  const next = otherBuild(guard, "c".repeat(16), (text) => text.replaceAll(String(stamp), "c".repeat(16)));
  expect(guard.spawn(process.execPath, next).status).toBe(0);
  expect(blocked()).toBe("deny");
});
