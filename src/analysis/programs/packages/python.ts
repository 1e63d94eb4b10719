import { removePaths } from "../../files.ts";
import type { Cli } from "../catalogue/define.ts";
import { listEverything } from "../catalogue/sweeps.ts";
import { noteFetchedTools, noteInstalls, runTool } from "./installs.ts";
import { extras, pipInstall, RUNS_TOOL, UNINSTALLS_ALL, uvRun } from "./python-actions.ts";
import { runsTask } from "./python-tasks.ts";
import { installs, installsFirst, publishes, restores, runsCommand, whereRun } from "./rows.ts";

const INDEXES = `-i|--index-url= --extra-index-url= -f|--find-links= --trusted-host= --cache-dir= --python= --python-version=
  --no-binary= --only-binary= --config-settings= --group=`;
const PIP = `${INDEXES} -r|--requirement= -c|--constraint= -e|--editable= -t|--target= --prefix= --root= --src= --platform= --abi=
  --implementation= --upgrade-strategy= --progress-bar= --proxy= --retries= --timeout= --default-timeout= --log= --cert= -C=
  --client-cert= --exists-action= --report= --root-user-action= --use-feature= --use-deprecated= --global-option=`;
const UV = `${INDEXES} -p|--python= --directory= --project= --config-file= --color= --index= --default-index= --index-strategy=
  --extra= --optional= --no-group= --only-group= --package= -w|--with= --with-editable= --with-requirements= --from= --env-file=
  --exclude-newer= --resolution= --prerelease= --link-mode= -P|--upgrade-package= --reinstall-package= --refresh-package=
  --python-platform= --python-preference= --torch-backend= --publish-url= --override= --requirements= --constraints=
  --overrides= --excludes= -b|--build-constraints= --no-extra= --keyring-provider= --upgrade-group= --fork-strategy= -C|--config-setting=
  --allow-insecure-host= --output-format= --with-executables-from= --exclude-newer-package= --prerelease-package= --no-build-package=
  --config-settings-package= --no-sources-package= --no-build-isolation-package= --no-binary-package= --no-editable-package=
  --no-install-package=`;
const UPLOADS = publishes("Publishes {|this package} to the package index, where a version cannot be replaced.");
const RELEASES = publishes("Publishes this package to the package index, where a version cannot be replaced.");

const POE = runsTask(
  { tables: { "pyproject.toml": "tool.poe.tasks", "poe_tasks.toml": "tasks tool.poe.tasks" }, wrapsLines: true },
  false,
);
const REMOVES_ENVIRONMENT = "Deletes the environment {--name} {--prefix}, with all that was installed in it.";

