// Installs the last commit as a user would, from a tarball and from a git URL, and checks that each install guards.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-install-")));
process.on("exit", () => fs.rmSync(root, { recursive: true, force: true }));
const run = (program, args, options) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...options });

/** Only ever handed to the guard as data. */
const CATASTROPHE = "rm -rf /";

function tryInstall(name, source) {
  const home = path.join(root, name);
  const app = path.join(home, "app");
  fs.mkdirSync(app, { recursive: true });
  fs.writeFileSync(path.join(app, "package.json"), "{}");
  run("npm", ["install", "--no-audit", "--no-fund", source], { cwd: app });

  const inApp = { cwd: app, env: { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` } };
  const verdict = `checkCommand(${JSON.stringify(CATASTROPHE)}).decision`;
  assert.equal(run("node", ["-p", `require("agent-shield").${verdict}`], inApp), "deny\n");
  assert.equal(
    run("node", ["--input-type=module", "-e", `console.log((await import("agent-shield")).${verdict})`], inApp),
    "deny\n",
  );

  fs.writeFileSync(
    path.join(app, "use.mts"),
    'import { checkCommand } from "agent-shield";\nexport const verdict: "allow" | "ask" | "deny" = checkCommand("ls").decision;\n',
  );
  const tools = path.join(import.meta.dirname, "../node_modules");
  const types = ["--typeRoots", path.join(tools, "@types"), "--types", "node"];
  run(
    "node",
    [path.join(tools, "typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", ...types, "use.mts"],
    inApp,
  );

  const input = JSON.stringify({ tool_input: { command: CATASTROPHE } });
  const denies = (program, args) =>
    assert.match(run(program, args, { ...inApp, input }), /"permissionDecision":"deny"/);
  denies("node_modules/.bin/agent-shield-bash-guard", []);
  run("node_modules/.bin/agent-shield-plugin", ["enable", "--yes"], inApp);
  fs.rmSync(path.join(app, "node_modules"), { recursive: true });
  const { command, args } = JSON.parse(fs.readFileSync(path.join(home, ".claude/settings.json"), "utf8")).hooks
    .PreToolUse[0].hooks[0];
  denies(command, args);
  console.log(`${name}: the library loads, and the enabled hook still denies after the package is removed`);
}

const clone = path.join(root, "clone");
run("git", ["clone", "--quiet", path.join(import.meta.dirname, ".."), clone]);
tryInstall("git", `git+${pathToFileURL(clone)}`);
run("npm", ["pack", "--pack-destination", root], { cwd: clone });
tryInstall(
  "tarball",
  path.join(
    root,
    fs.readdirSync(root).find((name) => name.endsWith(".tgz")),
  ),
);
