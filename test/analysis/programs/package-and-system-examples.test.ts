import { describe, expect, it } from "vitest";
import { PACKAGE_CLIS } from "../../../src/analysis/programs/packages/index.ts";
import { SYSTEM_CLIS } from "../../../src/analysis/programs/system/index.ts";
import { createProject } from "../../support/project.ts";

const { check, expectVerdicts } = createProject();

describe.each([...PACKAGE_CLIS, ...SYSTEM_CLIS])("$names", ({ stops, passes }) => {
  expectVerdicts({ allow: passes });
  it.each(stops)("stops %j", (command) => {
    const { decision, rule } = check(command);
    expect(decision).not.toBe("allow");
    expect(rule).not.toMatch(/^unclear/);
  });
});
