import { expect, it } from "vitest";
import { catalogueEntries } from "../../../../src/analysis/programs/index.ts";
import { testExamples } from "../../../support/examples.ts";

testExamples(catalogueEntries());

it("lists as an entry's packages only names of that entry", () => {
  for (const { names, packages = {} } of catalogueEntries()) {
    expect(names.split(" ")).toEqual(
      expect.arrayContaining(Object.values(packages).flatMap((list) => list.split(" "))),
    );
  }
});
