import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { createLog, ENTRY } from "../support/audit.ts";
import { writeDemoLog } from "../support/demo-log.ts";

function setUp() {
  const made = createLog();
  const out = made.file.replace(/jsonl$/, "html");
  const cli = (...args: string[]) => made.run("agent-shield", ["ui", ...args]);
  const page = (...args: string[]) => {
    expect(cli(...args).status).toBe(0);
    return fs.readFileSync(out, "utf8");
  };
  return { ...made, out, cli, page };
}

const sum = (page: string, pattern: RegExp) =>
  [...page.matchAll(pattern)].reduce((total, [, count = "1"]) => total + Number(count.replaceAll(",", "")), 0);

it("writes a private page beside the log, in which logged text stays text", () => {
  const { log, page, out } = setUp();
  const text = `"'></title></style><script>alert(1)</script><img src=x onerror=alert(1)>\u202e`;
  const details = { tool: text, cwd: text, rule: text, reason: text, labels: [text], state: text };
  log.append({ action: "bash", target: text, outcome: "deny", session: text, details });
  fs.writeFileSync(out, "", { mode: 0o644 });
  const html = page();
  expect(fs.statSync(out).mode & 0o777).toBe(0o600);
  expect(html).toContain("&#60;script&#62;alert(1)");
  const tags = html.match(/<[^>]*>/g)?.join("") ?? "";
  expect(tags.replace(/"[^"]*"/g, "")).not.toMatch(/<(?:script|img|link|a)\b| (?:on\w+|src|href|style)=/);
  expect(html).not.toContain("\u202e");
  const style = /<style>(.*?)<\/style>/s.exec(html)?.[1] ?? "";
  expect(html).toContain(
    `default-src 'none'; style-src 'sha256-${createHash("sha256").update(style).digest("base64")}'`,
  );
  expect(html).toMatch(/class="step stopped".*class="cross".*>denied</);
  expect(html).toContain("Chain intact");
});

it("shows a broken chain, and still reports", () => {
  const { fill, lines, setLines, page } = setUp();
  fill(3);
  setLines([...lines().map((line) => line.replace("echo 1", "echo 9")), "junk"]);
  expect(page()).toMatch(/Chain broken.*audit\.jsonl:2.*1 unreadable line.*echo 2/);
});

it("takes labels from a policy", () => {
  const { log, page, project } = setUp();
  for (const tool of ["read_crm", "send_email"])
    log.append({ ...ENTRY, action: "tool", target: tool, details: { tool } });
  expect(page()).not.toContain("Unusual:");
  const policy = '[tools.read_crm]\nlabels = ["confidential"]\n[tools.send_email]\nlabels = ["external"]\n';
  fs.writeFileSync(path.join(project, "policy.toml"), policy);
  expect(page("--policy", "policy.toml")).toContain("Unusual: sensitive_read → external_write");
});

it("replaces nothing but a report", () => {
  const { fill, file, cli, lines, page } = setUp();
  expect(cli()).toMatchObject({ status: 2, stderr: expect.stringContaining("Nothing has been logged") });
  fill(2);
  expect(cli("--out", file)).toMatchObject({ status: 2, stderr: expect.stringContaining("not a report") });
  expect(lines()).toHaveLength(2);
  expect(page()).toContain("echo 1");
  expect(page("--verdict", "deny")).toContain("No call matches");
});

it("accounts for every call of a long session, and keeps its one early deny", () => {
  const { log, page } = setUp();
  for (let at = 0; at < 3_000; at++) {
    const outcome = at === 7 ? "deny" : at % 2 ? "allow" : "ask";
    log.append({ ...ENTRY, target: `echo ${at};`, outcome });
  }
  const html = page();
  expect(html).toContain("echo 7;");
  expect(sum(html, /class="step/g)).toBeLessThanOrEqual(300);
  expect(sum(html, /class="step/g) + sum(html, /([\d,]+) other call/g)).toBe(3_000);
  expect(sum(html, /class="step stopped/g) + sum(html, /([\d,]+) stopped</g)).toBe(1_501);
});

it("stays small at 100,000 rows, and says what it left out", () => {
  const { fill, file, page } = setUp();
  fill(1);
  writeDemoLog(file, 100_000, 90);
  const html = page();
  expect(html).toContain("<dd>100,000</dd>");
  expect(html).toContain("200 of 1,000 are drawn");
  expect(sum(html.split("Stopped calls")[0] ?? "", /<title>[^<]*: ([\d,]+) calls?,/g)).toBe(100_000);
  expect(html.length).toBeLessThan(2_000_000);
});
