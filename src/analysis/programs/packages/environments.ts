// Programs that set up tools, variables or secrets and then run a command.
import { parentOf } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { readFile } from "../../files.ts";
import type { Call, Cli, Row } from "../catalogue/define.ts";
import { noteFetchedTools } from "./installs.ts";
import { fieldsAt, findAbove, followTask, inFolder, readToml, runLine, stringsOf } from "./manifests.ts";
import { installs, runsCommand, whereRun } from "./rows.ts";

const MISE_CONFIGS = ["mise.toml", ".mise.toml", ".config/mise.toml", ".mise/config.toml"];
const MISE_TASK_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

/** Runs what follows `--`, or the shell line given to `--command`. */
function afterDashes(call: Call): string | undefined {
  const { options, stdin } = call;
  const line = options.value("--command");
  if (line !== undefined) return runLine(whereRun(call), line, [], stdin);
  const argv = options.operands.slice(options.dashesAt ?? options.operands.length);
  return argv.length === 0 ? undefined : whereRun(call).run(argv, stdin);
}

function runMiseTask(context: Context, name: string, args: readonly string[]): string {
  const manifest = findAbove(context, MISE_CONFIGS) ?? "";
  const tasks = fieldsAt(manifest && readToml(context, manifest), "tasks");
  const root = parentOf(manifest).replace(/\/\.(?:config|mise)$/, "");
  const followed = new Set<string>();
  const follow = (task: string): string => {
    if (followed.has(task)) return "";
    followed.add(task);
    if (!Object.hasOwn(tasks, task)) {
      const file = findAbove(
        context,
        MISE_TASK_FOLDERS.map((folder) => `${folder}/${task.replaceAll(":", "/")}`),
      );
      return file === undefined ? "" : context.runFile(undefined, file, { args });
    }
    const detail = fieldsAt(tasks, task);
    const plain = (text: string): string =>
      text.replaceAll(/\{\{\s*config_root\s*\}\}/g, () => root).replace(/\{\{[^{}]*\}\}/g, UNKNOWN);
    const place = inFolder(context.with({ cwd: root }), stringsOf(detail.dir).map(plain)[0]);
    return followTask(place, manifest, task, (inner) => {
      const before = stringsOf(detail.depends).map(follow).join("");
      const lines = stringsOf(detail.run ?? tasks[task]).filter((line) => !/^\s*#!(?!.*sh\b)/.test(line));
      return before + runLine(inner, plain(lines.join("\n").trimEnd()), task === name ? args : []);
    });
  };
  return follow(name);
}

/** Runs a command after any `NAME=value` words. */
function withAssignments(
  context: Context,
  words: readonly string[],
  stdin: string | undefined,
  inShell: boolean,
): string {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  if (start < 0) return "";
  const inner = context.withEnv(
    new Map(words.slice(0, start).map((word) => [word.slice(0, word.indexOf("=")), word.slice(word.indexOf("=") + 1)])),
  );
  return inShell ? runLine(inner, words.slice(start).join(" "), [], stdin) : inner.run(words.slice(start), stdin);
}

const NIX_SHELL: Row = {
  run({ context, args, stdin }) {
    const start = args.findIndex((arg) => arg === "-c" || arg === "--command");
    return start < 0 ? undefined : context.run(args.slice(start + 1), stdin);
  },
};

export const ENVIRONMENTS: readonly Cli[] = [
  {
    names: "mise rtx",
    subject: "system-settings",
    options: "-C|--cd= -E|--env= -j|--jobs=",
    commands: {
      "x|exec": { options: "-c|--command=", run: afterDashes },
      "u|use|i|install": {
        options: "-p|--path= -e=",
        unless: "-n --dry-run",
        run: (call) => noteFetchedTools(whereRun(call), "mise", call.operands),
      },
      "tasks? r|run": {
        stopAtOperand: 1,
        run: (call) =>
          runMiseTask(
            whereRun(call),
            call.operands[0] ?? "default",
            call.operands.slice(1).filter((arg) => arg !== "--"),
          ),
      },
      implode: { unless: "-n --dry-run", does: "Removes mise and every tool that it installed." },
    },
    stops: ["mise exec node@22 -- rm -rf notes", "mise x -c 'rm -rf notes'", "mise use -g npm:left-pad"],
    passes: ["mise install", "mise x shellcheck -- shellcheck run.sh", "mise run test", "mise use node@22"],
  },
  {
    names: "asdf pyenv rbenv nodenv goenv jenv fnm",
    subject: "system-settings",
    commands: { exec: runsCommand("--using=") },
    stops: ["asdf exec npm publish", "fnm exec --using 22 npm publish"],
    passes: ["pyenv exec pytest", "asdf install"],
  },
  {
    names: "direnv nvm rustup",
    subject: "system-settings",
    commands: { "exec|run": runsCommand(undefined, 1) },
    stops: ["direnv exec . rm -rf notes", "nvm exec 22 npm publish", "rustup run nightly cargo publish"],
    passes: ["direnv exec . npm test", "nvm use 22"],
  },
  {
    names: "volta devbox",
    subject: "system-settings",
    commands: {
      run: runsCommand("--node= --npm= --pnpm= --yarn= -e|--env= -c|--config="),
      install: ({ context, operands }) => noteFetchedTools(context, "npm", operands),
      "global? add": installs("nix"),
    },
    stops: ["volta run --node 22 npm publish", "devbox run -- rm -rf notes", "volta install left-pad"],
    passes: ["volta install node@22", "devbox run test"],
  },
  {
    names: "nix",
    subject: "system-settings",
    options: "--extra-experimental-features= --experimental-features= --option== --profile=",
    commands: {
      "develop|shell": NIX_SHELL,
      run: { stopAtOperand: 1, when: "*", run: runFlake },
      "profile install|add": installs("nix"),
      "profile remove": "Removes {} from this machine.",
    },
    stops: ["nix develop -c rm -rf notes", "nix profile install nixpkgs#nmap", "nix run github:someone/tool"],
    passes: ["nix develop --command npm test", "nix build", "nix run .#app"],
  },
  {
    names: "nix-shell",
    subject: "system-settings",
    options: "--run|--command=",
    commands: { "": afterDashes },
    stops: ["nix-shell -p nodejs --run 'rm -rf notes'"],
    passes: ["nix-shell --run 'npm test'"],
  },
  {
    names: "doppler infisical op bws teller",
    subject: "system-settings",
    options: "-p|--project= -c|--config= -e|--env= --path= --env-file= --token= --projectId= --account=",
    commands: { run: [{ options: "--command=", when: "--command", run: afterDashes }, runsCommand()] },
    stops: ["doppler run -p app -c dev -- npm publish", "infisical run --command 'rm -rf notes'"],
    passes: ["op run --env-file=.env -- npm test"],
  },
  {
    names: "aws-vault chamber",
    subject: "system-settings",
    options: "-d|--duration= --region= -t|--mfa-token= --backend= --prompt=",
    commands: {
      exec: [{ when: ({ options }) => options.dashesAt !== undefined, run: afterDashes }, runsCommand(undefined, 1)],
    },
    stops: ["aws-vault exec prod -- npm publish", "aws-vault exec prod npm publish"],
    passes: ["chamber exec app -- npm test"],
  },
  {
    names: "cross-env cross-env-shell",
    packages: { npm: "cross-env" },
    subject: "system-settings",
    commands: {
      "": {
        stopAtOperand: 1,
        run: ({ context, name, operands, stdin }) => withAssignments(context, operands, stdin, name !== "cross-env"),
      },
    },
    stops: ["cross-env A=1 rm -rf notes", "cross-env-shell D=notes 'rm -rf $D'"],
    passes: ["cross-env NODE_ENV=test vitest"],
  },
  {
    names: "dotenv dotenvx env-cmd",
    packages: { npm: "dotenv env-cmd" },
    subject: "system-settings",
    options: "-e|--env= -f|--file|--env-file= -v= -c|--convention= -p|--print= -fk|--env-keys-file=",
    commands: {
      "get|list": { run: ({ context, options }) => readFile(context, options.value("--file") ?? ".env") },
      "set|unset|encrypt|decrypt": {},
      "run?": [
        {
          stopAtOperand: 1,
          when: "--print",
          run: ({ context, options }) => context.variable(options.value("--print") ?? ""),
        },
        // `-c` may stand alone, and then `--` must not be taken for its value.
        { ...runsCommand("-c"), when: ({ args }) => args[args.indexOf("-c") + 1] === "--" },
        runsCommand(),
      ],
    },
    stops: ["dotenv -e .env.test -- rm -rf notes", "dotenvx run -f .env -- npm publish", "dotenv list"],
    passes: ["dotenv -- npm test"],
  },
];

function runFlake({ context, operands: [flake = "", ...args], stdin }: Call): string | undefined {
  const tool = /^nixpkgs#([\w.-]+)$/.exec(flake)?.[1];
  noteFetchedTools(context, tool === undefined ? "nix" : "mise", [tool ?? flake.replace(/^\.?#.*/, ".")]);
  return tool === undefined ? undefined : context.run([tool, ...args.filter((arg) => arg !== "--")], stdin);
}
