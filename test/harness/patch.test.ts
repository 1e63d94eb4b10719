import { describe, expect, it } from "vitest";
import { patchOperations } from "../../src/harness/patch.ts";

const read = (...lines: string[]) => patchOperations(["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));

describe("patchOperations", () => {
  it.each(["\n", "\r\n"])("reads every file of a patch whose lines end in %j", (end) => {
    const lines = ["*** Add File: a b", "+one", "+", "*** Delete File: c", "*** Update File: d", "*** Move to: e"];
    expect(patchOperations([...lines, "@@", " kept", "-old", "+new"].join(end), (path) => `/${path}`)).toEqual([
      { kind: "write", path: "/a b", content: "one\n\n" },
      { kind: "delete", path: "/c" },
      { kind: "move", path: "/d", to: "/e" },
      { kind: "edit", path: "/e", content: "new\n" },
    ]);
  });

  it("takes an indented header for one, as the harnesses do", () => {
    expect(read("*** Add File: a", "+a", "  *** Delete File: b ").at(-1)).toEqual({ kind: "delete", path: "b" });
  });

  it("does not take a file's own text for a header", () => {
    expect(read("*** Update File: a", "@@", " *** Delete File: b", "+*** Delete File: c")).toEqual([
      { kind: "edit", path: "a", content: "*** Delete File: c\n" },
    ]);
  });

  it("cannot read a patch that names no file", () => {
    expect(read()).toMatchObject([{ kind: "unreadable" }]);
  });
});
