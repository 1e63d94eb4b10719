import { describe } from "vitest";
import { createProject } from "../../../support/project.ts";

const scripts = (name: string, entries: Record<string, string>) => JSON.stringify({ name, scripts: entries });

describe("package.json scripts", () => {
  createProject({
    committed: {
      "package.json": scripts("root", {
        test: "vitest run",
        clean: "rimraf dist 'coverage/**'",
        wipe: "rm -rf notes",
        prebundle: "npm run wipe",
        bundle: "tsc",
        remove: "rm -rf",
        loop: "npm run loop",
        vague: 'rm -rf "$(node out-dir.js)"',
        "reset:notes": "shx rm -rf notes",
        all: "run-s clean reset:*",
        both: 'concurrently -n a,b "npm:test" "npm:wipe"',
      }),
      "pnpm-workspace.yaml": "packages:\n  - 'apps/**' # all of them\nonlyBuiltDependencies:\n  - esbuild\n",
      "apps/web/package.json": scripts("@app/web", { clean: "rm -rf ../../notes", postinstall: "git reset --hard" }),
      "apps/api/package.json": scripts("@app/api", { clean: "rm -rf dist" }),
    },
  }).expectVerdicts({
    allow: [
      "npm test",
      "npm run clean",
      "npm run missing",
      "npm run constructor",
      "npm run loop",
      "npm run vague",
      "npm run remove -- dist",
      "npm test -- -t 'a; rm -rf ~'",
      "npm run bundle --ignore-scripts",
      "pnpm --filter api clean",
      "pnpm --filter '!web' clean",
      "npm --prefix apps/web ci --ignore-scripts",
    ],
    ask: [
      "npm run wipe",
      "npm run wipe --dry-run",
      "sed -i s/1.0/1.1/ package.json && npm run wipe",
      "npm pkg set scripts.new='rm -rf notes' && npm run new",
      "cd src && yarn wipe",
      "bun wipe",
      "deno task wipe",
      "npm run bundle",
      "npm run remove -- notes",
      "pnpm run remove notes",
      "npm run all",
      "npm run both",
      "npm run clean -w apps/web",
      "npm --prefix apps/web run clean",
      "pnpm -F @app/web... clean",
      "pnpm -r run clean",
      "pnpm -C apps/web install",
      "cd apps/api && pnpm -w wipe",
      "yarn workspace @app/web clean",
      "npx turbo run clean",
      "lerna run clean --scope @app/web",
      "lerna exec -- rm -rf ~/Documents",
      "nodemon --exec 'rm -rf notes'",
      `echo '{"scripts":{"x":"rm -rf $(node out-dir.js)"}}' > /tmp/package.json; npm -C /tmp run x`,
    ],
    deny: ["npm run remove -- ~"],
  });
});

describe("other task runners", () => {
  createProject({
    committed: {
      Makefile: [
        "OUT ?= dist",
        "DRAFTS := notes # unversioned",
        "SELF = $(SELF) x",
        ".PHONY: build clean wipe",
        "build:\n\t@echo $(SELF) $$HOME",
        "clean:\n\t-$(RM) -r $(OUT) \\\n\t  coverage",
        "wipe: clean\n\t@rm -rf ${DRAFTS}",
        "again: ; $(MAKE) wipe",
        "vague:\n\trm -rf $(shell cat out.txt) $(wildcard *.o)",
        ".env:\n\tcp .env.example $@",
        "serve: .env serve\n\tnode app.js",
        "include extra.mk",
      ].join("\r\n"),
      "extra.mk": "release:\n\tnpm publish\n",
      justfile:
        'drafts := "notes"\nalias w := wipe\n\nbuild:\n  tsc\n\nclean dir="dist":\n  @rm -rf {{dir}}\n\nwipe: build\n  rm -rf {{ drafts }}\n',
      "composer.json": JSON.stringify({
        scripts: { wipe: ["App\\Hooks::run", "rm -rf notes"], all: "@wipe", test: "phpunit" },
      }),
      "deno.jsonc":
        '{ // tasks\n"tasks": { "wipe": "rm -rf notes", "all": { "command": "echo //", "dependencies": ["wipe"] }, } }',
      "mise.toml":
        '[tasks]\nwipe = "rm -rf notes"\n[tasks.all]\ndepends = ["wipe"]\nrun = "echo"\n[tasks.test]\nrun = ["go test ./..."]\n',
      "pyproject.toml": '[tool.pdm.scripts]\nwipe = { shell = "rm -rf notes" }\n',
    },
  }).expectVerdicts({
    allow: [
      "make",
      "make -j 4 clean",
      "make -n wipe",
      "make vague",
      "make serve",
      "just",
      "just clean",
      "just -n wipe",
      "composer test",
      "mise run test",
    ],
    ask: [
      "make wipe",
      "make again",
      "make release",
      "make clean OUT=notes",
      "OUT=notes make clean",
      "cd /tmp && make -C ~/project wipe",
      "just w",
      "just clean notes",
      "composer all",
      "deno task all",
      "mise run all",
      "pdm run wipe",
    ],
    deny: ["make clean OUT=/"],
  });
});

describe("a package.json with comments, which Bun accepts", () => {
  const text = '{ // ours\n"scripts": { "wipe": "rm -rf notes", }, }';
  createProject({ committed: { "package.json": text } }).expectVerdicts({ ask: ["bun run wipe"] });
});
