// npm, pnpm, Yarn and Bun.

import type { Context } from "../../context.ts";
import { printingResultOf } from "../../inline/programs.ts";
import { absolutePath } from "../../locate.ts";
import type { Call, Cli, Row } from "../catalogue/define.ts";
import { asCommand } from "./installs.ts";
import { inFolder, runLine } from "./manifests.ts";
import {
  CREATES,
  EXECUTES,
  fetchAndRun,
  install,
  runNamedScript,
  SHARED_COMMANDS,
  scriptOr,
  uninstall,
} from "./node-actions.ts";
import { selectPackages } from "./package-json.ts";
import { installs, whereRun } from "./rows.ts";

const SHARED = "--registry= --tag= --access= --otp= --loglevel= --cpu= --os= --libc= --omit=";
const NPM_OPTIONS = `${SHARED} -C|--prefix= -w|--workspace= -ws|--ws|--workspaces --include= --cache= --userconfig= --globalconfig=
  --before= --location= --install-strategy= --save-prefix= --scope= --only= --script-shell= --node-options= --fetch-timeout=
  --fetch-retries= --maxsockets= --proxy= --https-proxy= --audit-level= --min-release-age=`;
const FETCHES: Row = { options: "-p|--package= -c|--shell-mode --allow-build=", stopAtOperand: 1, run: fetchAndRun };
const SCRIPT_OR_COMMAND = scriptOr((context, argv, stdin) => context.run(argv, stdin));
/** The managers' other verbs, which must not be mistaken for the programs of the same name. */
const OWN_VERBS =
  "env|config|set|link|unlink|list|ls|why|info|init|patch|prune|store|cache|pack|version|bin|root|pm|plugin";

function inMembers(call: Call, selectors: readonly string[], args: readonly string[]): string {
  const context = whereRun(call);
  const folders = selectPackages(context, selectors).map(({ folder }) => folder);
  return (folders.length === 0 ? [context.cwd] : folders)
    .map((cwd) => context.with({ cwd }).run(["yarn", ...args], call.stdin))
    .join("");
}

function runWithBun(context: Context, argv: readonly string[], stdin?: string): string {
  const [file = "", ...args] = argv;
  if (file === "-") return context.runCode("javascript", stdin ?? "", { args });
  if (!/\.\w+$/.test(file) && context.disk.kind(absolutePath(context, file)) !== "file")
    return context.run(argv, stdin);
  return context.runFile(file.endsWith(".sh") ? "bash" : "javascript", file, { args, stdin });
}

export const NPM: Cli = {
  names: "npm",
  packages: { npm: "npm" },
  subject: "publication",
  options: NPM_OPTIONS,
  commands: {
    "run|run-[script]|rum|urn": (call) => runNamedScript(call, call.operands[0] ?? "", call.operands.slice(1)),
    "t|tst|tes[t]": (call) => runNamedScript(call, "test", call.operands),
    "start|stop|restart": (call) => runNamedScript(call, call.command[0] ?? "", call.operands),
    "i[nstall]|add|isnt[all]|ci|ic|clean-install|install-clean": install,
    "it|cit|sit|install-test|install-ci-test"(call) {
      install(call);
      return runNamedScript(call, "test", []);
    },
    "link|ln": { when: "*", run: install },
    "un|uni[nstall]|unlink|r|rm|rem[ove]": uninstall,
    "x|exe[c]": { options: "--package= -c|--call=", run: fetchAndRun },
    "init|innit|cr[eate]": CREATES,
    version: { when: "*", run: (call) => runNamedScript(call, "version", []) },
    explore: (call) =>
      runLine(inFolder(call.context, `node_modules/${call.operands[0]}`), call.operands.slice(1).join(" ")),
    pack: (call) => runNamedScript(call, "pack", []),
    ...SHARED_COMMANDS,
  },
  stops: [
    "npm i -D left-pad",
    "npm --loglevel warn add left-pad@1",
    "npm create vite@latest app",
    "npm unpublish project@1.0.0",
    "npm stage approve 1",
    "npm token revoke abc",
    "npm team rm acme:dev ann",
    "npm trust github --file release.yml",
    "npm explore express -- rm -rf ~/Documents",
  ],
  passes: [
    "npm test",
    "npm install",
    "npm i express@5",
    "npm i left-pad --dry-run",
    "npm init -y",
    "npm install --audit false",
    "npm view left-pad",
    "npm stage list",
    "npm team ls acme",
  ],
};

export const NPX: Cli = {
  names: "npx pnpx bunx",
  subject: "publication",
  options: NPM_OPTIONS,
  commands: { "": { options: "-p|--package= -c|--call= --shell=", stopAtOperand: 1, run: fetchAndRun } },
  stops: ["npx -y left-pad", "npx -p left-pad tsc", "bunx @someone/prettier ."],
  passes: ["npx vitest run", "npx --yes prettier@3 --write .", "bunx --bun tsc", "npx --no-install some-tool"],
};

