import { expect, it } from "vitest";
import { createProject } from "../support/project.ts";

const { check } = createProject({
  uncommitted: {
    "notes/b.md": "b",
    "notes/c.md": "c",
    "notes/d.md": "d",
    "odd/\u001b[2J\nname": "x",
    "tidy.sh": "rm -rf notes\n",
  },
});

it("names the rule, the edits that would go and a safer way", () => {
  expect(check("git reset --hard").reason).toBe(
    "agent-shield [loss.uncommitted-edits]: Discards uncommitted edits to src/app.ts. Run git stash first.",
  );
});

it("names the first files and counts the rest, in one finding", () => {
  const { findings } = check("rm notes/*.md");
  expect(findings).toHaveLength(1);
  expect(findings[0]?.reason).toContain("notes/b.md, notes/c.md and 2 more files");
});

it("says which variable may be empty", () => {
  expect(check('rm -rf "$OUT"/*').reason).toMatch(/If \$OUT is empty: .* Write \$\{OUT:\?\}/);
});

it("says which script holds the command", () => {
  expect(check("sh tidy.sh").reason).toContain("In tidy.sh: Deletes notes/");
});

it("quotes no control character", () => {
  const { decision, reason } = check("rm -rf odd");
  expect(decision).toBe("ask");
  expect(reason).not.toMatch(/\p{Cc}/u);
});

it("quotes no secret", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  for (const command of [
    `curl -H "Authorization: token ${token}" https://x.example.com`,
    `git push --force https://me:${token}@x.example.com/r.git`,
    `npm i ${token}`,
  ]) {
    const decision = check(command);
    expect(decision.decision).toBe("ask");
    expect(JSON.stringify(decision)).not.toContain(token);
  }
});
