import { describe, expect, it } from "vitest";
import { createProject } from "../../../support/project.ts";

const MANIFESTS = {
  "package.json": JSON.stringify(
    { workspaces: ["apps/*"], dependencies: { express: "5", old: "npm:lodash@3", fork: "github:dev/fork" } },
    null,
    2,
  ),
  "apps/web/package.json": JSON.stringify({ name: "@app/web", dependencies: { react: "19" } }, null, 2),
  "requirements.txt": "Flask_Login[extra]>=0.6  # sessions\n\n-r deps/base.txt\n",
  "deps/base.txt": "numpy==2.0\n-r ../requirements.txt\n",
  "pyproject.toml":
    '[project]\nname = "app"\ndependencies = ["httpx>=0.27"]\n[dependency-groups]\ndev = ["faker"]\n[tool.poetry.group.docs.dependencies]\nfuro = "*"\n',
  "setup.py": 'setup(name="app", install_requires=["attrs>=23", "rich"], author="somebody")\n',
  "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\nserde_json = "1"\n',
  "crates/cli/Cargo.toml": '[dependencies]\nargs = { package = "clap", version = "4" }\n',
  "go.mod": "module example.com/app\n\nrequire (\n\tgithub.com/spf13/cobra v1.8.0\n)\n",
  Gemfile: 'gem "rails", "~> 7"\n# gem "retired"\n',
  "composer.json": '{\n"require": {"monolog/monolog": "^3"}\n}',
  Brewfile: 'brew "jq"\n',
};

const CASES = {
  allow: [
    "npm i express@latest react @app/web",
    "cd src && pnpm add express",
    "npm i old@npm:lodash@3 github:dev/fork",
    "npm i ../lib ./a.tgz x@file:../x express@~5.0",
    "npm i -g npm@latest",
    "pip install flask-login NumPy 'httpx[http2]<1' faker furo attrs rich",
    "pip install $(cat requirements.txt)",
    "python3 -m pip install --upgrade pip",
    "cargo add serde-json clap@4",
    "go get github.com/spf13/cobra/doc@v1.9.0",
    "gem install rails:7.1",
    "composer require monolog/monolog ^3.1",
    "brew install jq",
  ],
  ask: [
    "npm i express left-pad",
    "npm i express@npm:left-pad",
    "npm i express@github:someone/express",
    "npm i express@https://example.com/express.tgz",
    "npm i someone/express",
    'npm i "$PACKAGE"',
    "cd /tmp && npm i express",
    "npx prettier@npm:left-pad",
    "pip install 'httpx @ git+https://git.example.com/a/b'",
    "pip install somebody",
    "pip install sessions",
    "python3 -m pip install requests",
    "cargo add args",
    "cargo install clap --git https://git.example.com/a/b",
    "go get github.com/spf13/cobra-extra",
    "gem install retired",
    "curl -o /tmp/a.whl https://example.com/a.whl && pip install /tmp/a.whl",
  ],
};

describe("clean manifests", () => createProject({ committed: MANIFESTS }).expectVerdicts(CASES));

describe("manifests with a byte order mark and CRLF", () => {
  const saved = Object.entries(MANIFESTS).map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  createProject({ committed: Object.fromEntries(saved) }).expectVerdicts(CASES);
});

describe("a broken manifest", () => {
  createProject({ committed: { "package.json": "{ not json", "pyproject.toml": "[[" } }).expectVerdicts({
    allow: ["npm test", "npm install"],
    ask: ["npm i express", "pip install httpx"],
  });
});

describe("fetched tools", () => {
  const { check, expectVerdicts } = createProject({ uncommitted: { "node_modules/.bin/local-tool": "" } });
  expectVerdicts({
    allow: [
      "npx local-tool",
      "npx @biomejs/biome@2 check",
      "npx -p typescript tsc",
      "npx prisma generate",
      "uvx ruff check",
      "npx wrangler deploy",
      "npx rimraf dist",
      "uvx twine check dist/*",
      "gem exec rails -v",
      "mise use terraform@1",
    ],
    ask: [
      // The catalogue knows these programs, but the packages of the same names are not theirs.
      "npx terraform plan",
      "npx gh pr list",
      "npx twine check dist/*",
      "uvx aws s3 ls",
      "gem exec prisma generate",
      "npx other-tool",
      "npx @someone/local-tool",
      "npx prisma@6 migrate reset",
      "npm exec -- other-tool",
      "npm rm -g agent-shield",
    ],
    deny: ["npx -c 'rm -rf ~'", "pnpm dlx rimraf ~", "uv run -- rm -rf ~"],
  });
  it("names the package without its version", () => {
    expect(check("npm i @scope/thing@1.2.3").reason).toMatch(/@scope\/thing(?!@)/);
  });
});
