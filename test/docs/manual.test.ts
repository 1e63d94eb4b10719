import fs from "node:fs";
import path from "node:path";
import { Command } from "commander";
import { parse as splitWords } from "shell-quote";
import { describe, expect, it } from "vitest";
import { parse as parseYaml } from "yaml";
import { loadGatewayConfig } from "../../src/integrations/mcp/index.ts";
import { readTraces } from "../../src/measure/traces.ts";
import { loadPolicy } from "../../src/policy/load-policy.ts";
import { readConfigText } from "../../src/policy/read-config.ts";
import { RULES } from "../../src/rules/index.ts";
import { createProject } from "../support/project.ts";
import { answerIn, bashEvent, CHECKOUT, createSandbox, readJson } from "../support/sandbox.ts";
import { blocksIn, PAGES, readPage } from "./pages.ts";

const inCheckout = (...names: string[]) => path.join(CHECKOUT, ...names);
const SOURCES = fs
  .readdirSync(inCheckout("src"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ file: inCheckout("src", name), text: fs.readFileSync(inCheckout("src", name), "utf8") }));
const SCHEMA = readJson(inCheckout("templates/agent-shield.schema.json"));
const SCHEMA_TEXT = JSON.stringify(SCHEMA);
const { scripts } = readJson(inCheckout("package.json"));

