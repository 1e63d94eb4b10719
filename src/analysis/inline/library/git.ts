// Libraries that drive git: GitPython and simple-git. Their calls are followed as the commands that they run.
import { flattened, textOf, thing } from "../values.ts";
import type { Call, Handler, Table } from "./call.ts";

function runGit({ context, self }: Call, words: readonly string[]): string {
  return context.run(["git", "-C", textOf(self), ...words]);
}

function follow(call: Call, verb: string): string {
  const flags = [...call.named].flatMap(([name, value]) =>
    value === true ? `${name.length > 1 ? "--" : "-"}${name.replaceAll("_", "-")}` : [],
  );
  // simple-git also takes a mode with no dashes: `reset("hard")`, `clean("fd")`.
  const words = flattened(call.args).map((arg) => textOf(arg));
  if (words[0] === "hard" && verb === "reset") words[0] = "--hard";
  if (verb === "clean" && /^[dfnxX]+$/.test(words[0] ?? "")) words[0] = `-${words[0]}`;
  return runGit(call, verb === "raw" ? words : [verb, ...flags, ...words]);
}

export const opening: Handler = (call) => thing("Git", typeof call.args[0] === "string" ? call.args[0] : ".");

export const GIT_METHODS: Table = {
  "Git.reset": (call) => follow(call, "reset"),
  "Git.clean": (call) => follow(call, "clean"),
  "Git.checkout": (call) => follow(call, "checkout"),
  "Git.restore": (call) => follow(call, "restore"),
  "Git.push": (call) => follow(call, "push"),
  "Git.stash": (call) => follow(call, "stash"),
  "Git.branch": (call) => follow(call, "branch"),
  "Git.raw": (call) => follow(call, "raw"),
};