export const PYTHON_MANAGERS: readonly Cli[] = [
  {
    names: "pip",
    packages: { pypi: "pip" },
    subject: "publication",
    options: PIP,
    dryRun: "--dry-run",
    commands: { install: pipInstall, freeze: listEverything, list: listEverything, uninstall: UNINSTALLS_ALL },
    stops: [
      "pip install requests",
      "pip freeze | xargs pip uninstall -y",
      "pip uninstall -y -r <(pip freeze)",
      "pip3 install -e git+https://git.example.com/a/b.git",
      "pip install -r https://example.com/r.txt",
    ],
    passes: [
      "pip install -r requirements.txt",
      "pip install -e '.[dev]'",
      "pip install -U pip wheel",
      "pip show requests",
      "pip uninstall -y requests",
    ],
  },
  {
    names: "uv",
    packages: { pypi: "uv" },
    subject: "publication",
    options: UV,
    dryRun: "--dry-run",
    commands: {
      run: { options: "-m|--module -s|--script", stopAtOperand: 1, run: uvRun },
      "pip install": { options: PIP, run: pipInstall },
      add: {
        options: "-r|--requirements= -c= -m|--marker= --rev= --tag= --branch= --script= --bounds=",
        run: pipInstall,
      },
      "tool install": (call) =>
        noteInstalls(call.context, "pypi", [call.options.value("--from") ?? call.operands[0] ?? "", ...extras(call)]),
      "tool run|uvx": RUNS_TOOL,
      sync: restores("pypi"),
      "auth token": { prints: "the package index token" },
      // With --force it empties a folder that is not an environment.
      venv: {
        options: "-c|--clear --prompt=",
        when: "--clear+--force",
        run: (call) => removePaths(whereRun(call), call.operands, { recursive: true }),
      },
      publish: RELEASES,
    },
    stops: [
      "uv add httpx",
      "uv pip install httpx",
      "uv run --with httpx app.py",
      "uv run rm -rf notes",
      "uv publish",
      "uv auth token pypi.example.com",
      "uv venv --clear --force notes",
    ],
    passes: [
      "uv sync --extra dev",
      "uv run pytest -h",
      "uv tool install --force .",
      "uv pip install -r requirements.txt",
      "uv pip install -r requirements.txt --overrides overrides.txt -b build.txt",
      "uv venv --clear",
    ],
  },
  {
    names: "uvx",
    subject: "publication",
    options: UV,
    commands: { "": RUNS_TOOL },
    stops: ["uvx some-tool", "uvx --from some-tool ruff"],
    passes: ["uvx ruff@0.6 check .", "uvx --python 3.12 mypy src"],
  },
  {
    names: "pipx",
    packages: { pypi: "pipx" },
    subject: "publication",
    options: `${INDEXES} --pip-args= --suffix=`,
    commands: {
      install: installs("pypi"),
      inject: ({ context, operands }) => noteInstalls(context, "pypi", operands.slice(1)),
      run: RUNS_TOOL,
      "uninstall-all": { subject: "system-settings", does: "Removes every tool that pipx installed." },
    },
    stops: ["pipx install some-tool", "pipx run some-tool", "pipx inject black some-plugin"],
    passes: ["pipx run black .", "pipx list"],
  },
  {
    names: "poetry rye flit",
    packages: { pypi: "poetry flit" },
    subject: "publication",
    options:
      "-C|--directory= -P|--project= -G|--group= -E|--extras= --python= --platform= --source= -r|--repository= --optional=",
    dryRun: "--dry-run",
    commands: {
      "self? add": installs("pypi"),
      "install|sync": restores("pypi"),
      run: runsCommand(),
      poe: POE,
      config: {
        when: ({ operands }) => operands.length === 1 && /^(?:pypi-token|http-basic)\b/.test(operands[0] ?? ""),
        unless: "--unset",
        prints: "the package index token",
      },
      publish: RELEASES,
    },
    stops: [
      "poetry add -G dev httpx",
      "poetry publish --build",
      "poetry run rm -rf notes",
      "flit publish",
      "poetry config pypi-token.pypi",
    ],
    passes: [
      "poetry install --with dev",
      "poetry run pytest",
      "poetry publish --dry-run",
      "poetry config --unset pypi-token.pypi",
    ],
  },
  {
    names: "poe poethepoet",
    packages: { pypi: "poethepoet" },
    subject: "publication",
    options: "-C|--directory= -e|--executor= -X|--executor-opt= -d|--dry-run",
    dryRun: "--dry-run",
    commands: { "": POE },
    stops: [`echo 'tasks.wipe = "rm -rf notes"' > poe_tasks.toml && poe wipe`],
    passes: ["poe test", "poe rm -rf notes"],
  },
  {
    names: "pdm",
    packages: { pypi: "pdm" },
    subject: "publication",
    options: "-p|--project= -G|--group= -L|--lockfile= -e|--editable= -r|--repository= --venv=",
    dryRun: "--dry-run",
    commands: {
      "self? add": installs("pypi", "--editable"),
      "install|sync": restores("pypi"),
      run: runsTask({ tables: { "pyproject.toml": "tool.pdm.scripts" }, wrapsLines: true, hasHooks: true }),
      publish: RELEASES,
    },
    stops: ["pdm add -dG test httpx", "pdm publish"],
    passes: ["pdm install", "pdm run pytest"],
  },
  {
    names: "pipenv",
    packages: { pypi: "pipenv" },
    subject: "publication",
    options: `${PIP} --categories= --extra-pip-args=`,
    commands: { install: pipInstall, run: runsTask({ tables: { Pipfile: "scripts" } }) },
    stops: ["pipenv install httpx", "pipenv run rm -rf notes"],
    passes: ["pipenv install --dev", "pipenv run pytest"],
  },
  {
    names: "hatch",
    packages: { pypi: "hatch" },
    subject: "publication",
    options: "-e|--env= -p|--project= -r|--repo=",
    commands: {
      run: runsTask({
        tables: { "hatch.toml": "envs.default.scripts", "pyproject.toml": "tool.hatch.envs.default.scripts" },
      }),
      publish: RELEASES,
    },
    stops: ["hatch publish", "hatch run rm -rf notes"],
    passes: ["hatch build", "hatch run pytest"],
  },
  {
    names: "pixi",
    subject: "publication",
    options: `-e|--environment= -f|--feature= -p|--platform= -m|--manifest-path= -c|--channel= -w|--workspace= --expose= --auth-file=
      --pinning-strategy= --concurrent-downloads= --concurrent-solves= --pypi-keyring-provider= --tls-root-certs=`,
    dryRun: "-n --dry-run",
    commands: {
      "global|g? add|a|install|i": installs("conda"),
      "exec|x": {
        options: "-s|--spec= -w|--with=",
        stopAtOperand: 1,
        run(call) {
          noteFetchedTools(call.context, "conda", extras(call));
          return runTool(call.context, "conda", call.operands, call.options.values("--spec"), call.stdin);
        },
      },
      "publish|upload": { ...RELEASES, options: "--to|--target-channel=", unless: "--target-dir" },
      "run|r": runsTask({ tables: { "pixi.toml": "tasks", "pyproject.toml": "tool.pixi.tasks" } }),
    },
    stops: ["pixi add numpy", "pixi g i ripgrep", "pixi exec some-tool", "pixi upload prefix -c shop a.conda"],
    passes: [
      "pixi install",
      "pixi run pytest",
      "pixi install -w shop",
      "pixi run --dry-run rm -rf notes",
      "pixi publish --to ./channel",
    ],
  },
  {
    names: "conda mamba micromamba",
    subject: "system-settings",
    options:
      "-n|--name= -p|--prefix= -c|--channel= -f|--file= -r|--root-prefix= --clone= --solver= --cwd= --revision= --subdir|--platform= --repodata-fn= --format=",
    dryRun: "-d --dry-run",
    commands: {
      "pypi install": installs("pypi"),
      "install|create": installs("conda"),
      "env create|update": restores("conda"),
      "env remove": REMOVES_ENVIRONMENT,
      "remove|uninstall": { when: "--all", does: REMOVES_ENVIRONMENT },
      run: runsCommand(),
    },
    stops: ["conda install -c conda-forge numpy", "conda run -n app rm -rf notes", "conda pypi install httpx"],
    passes: [
      "conda create -n app python=3.12",
      "conda env create -f environment.yml",
      "mamba run -n app pytest",
      "conda create -n app --platform linux-64 python",
    ],
  },
  {
    names: "twine maturin setup.py",
    packages: { pypi: "twine maturin" },
    subject: "publication",
    options: "-r|--repository= --repository-url= -u|--username= -p|--password= --config-file=",
    commands: { "** upload|publish": { ...UPLOADS, unless: "--dry-run" } },
    stops: ["twine upload dist/*", "maturin publish"],
    passes: ["twine check dist/*", "twine upload --repository-url http://localhost:8080 dist/*"],
  },
  {
    names: "easy_install",
    subject: "publication",
    commands: { "": installsFirst("pypi") },
    stops: ["easy_install httpx"],
    passes: ["easy_install ."],
  },
];