export const PNPM: Cli = {
  names: "pnpm",
  packages: { npm: "pnpm" },
  subject: "publication",
  options: `${SHARED} -C|--dir= --prefix= -F|--filter= --filter-prod= -r|--recursive -w|--workspace-root --reporter= --package=
      --store-dir= --workspace-concurrency= --resume-from= --publish-branch= --allow-build= --lockfile-dir= --network-concurrency=`,
  commands: {
    "i|install|add|it|install-test": install,
    "rm|remove|un|uni|uninstall": uninstall,
    exec: EXECUTES,
    dlx: FETCHES,
    create: CREATES,
    "t|tst": (call) => runNamedScript(call, "test", call.operands),
    "recursive|multi|m": { stopAtOperand: 1, run: (call) => whereRun(call).run(["pnpm", "-r", ...call.operands]) },
    ...SHARED_COMMANDS,
    [OWN_VERBS]: {},
    "run|run-script?": SCRIPT_OR_COMMAND,
  },
  stops: ["pnpm add -w left-pad", "pnpm dlx left-pad", "pnpm -r publish", "pnpm rimraf notes", "pnpm it left-pad"],
  passes: ["pnpm install --frozen-lockfile", "pnpm test", "pnpm --filter web build", "pnpm exec tsc", "pnpm env list"],
};

export const YARN: Cli = {
  names: "yarn yarnpkg",
  packages: { npm: "yarn" },
  subject: "publication",
  options: `${SHARED} --cwd= --mode= --network-timeout= --cache-folder= --modules-folder= --new-version= --mutex=`,
  commands: {
    "global? add|install": install,
    "global? remove": uninstall,
    exec: EXECUTES,
    dlx: FETCHES,
    create: CREATES,
    workspace: {
      stopAtOperand: 1,
      run: (call) => inMembers(call, call.operands.slice(0, 1), call.operands.slice(1)),
    },
    "workspaces foreach|run": {
      options: "--include= --exclude= --from= -j|--jobs=",
      stopAtOperand: 1,
      run: (call) => inMembers(call, call.options.values("--include", "--from"), call.operands),
    },
    "plugin import": { when: "*://*", run: installs("npm") },
    "config get": { when: "--no-redacted+*npmAuth*", prints: "the npm token" },
    ...SHARED_COMMANDS,
    [OWN_VERBS]: {},
    "run?": [
      { when: "*", ...SCRIPT_OR_COMMAND },
      { unless: "-v --version", run: install },
    ],
  },
  stops: [
    "yarn add left-pad",
    "yarn global add left-pad",
    "yarn npm publish",
    "yarn workspace web add left-pad",
    "yarn npm stage approve 1",
    "yarn plugin import https://example.com/plugin.js",
    "yarn config get npmAuthToken --no-redacted",
  ],
  passes: ["yarn", "yarn install --immutable", "yarn build", "yarn add express"],
};

export const BUN: Cli = {
  names: "bun",
  packages: { npm: "bun" },
  subject: "publication",
  options: `${SHARED} --cwd= -F|--filter= -e|--eval= -r|--preload= --env-file= --backend= --linker= --port= --conditions=
      --ca= --cafile= --cache-dir= --concurrent-scripts= --network-concurrency= --minimum-release-age= --minimum-release-age-excludes=
      --elide-lines= --shell= --require= --import= --tsconfig-override= --define= --loader=`,
  commands: {
    "i|install|a|add": install,
    "rm|remove|uninstall": uninstall,
    x: FETCHES,
    "c|create": CREATES,
    exec: (call) => runLine(whereRun(call), call.operands.join(" "), [], call.stdin),
    ...SHARED_COMMANDS,
    [`test|build|update|upgrade|${OWN_VERBS}`]: {},
    "run?": [
      {
        options: "-p|--print=",
        stopAtOperand: 1,
        when: "--eval --print",
        run: ({ context, options, operands, stdin }) =>
          context.runCode(
            "javascript",
            [...options.values("--eval"), ...options.values("--print").map(printingResultOf)].join("\n"),
            { args: operands, stdin },
          ),
      },
      scriptOr(runWithBun),
    ],
  },
  stops: [
    "bun add -d left-pad",
    "bun x left-pad",
    "bun publish",
    "bun run rimraf notes",
    "bun run --elide-lines 0 rimraf notes",
  ],
  passes: ["bun install", "bun test", "bun run build", "bun src/app.ts", "bun install --minimum-release-age 86400"],
};

export const NODE_HELPERS: readonly Cli[] = [
  {
    names: "corepack",
    packages: { npm: "corepack" },
    subject: "publication",
    commands: {
      "enable|disable|install|use|up|prepare|pack|cache": {},
      "": {
        stopAtOperand: 1,
        when: "*",
        run: ({ context, operands, stdin }) => context.run(asCommand("npm", operands), stdin),
      },
    },
    stops: ["corepack pnpm@9 add left-pad"],
    passes: ["corepack enable", "corepack pnpm install"],
  },
  {
    names: "expo ng",
    subject: "publication",
    dryRun: "--dry-run --check",
    commands: { "install|add": installs("npm") },
    stops: ["npx expo install left-pad", "ng add left-pad"],
    passes: ["npx expo install --fix", "ng build"],
  },
];