const program = new Command("agent-shield").version("0").enablePositionalOptions();
for (const { file } of SOURCES.filter(
  ({ file, text }) => /cli.[^/\\]+$/.test(file) && /function register\(/.test(text),
))
  (await import(file)).register(program);

const everyCommand = (command: Command): Command[] => [command, ...command.commands.flatMap(everyCommand)];

/** What the CLI would not recognise among these words. A word in capitals stands for any. */
function unknownIn(words: string[]) {
  const commands = [program];
  const unknown: string[] = [];
  for (let at = 0; at < words.length && words[at] !== "--"; at++) {
    const [word, command] = [words[at], commands.at(-1) as Command];
    const verb = command.commands.find((each) => each.name() === word);
    const option = commands.flatMap(({ options }) => options).find(({ long, short }) => [long, short].includes(word));
    if (verb) commands.push(verb);
    else if (option?.required) {
      const value = words[++at];
      if (/^[a-z]/.test(value ?? "") && option.argChoices?.includes(value) === false) unknown.push(value);
    } else if (option || word === "--help") continue;
    else if (/^-./.test(word) || (command.registeredArguments.length === 0 && /^[a-z]/.test(word))) unknown.push(word);
  }
  return unknown;
}

/** The arguments of each `agent-shield` in a line of shell or of usage. */
function invocationsIn(line: string) {
  const starts = line.matchAll(
    /(?:^|\$ |\| |sudo |=\S+ |dist\/bin\/)agent-shield(?:-(plugin|vet))?(?:\.js)? (?!\[\w+\.)(.*)/g,
  );
  return [...starts].map(([, verb, rest]) => {
    const words = splitWords(rest.replace(/[[\]]/g, ""));
    const end = words.findIndex((word) => typeof word !== "string");
    return [...(verb ? [verb] : []), ...(end < 0 ? words : words.slice(0, end))] as string[];
  });
}

function isConfigKey(name: string) {
  return name.split(".").reduce((table, key) => table?.properties?.[key], SCHEMA) !== undefined;
}

describe.each(PAGES)("$name", ({ name, blocks, spans, links, namesUnder }) => {
  // The rules' page lists commands for the guard to judge, which have tests of their own.
  const shell = name === "docs/rules.md" ? [] : blocks.filter(({ language }) => ["sh", "console"].includes(language));
  const lines = [...spans, ...shell.flatMap(({ code }) => code.replaceAll("\\\n", "").split("\n"))];

  it("has links that lead somewhere", () => {
    const broken = links.filter((link) => {
      if (/^\w+:/.test(link)) return false;
      const [file, anchor] = link.split("#");
      const target = file ? inCheckout(path.dirname(name), file) : inCheckout(name);
      return !fs.existsSync(target) || (anchor !== undefined && !readPage(target).anchors.includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  it("names real verbs, options, scripts and files", () => {
    expect(lines.flatMap(invocationsIn).filter((words) => unknownIn(words).length > 0)).toEqual([]);
    const named = (pattern: RegExp) => lines.flatMap((line) => [...line.matchAll(pattern)].map(([, each]) => each));
    expect(named(/(?:^|=\S+ )npm run ([\w:]+)/g).filter((script) => !(script in scripts))).toEqual([]);
    const files = named(/(?:^|(?:node|--run|--policy|bench) )((?:src|test|scripts|examples|templates)\/[\w./-]*)/g);
    // src/app.ts and its like are in the reader's project, and node_modules is there only after an install.
    expect(
      files.filter((file) => !/^src\/\w+\.ts$|node_modules/.test(file) && !fs.existsSync(inCheckout(file))),
    ).toEqual([]);
  });

  it("names real rules and config keys", () => {
    const families = new Set([...RULES.map(({ id }) => id.split(".")[0]), ...Object.keys(SCHEMA.properties)]);
    const unknown = spans.filter((span) => {
      const [, family, rest] = /^([a-z_-]+)\.([a-z_-]+|\*)(?: = .*)?$/.exec(span) ?? [];
      if (!families.has(family) || rest === "*") return false;
      // Other findings, and the log's own actions, are named where they are made.
      const id = `${family}.${rest}`;
      return (
        !isConfigKey(id) &&
        !RULES.some((rule) => rule.id === id) &&
        !SOURCES.some(({ text }) => text.includes(`"${id}"`) || text.includes(`[${id}]`))
      );
    });
    expect(unknown).toEqual([]);
  });

  it("heads the rows of its tables with real options and keys", () => {
    const options = everyCommand(program).flatMap((command) => command.options.map(({ long }) => long));
    expect(namesUnder("Option").filter((each) => each.startsWith("--") && !options.includes(each))).toEqual([]);
    const isKey = (key: string) => key.split(".").every((part) => part === "*" || SCHEMA_TEXT.includes(`"${part}":`));
    expect(namesUnder("Key").filter((key) => !isKey(key))).toEqual([]);
  });
});

it("notices a wrong verb, option or choice", () => {
  const wrong = (line: string) => invocationsIn(line).flatMap(unknownIn);
  expect(wrong("agent-shield chek ls")).toContain("chek");
  expect(wrong("agent-shield-plugin enable --residnt")).toEqual(["--residnt"]);
  expect(wrong("agent-shield vet . --format xml")).toEqual(["xml"]);
});

it("lists every page in the README, and shows every verb", () => {
  const listed = readPage("README.md").links;
  expect(PAGES.map(({ name }) => name).filter((name) => name.startsWith("docs/") && !listed.includes(name))).toEqual(
    [],
  );
  const lines = PAGES.flatMap(({ spans, blocks }) => [...spans, ...blocks.flatMap(({ code }) => code.split("\n"))]);
  const shown = lines.flatMap(invocationsIn).map(([verb]) => verb);
  expect(program.commands.map((verb) => verb.name()).filter((verb) => !shown.includes(verb))).toEqual([]);
});

describe("data in a fenced block", () => {
  function saved(name: string, text: string) {
    const file = path.join(createSandbox().project, name);
    fs.writeFileSync(file, text);
    return file;
  }

  it.each(blocksIn("toml"))("$place is config that a hook accepts", ({ code }) => {
    expect(readConfigText("config.toml", code).problems).toEqual([]);
  });

  it.each(blocksIn("yaml"))("$place loads", ({ code }) => {
    const data = parseYaml(code);
    if ("downstream" in data) {
      expect(loadGatewayConfig(saved("gateway.yaml", code), { API_TOKEN: "made-up" }).command).toBeDefined();
      return;
    }
    // A recipe shows only some entries of `tools`, and may take trust from tools that it does not show.
    const isRecipe = !Object.keys(data).some(isConfigKey);
    const sources = { find_contacts: { trusted_fields: ["email"] }, list_sent_mail: { trusted_fields: ["to"] } };
    const policy = isRecipe ? { tools: { ...sources, ...data } } : saved("policy.yaml", code);
    expect(loadPolicy(policy, CHECKOUT).warnings).toEqual([]);
  });

  it.each(blocksIn("json"))("$place parses", ({ code }) => {
    const { steps, mcpServers = {} } = JSON.parse(code);
    if (steps) expect(readTraces(saved("traces.jsonl", code))).toHaveLength(1);
    for (const { args } of Object.values<{ args: string[] }>(mcpServers)) expect(unknownIn(args)).toEqual([]);
  });

  // What these use of JSON5, bare keys and trailing commas, is YAML too.
  it.each(blocksIn("json5"))("$place parses", ({ code }) => expect(parseYaml(code)).toBeTypeOf("object"));
});

describe("the README's prompt", () => {
  const { project, env } = createProject();

  it("is what the hook prints", () => {
    const input = JSON.stringify({ ...bashEvent("git reset --hard"), session_id: "readme", cwd: project });
    const { decision, reason } = answerIn(createSandbox().run("agent-shield-bash-guard", [], { input, env }));
    const shown = readPage("README.md").blocks.find(({ code }) => code.startsWith("agent-shield ["));
    const withoutId = (text = "") => text.trim().replace(/undo [0-9a-f]+ /, "undo ID ");
    expect(decision).toBe("ask");
    expect(withoutId(shown?.code)).toBe(withoutId(reason));
  });
});

describe("what the manual says of every verb", () => {
  const takesJson = (command: Command | null): boolean =>
    command !== null && (command.options.some(({ long }) => long === "--json") || takesJson(command.parent));

  it("--json is taken by all but the gateway, whose stdout is the protocol's", () => {
    const verbs = everyCommand(program).filter(({ commands }) => commands.length === 0);
    expect(verbs.filter((verb) => !takesJson(verb)).map((verb) => verb.name())).toEqual(["gateway"]);
  });

  it("enable and disable print only the status with --json", () => {
    const { plugin } = createSandbox();
    const stateAfter = (...args: string[]) => JSON.parse(plugin(...args, "--json").stdout).state;
    expect(stateAfter("enable", "--dry-run")).toBe("disabled");
    expect(stateAfter("enable", "--yes")).toBe("enabled");
    expect(stateAfter("disable", "--yes")).toBe("disabled");
  });

  it("check takes --policy strict for the level, as bench and replay do", () => {
    const { run } = createSandbox();
    const ruleFor = (command: string) =>
      JSON.parse(run("agent-shield", ["check", "--json", "--policy", "strict", command]).stdout).rule;
    expect([ruleFor("ls"), ruleFor("rm -rf dist")]).toEqual([null, "strict.force-delete"]);
  });
});
