import { CATALOGUE_ENTRIES } from "../../../../src/analysis/programs/catalogue/index.ts";
import { testExamples } from "../../../support/examples.ts";

testExamples(CATALOGUE_ENTRIES);
