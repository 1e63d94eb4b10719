// OpenClaw needs a newer Node than agent-shield does.
import { spawnSync } from "node:child_process";
import path from "node:path";

const OWN_PREFIX = path.join(import.meta.dirname, ".node");
const CONDA_PACKAGE = "nodejs>=24.16,<25";

function isNewEnough(node) {
  const [major, minor] = (spawnSync(node, ["--version"], { encoding: "utf8" }).stdout ?? "").match(/\d+/g) ?? [];
  return Number(major) === 24 && Number(minor) >= 16;
}

/** A Node 24 from PATH or from an earlier run. Failing that, conda-forge's is installed beside this file. */
export function nodeForOpenClaw() {
  const own = path.join(OWN_PREFIX, "bin/node");
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.resolve(folder, "node"));
  const found = [process.execPath, ...onPath, own].find(isNewEnough);
  if (found !== undefined) return found;
  spawnSync("micromamba", ["create", "-y", "-q", "-p", OWN_PREFIX, "-c", "conda-forge", CONDA_PACKAGE], {
    stdio: "inherit",
  });
  if (isNewEnough(own)) return own;
  throw new Error(
    "OpenClaw needs Node 24.16 or a later 24. Put one on PATH, or install micromamba to have one fetched.",
  );
}
