import { describe } from "vitest";
import { createProject } from "../../../support/project.ts";

const TASKFILE = `version: '3'
includes:
  db: ./db
vars:
  OUT: dist
  FOUND:
    sh: some-tool --path
tasks:
  default:
    desc: Never runs rm -rf notes
    deps: [clean]
  clean:
    cmds:
      - rm -rf {{.OUT}} # not notes
      - '[ -d build ] || echo "none: yet"'
  short: rm -rf notes
  listed:
  - echo start
  - rm -rf notes
  block:
    aliases: [b]
    cmds:
      - |
        cd notes

        rm draft.md
  inside:
    dir: notes
    cmd: rm draft.md
  calls:
    cmds:
      - task: clean
        vars:
          OUT: notes
  after:
    deps:
      - task: "db:reset"
  late:
    cmds:
      - defer: rm -rf notes
  pass:
    cmds:
      - rm -rf {{.CLI_ARGS}}
  vague:
    cmds:
      - rm -rf {{.FOUND}}
      - '{{if .CI}}echo ci{{else}}(echo here){{end}}'
  loop:
    deps: [loop]
`;
const INCLUDED = "tasks:\n  reset:\n    cmds:\n      - cmd: dropdb shop\n  status: psql -l\n";

describe.each([
  ["a Taskfile", TASKFILE],
  ["a Taskfile saved on Windows", `\ufeff${TASKFILE.replaceAll("\n", "\r\n")}`],
])("%s", (_, text) => {
  createProject({ committed: { "Taskfile.yml": text, "db/Taskfile.yml": INCLUDED } }).expectVerdicts({
    allow: [
      "task",
      "task clean",
      "task -n short",
      "task --summary short",
      "task vague",
      "task loop",
      "task db:status",
      "task pass -- dist",
    ],
    ask: [
      "task short",
      "task listed",
      "task b",
      "task inside",
      "task calls",
      "task after",
      "task late",
      "task pass -- notes",
      "task clean OUT=notes",
      "cd /tmp && task -d ~/project short",
    ],
  });
});
