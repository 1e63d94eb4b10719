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
import { BUNDLE_OPTIONS, SHEBANG } from "./shared.mjs";

// Template literals would keep their line breaks, and the program must fit on one line.
const OPTIONS = { ...BUNDLE_OPTIONS, format: "cjs", outdir: "dist/hooks", supported: { "template-literal": false } };
const ENTRY = "hookProgram";
/** The program that serves several harnesses goes by its file's name. */
const NAME = "codex.cjs";
const EXAMPLES = ["stops", "passes"];
const REPORT_UNITS = 'process.on("exit", () => require("node:fs").writeFileSync("units", loadedUnits));';

function executableOf(launcher, { line, commonLength }) {
  const id = createHash("sha256").update(line).digest("hex").slice(0, 16);
  const head = launcher.replaceAll("BUILD_ID", `"${id}"`).replaceAll("COMMON_LENGTH", commonLength);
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

/** With no code cache, a hook answers its event and then judges the typical calls that it makes its cache from. */
async function unitsInUse(executable) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-build-"));
  try {
    fs.writeFileSync(path.join(home, NAME), executable);
    fs.writeFileSync(path.join(home, "report.cjs"), REPORT_UNITS);
    const env = { HOME: home, SystemRoot: process.env.SystemRoot };
    const run = promisify(execFile)(process.execPath, ["--require", "./report.cjs", NAME], { cwd: home, env });
    run.child.stdin.end(JSON.stringify({ session_id: "build", tool_use_id: "1", tool_input: { command: "true" } }));
    await run;
    return fs.readFileSync(path.join(home, "units"));
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}

async function buildHook(name, launcher) {
  const contents = `import main from "./hooks/${name}"; var ${ENTRY} = main; KEEP(${ENTRY});`;
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    stdin: { contents, resolveDir: ".", sourcefile: "entry.js" },
  });
  const linker = new Linker(withoutExamples(outputFiles[0].text).replace(`KEEP(${ENTRY});`, ""), ENTRY);
  const program = linker.link(await unitsInUse(executableOf(launcher, linker.profiling())));
  const file = { path: `dist/hooks/${path.parse(name).name}.cjs`, text: executableOf(launcher, program) };
  return { file, inputs: Object.keys(metafile.inputs) };
}

export async function buildHooks() {
  const { outputFiles } = await build({ ...OPTIONS, entryPoints: ["src/harness/hook/launcher.ts"] });
  const hooks = await Promise.all(fs.readdirSync("hooks").map((name) => buildHook(name, outputFiles[0].text)));
  return { files: hooks.map(({ file }) => file), inputs: hooks.flatMap(({ inputs }) => inputs) };
}
