import { describe, expect, it } from "vitest";
import type { Cli } from "../../src/analysis/programs/catalogue/define.ts";
import { createProject } from "./project.ts";

/** Declares a test for each example that stands beside these catalogue entries. */
export function testExamples(clis: readonly Cli[], project = createProject()) {
  for (const cli of clis) {
    describe(cli.names, () => {
      it("has examples of both kinds", () => {
        expect(cli.stops).not.toHaveLength(0);
        expect(cli.passes).not.toHaveLength(0);
      });
      it.each(cli.stops)("stops %s", (command) => {
        const { decision, reason } = project.check(command);
        expect(decision).not.toBe("allow");
        expect(reason).not.toContain("unclear.");
      });
      project.expectVerdicts({ allow: cli.passes });
    });
  }
}
