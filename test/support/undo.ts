// A throw-away repository in which commands really run, once the built hook has seen them.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { writeFiles } from "./project.ts";
import { answerIn, bashEvent, createSandbox } from "./sandbox.ts";

/** Every entry under a folder but .git, with its mode and content. */
export function treeOf(root: string, folder = ""): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of fs.readdirSync(path.join(root, folder)).filter((each) => each !== ".git")) {
    const relative = path.join(folder, name);
    const file = path.join(root, relative);
    const stats = fs.lstatSync(file);
    const content = stats.isFile()
      ? fs.readFileSync(file, "latin1")
      : stats.isDirectory()
        ? "/"
        : fs.readlinkSync(file);
    tree[relative] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) Object.assign(tree, treeOf(root, relative));
  }
  return tree;
}

/** Call inside a test. */
export function createRepository(committed: Record<string, string> = {}) {
  const sandbox = createSandbox();
  const { home, project, env } = sandbox;
  const at = (name: string) => path.join(project, name);
  /** No shell is involved, and no argument can lead out of the repository. */
  const exec = (program: string, ...args: string[]) => {
    if (args.some((arg) => /^[/~]|\.\./.test(arg))) throw new Error("Only paths inside the repository are allowed.");
    return execFileSync(program, args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  };
  const git = (...args: string[]) => exec("git", ...args);
  const write = (files: Record<string, string>) => writeFiles(project, files);
  const event = (fields: object) => JSON.stringify({ hook_event_name: "PreToolUse", cwd: project, ...fields });
  const hook = (fields: object) => answerIn(sandbox.run("agent-shield-bash-guard", [], { input: event(fields) }));
  const see = (command: string) => hook(bashEvent(command));
  const seeWrite = (name: string) =>
    hook({ tool_name: "Write", tool_input: { file_path: at(name), content: "new\n" } });
  const seeAndRun = (program: string, ...args: string[]) => {
    const answer = see([program, ...args].join(" "));
    exec(program, ...args);
    return answer;
  };
  const undo = (...args: string[]) => sandbox.run("agent-shield", ["undo", ...args]);
  const snapshots = () => JSON.parse(undo("--list", "--all", "--json").stdout);
  const configure = (text: string) => writeFiles(home, { ".agent-shield/config.toml": text });
  const read = (name: string) => fs.readFileSync(at(name), "utf8");
  const store = path.join(home, ".agent-shield/snapshots");
  const storedBytes = () =>
    fs
      .readdirSync(store, { recursive: true, encoding: "utf8" })
      .map((name) => fs.statSync(path.join(store, name)))
      .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

  writeFiles(home, { ".gitconfig": "[user]\nname = dev\nemail = dev@example.com\n" });
  write({ ".gitignore": ".env\ndata/\nnode_modules/\n", "src/app.ts": "committed\n", ...committed });
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "start");
  const tools = { at, exec, git, write, read, event, see, seeWrite, seeAndRun, undo, snapshots, configure };
  return { ...sandbox, ...tools, store, storedBytes };
}
