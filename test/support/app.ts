// An application in a sandbox, with the built package installed beside exactly the peers that it names.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { CHECKOUT, createSandbox, readJson } from "./sandbox.ts";

export function createApp(peers: readonly string[] = []) {
  const sandbox = createSandbox();
  const modules = path.join(sandbox.project, "node_modules");
  const { dependencies } = readJson(path.join(CHECKOUT, "package.json"));
  for (const name of ["package.json", "dist"]) {
    const filter = (file: string) => !/[\\/]dist[\\/]types$|\.tmp$/.test(file);
    fs.cpSync(path.join(CHECKOUT, name), path.join(modules, "agent-shield", name), { recursive: true, filter });
  }
  for (const name of [...Object.keys(dependencies), ...peers]) {
    const places = ["node_modules", "test/e2e/node_modules"].map((folder) => path.join(CHECKOUT, folder, name));
    fs.mkdirSync(path.dirname(path.join(modules, name)), { recursive: true });
    fs.symlinkSync(places.find(fs.existsSync) ?? places[0], path.join(modules, name), "junction");
  }
  const node = async (args: readonly string[], env = {}) =>
    (await promisify(execFile)(process.execPath, args, { cwd: sandbox.project, env: { ...sandbox.env, ...env } }))
      .stdout;
  const runExample = (name: string, args: readonly string[] = [], env = {}) => {
    fs.copyFileSync(path.join(CHECKOUT, "examples", name), path.join(sandbox.project, name));
    return node([name, ...args], env);
  };
  return { ...sandbox, node, runExample };
}
