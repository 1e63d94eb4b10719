import type { Command } from "commander";
import { displayText } from "../common/display.ts";
import { describeRules, type RuleDescription, rulesAsMarkdown } from "../rules/reference.ts";
import { paint, paintVerdict, print, printJson } from "./terminal.ts";

function printRules(rules: readonly RuleDescription[], withExamples: boolean): void {
  for (const [at, { id, family, verdict, summary, stops, passes }] of rules.entries()) {
    if (family !== rules[at - 1]?.family) print(...(at > 0 ? [""] : []), paint("bold", family));
    print(`  ${id} (${paintVerdict(verdict)})`, `    ${summary}`);
    if (withExamples)
      print(...stops.map((example) => `    stops   ${example}`), ...passes.map((example) => `    passes  ${example}`));
  }
}

function listRules(wanted: string | undefined, options: { json?: boolean; markdown?: boolean }): void {
  const word = wanted?.toLowerCase() ?? "";
  const rules = describeRules().filter(({ id, family }) => id.includes(word) || family.toLowerCase().includes(word));
  if (rules.length === 0)
    throw new Error(`No rule is named like "${displayText(word)}". Run agent-shield rules to list them.`);
  if (options.json) printJson(rules);
  else if (options.markdown) print(rulesAsMarkdown(rules).trimEnd());
  else printRules(rules, wanted !== undefined);
}

export function register(program: Command): void {
  program
    .command("rules")
    .description("list the built-in rules")
    .argument("[name]", "part of a rule's id or family, to see those rules with their examples")
    .option("--json", "print JSON")
    .option("--markdown", "print the reference page")
    .action(listRules);
}
