import { describe } from "vitest";
import { createProject } from "../../../support/project.ts";

const PYPROJECT = `[tool.poe.tasks]
pytest = "pytest -x"
clean = "rm -rf dist"
wipe = { shell = "cd notes && rm -rf ." }
wrapped = """
  rm -rf dist # built
    notes
"""
check = ["pytest", "clean"]
release = ["check", { ref = "wipe" }]
after = { cmd = "pytest", deps = ["wipe"] }
inside = { cmd = "rm draft.md", cwd = "notes" }
db-reset = { script = "shop.database:reset" }
serve = { script = "shop.app:serve" }
loop = ["loop", "check"]

[tool.pdm.scripts]
lint = "ruff check"
remove = "rm -rf {args:dist}"
all = { composite = ["lint", "remove notes"] }
build = "python -m build"
pre_build = "rm -rf notes"

[tool.hatch.envs.default.scripts]
wipe = "- rm -rf notes"
all = ["pytest {args}", "wipe"]
test = ["pytest {args}", "rm -rf dist"]

[tool.pixi.tasks]
wipe = { cmd = ["rm", "-rf", "notes"] }
all = { depends-on = [{ task = "wipe" }] }
test = "pytest"
`;

describe.each([
  ["as typed", PYPROJECT],
  ["with a BOM and CRLF", `\uFEFF${PYPROJECT.replaceAll("\n", "\r\n")}`],
])("tasks in a pyproject.toml %s", (_, text) => {
  createProject({ committed: { "pyproject.toml": text } }).expectVerdicts({
    ask: [
      "poe wipe",
      "poe wrapped",
      "poe clean notes",
      "uv run poe release",
      "poetry poe after",
      "poe inside",
      "poe db-reset",
      "cd /tmp && poe -C ~/project wipe",
      "pdm run remove notes",
      "pdm run all",
      "pdm run build",
      "hatch run all",
      "pixi run all",
    ],
    allow: [
      "poe",
      "poe pytest",
      "poe check notes",
      "poe serve",
      "poe loop",
      "poe -d wipe",
      "pdm run remove",
      "pdm run lint notes",
      "hatch run test notes",
      "pixi run test",
    ],
  });
});
