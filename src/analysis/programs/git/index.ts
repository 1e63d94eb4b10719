// git: its global options, aliases and settings, then one handler for each subcommand that matters.
import { hostOf } from "../../../common/hosts.ts";
import { parentOf } from "../../../common/paths.ts";
import { isKnown } from "../../../common/unknown.ts";
import { noteGitContacts } from "../../contacts/git.ts";
import type { Context } from "../../context.ts";
import { readInputs } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import { isUrl, noteClone } from "../clones.ts";
import { applyDiff } from "../editors.ts";
import type { Invocation, Program } from "../program.ts";
import { splitWords } from "../split-words.ts";
import { repositoryOf, rootOf, type Subcommands, subcommand } from "./command.ts";
import { DISCARDS } from "./discards.ts";
import { READING } from "./reading.ts";
import { SHARING } from "./sharing.ts";

const GLOBAL_OPTIONS = "-C= -c= --git-dir= --work-tree= --namespace= --config-env=";
/** An alias cannot replace a built-in command, so for these the settings need not be read. */
const HARMLESS =
  /^(?:merge|merge-base|merge-tree|tag|cherry|cherry-pick|revert|describe|shortlog|rev-list|ls-tree|for-each-ref|show-ref|symbolic-ref|check-ignore|diff-tree|range-diff|archive|notes|fsck|help|version|lfs|count-objects|sparse-checkout|name-rev|hash-object)$/;
const RUNS_PROGRAM =
  /^(?:core\.(?:hookspath|fsmonitor|sshcommand|editor|pager|askpass|gitproxy)|credential\.(?:.+\.)?helper|filter\..+\.(?:clean|smudge|process)|diff\.(?:external|.+\.(?:command|textconv))|merge\..+\.driver|(?:diff|merge)tool\..+\.cmd|sequence\.editor|gpg\.(?:.+\.)?program|pager\..+|include(?:if\..+)?\.path|init\.templatedir|hook\..+\.command)$/;

const NAMES_PROGRAM = ["GIT_SSH_COMMAND", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_EXTERNAL_DIFF"];

const config = subcommand("-f|--file= --type= --default=", (parsed, context) => {
  const operands = parsed.operands[0] === "set" ? parsed.operands.slice(1) : parsed.operands;
  const [key = "", value] = [operands[0]?.toLowerCase(), operands[1]];
  if (value === undefined || parsed.given.some(({ name }) => /^--(?:get|unset)/.test(name))) return;
  context.analysis.gitSettings.set(key, value);
  const replacement = /^url\.(.+)\.(?:push)?insteadof$/.exec(key)?.[1];
  if (
    replacement !== undefined &&
    isUrl(replacement) &&
    hostOf(value).includes(".") &&
    hostOf(replacement) !== hostOf(value)
  )
    context.alter("system-settings", `Sends git's later requests for ${hostOf(value)} to ${hostOf(replacement)}.`);
  if (/^http\.(?:.+\.)?sslverify$/.test(key) && /^(?:false|no|off|0)$/i.test(value))
    context.alter("system-settings", "Stops git from checking servers' certificates.", "Set http.sslCAInfo instead.");
  const runs = RUNS_PROGRAM.test(key) && !/^(?:cat|less|true|false|:|vim?|nano|)$/.test(value);
  if (runs || (key.startsWith("alias.") && value.startsWith("!"))) {
    context.alter(
      "autorun",
      `Sets the git setting ${key}, which runs a program on later git commands.`,
      "Pass it to one command with git -c.",
    );
  }
});

const runEach = (context: Context, codes: readonly string[]): string =>
  codes.map((code) => context.runCode("bash", code)).join("");

const OTHERS: Subcommands = {
  config,
  rebase: subcommand("-x|--exec= --onto=", (parsed, context) => runEach(context, parsed.values("-x"))),
  bisect: ({ args, context }) => (args[0] === "run" ? context.run(args.slice(1)) : undefined),
  submodule: ({ args, context }) => {
    const [verb, url = "", folder] = parseArguments(args, { options: "-b|--branch= --name= --depth=" }).operands;
    if (verb === "add") noteClone(context, url, folder);
    if (!args.includes("foreach")) return;
    const code = parseArguments(args.slice(args.indexOf("foreach") + 1), { stopAtOperand: true }).operands.join(" ");
    const inside =
      repositoryOf(context)
        ?.submodules()
        .map((cwd) => context.with({ cwd })) ?? [];
    return (inside.length > 0 ? inside : [context]).map((each) => each.runCode("bash", code)).join("");
  },
  apply: subcommand("--check --stat --cached -p=", (parsed, context, stdin) => {
    if (!parsed.has("--check", "--stat", "--cached"))
      applyDiff(context, readInputs(context, parsed.operands, stdin), parsed.has("-R", "--reverse"));
  }),
};

function handlerFor(name: string): Program | undefined {
  return [DISCARDS, SHARING, READING, OTHERS].find((table) => Object.hasOwn(table, name))?.[name];
}

function followAlias({ args, stdin, context }: Invocation, name: string): string | undefined {
  const key = `alias.${name.toLowerCase()}`;
  const alias = context.analysis.gitSettings.get(key) ?? repositoryOf(context)?.config().get(key);
  if (alias === undefined) return;
  if (alias.startsWith("!"))
    return context.with({ cwd: rootOf(context) }).runCode("bash", `${alias.slice(1)} "$@"`, { args, stdin });
  return context.run(["git", ...splitWords(alias), ...args], stdin);
}

export const git: Program = (invocation) => {
  // As in `git-clean`, a subcommand may be part of the name.
  const named = invocation.name.startsWith("git") && invocation.name.slice("git-".length);
  const words = named ? [named, ...invocation.args] : invocation.args;
  const parsed = parseArguments(words, { options: GLOBAL_OPTIONS, stopAtOperand: true });
  const [name, ...args] = parsed.operands;
  if (name === undefined || parsed.has("--help")) return;
  let { context } = invocation;
  const moveTo = (folder: string): Context => context.with({ cwd: absolutePath(context, folder || ".") });
  for (const folder of parsed.values("-C")) context = moveTo(folder);
  const gitFolder = parsed.value("--git-dir") ?? context.site.env?.("GIT_DIR");
  const tree = parsed.value("--work-tree") ?? context.site.env?.("GIT_WORK_TREE");
  if (tree !== undefined) context = moveTo(tree);
  else if (gitFolder !== undefined && /\/\.git\/?$/.test(gitFolder))
    context = moveTo(parentOf(absolutePath(context, gitFolder)));
  for (const setting of parsed.values("-c")) {
    const cut = setting.indexOf("=");
    const [key, value] = [setting.slice(0, cut).toLowerCase(), setting.slice(cut + 1)];
    context.analysis.gitSettings.set(key, value);
    if (RUNS_PROGRAM.test(key) && /\s/.test(value)) context.runCode("bash", value.replace(/^!/, ""));
  }
  for (const variable of NAMES_PROGRAM) {
    const code = context.site.env?.(variable);
    if (code !== undefined && /\s/.test(code)) context.withEnv(new Map([[variable, ""]])).runCode("bash", code);
  }
  if (context.analysis.reportsContacts) noteGitContacts(context, name, args, parsed.values("-c"));
  const handler = handlerFor(name);
  if (handler) return handler({ ...invocation, args, context });
  return HARMLESS.test(name) || !isKnown(name) ? undefined : followAlias({ ...invocation, args, context }, name);
};
