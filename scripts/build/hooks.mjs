// Each file in hooks/ becomes one executable: a small launcher, then the program as a comment on the last line.
// Node skips the comment, and the launcher compiles it with V8's code cache. See src/harness/hook/launcher.ts.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { simple } from "acorn-walk";
import { build } from "esbuild";
import { parseScript } from "./declarations.mjs";
import { Linker } from "./link.mjs";
import { withMembersMoved } from "./members.mjs";
import { partition } from "./parts.mjs";
import { BUNDLE_OPTIONS, SHEBANG } from "./shared.mjs";

const OPTIONS = {
  ...BUNDLE_OPTIONS,
  format: "cjs",
  outdir: "dist/hooks",
  // Template literals would keep their line breaks, and the program must fit on one line.
  supported: { "template-literal": false },
  // A field that is first defined as undefined and then assigned makes V8 shape its class twice.
  tsconfigRaw: { compilerOptions: { strict: true, useDefineForClassFields: false } },
};
/** The program that serves several harnesses goes by its file's name. */
const NAME = "codex.cjs";
const EXAMPLES = ["stops", "passes"];
/** The protocol that a hook learns besides Claude Code's, and its module. */
const PROTOCOLS = { "harness-guard.ts": ["codex", "codex"], "openclaw-guard.ts": ["openclaw", "openclaw"] };

function executableOf(launcher, { line, partOffsets }) {
  const id = createHash("sha256").update(line).digest("hex").slice(0, 16);
  const head = launcher.replaceAll("BUILD_ID", `"${id}"`).replaceAll("PART_OFFSETS", `[${partOffsets}]`);
  return `${SHEBANG}${head}//${id}:${line}\n`;
}

/** Rules and catalogue entries carry examples for the tests and the manual. V8 would load each on every call. */
function withoutExamples(code) {
  const lists = [];
  simple(parseScript(code), {
    ObjectExpression({ properties }) {
      const examples = properties.filter(({ key, value }) => EXAMPLES.includes(key?.name) && value.elements);
      if (examples.length === EXAMPLES.length) lists.push(...examples.map(({ value }) => value));
    },
  });
  lists.sort((a, b) => a.start - b.start);
  return [...lists, {}].map(({ start }, at) => code.slice(lists[at - 1]?.end, start)).join("[]");
}

/** Every call reads an event and exits, so that is added to each lesson. */
const profiler = (program) => `
  const { entry, namesUsedBy } = (${program})(require);
  process.exit = () => {};
  const always = namesUsedBy(() => entry().main());
  const lessons = entry().lessons().map(({ weight, play }) => ({ weight, names: [...always, ...namesUsedBy(play)] }));
  require("node:fs").writeFileSync("lessons.json", JSON.stringify(lessons));`;

/** Plays the lessons, and gives the weight of each and the names that it uses. */
async function profile(program) {
  using temporary = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "agent-shield-build-"));
  const home = temporary.path;
  fs.writeFileSync(path.join(home, NAME), profiler(program));
  const env = { HOME: home, SystemRoot: process.env.SystemRoot };
  const run = promisify(execFile)(process.execPath, [NAME], { cwd: home, env });
  run.child.stdin.end(JSON.stringify({ hook_event_name: "SessionEnd" }));
  await run;
  return JSON.parse(fs.readFileSync(path.join(home, "lessons.json"), "utf8"));
}

/** The hook, and beside it the lessons, which the linker drops again. */
async function bundleOf(name) {
  const [protocol, module] = PROTOCOLS[name] ?? ["claudeCode", "claude-code"];
  const contents = `
    import main from "./hooks/${name}";
    import { lessonsFor } from "./scripts/build/lessons.ts";
    import { ${protocol} as protocol } from "./src/harness/${module}.ts";
    var hookProgram = main;
    var hookProfile = { main: () => hookProgram([]), lessons: () => lessonsFor(protocol, process.cwd()) };
    KEEP(hookProfile);`;
  const stdin = { contents, resolveDir: ".", sourcefile: "entry.js" };
  const { outputFiles, metafile } = await build({ ...OPTIONS, stdin });
  return { name, code: outputFiles[0].text.replace("KEEP(hookProfile);", ""), inputs: Object.keys(metafile.inputs) };
}

async function linked(bundle) {
  const source = withoutExamples(bundle);
  const { code, owners } = withMembersMoved(source);
  const trial = new Linker(code, "hookProfile");
  const lessons = await profile(trial.profiling());
  const parts = partition(
    lessons.map(({ weight, names }) => ({ weight, units: new Set(names.map((name) => trial.owners.get(name))) })),
  ).map((units) => units.flatMap(({ names }) => names));
  // A member that is loaded with its owner might as well stay there.
  const partOf = new Map(parts.flatMap((names, part) => names.map((name) => [name, part])));
  const isApart = (member) => partOf.has(owners.get(member)) && partOf.get(member) !== partOf.get(owners.get(member));
  return new Linker(withMembersMoved(source, isApart).code, "hookProgram", trial.constants).link(parts);
}

export async function buildHooks() {
  const { outputFiles } = await build({ ...OPTIONS, entryPoints: ["src/harness/hook/launcher.ts"] });
  const bundles = await Promise.all(fs.readdirSync("hooks").map(bundleOf));
  // Two names may stand for one program.
  const programs = new Map([...new Set(bundles.map(({ code }) => code))].map((code) => [code, linked(code)]));
  const files = bundles.map(async ({ name, code }) => ({
    path: `dist/hooks/${path.parse(name).name}.cjs`,
    text: executableOf(outputFiles[0].text, await programs.get(code)),
  }));
  return { files: await Promise.all(files), inputs: bundles.flatMap(({ inputs }) => inputs) };
}
