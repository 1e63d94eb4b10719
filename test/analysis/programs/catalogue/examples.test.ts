import { catalogueEntries } from "../../../../src/analysis/programs/index.ts";
import { testExamples } from "../../../support/examples.ts";

testExamples(catalogueEntries());
