// Checks word expansion against real bash. Only printf is ever run, on words built from the harmless pieces below.
import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { analyse } from "../../../src/analysis/index.ts";
import { createWorkspace } from "../../../src/workspace/index.ts";
import { createProject } from "../../support/project.ts";

const { project, env } = createProject();

const SET_UP = `a='one two'; e=; p=src/lib/app.test.ts; g='*.md'; list=(x 'y z' ''); name=a; set -- first 'second arg'`;
const PIECES = [
  ...[
    "x",
    "src/",
    ".",
    "-",
    "'a b'",
    "''",
    '""',
    '"a  b"',
    "\\ ",
    "\\*",
    "\\$a",
    '"\\$a\\\\"',
    "$'\\x41\\t'",
    "'$a'",
    "=",
    ",",
  ],
  ...["${a}", '"$a"', "${e}", '"$e"', "${g}", '"$g"', "${1}", "${2}", '"$@"', '"$*"', "$#", "${!name}", "${#a}"],
  ...['"${list[@]}"', "${list[1]}", '"${list[*]}"', "${#list[@]}", '"${list[@]:1}"', '"${@:2}"'],
  ...["${e:-fallback}", '"${e:-a b}"', "${e:-a b}", "${e-unused}", "${a:+set}", "${e:+unused}", "${a:?}"],
  ...[
    "${p%/*}",
    "${p%%.*}",
    "${p#*/}",
    "${p##*/}",
    "${p/app/x}",
    "${p//\\//_}",
    "${p//[aeiou]/}",
    "${p/#src/x}",
    "${p:4:3}",
    "${p: -2}",
    "${p^^}",
    "${p^}",
  ],
  ...["{a,b}", "{1..3}", "{a,{b,c}}", "{,x}", "{a}", '{"a b",c}', "{a\\,b,c}", "*", "*.md", "s?c", "[rs]*", "[!a-z]*"],
  ...["$(echo a b)", '"$(echo a b)"', "`echo c`", "$(printf '%s\\n' a b)", "$(basename $p .ts)", "$(dirname $p)"],
];

function oursFor(words: string) {
  const command = `${SET_UP}; show ${words}`;
  const call = {
    tool: "Bash",
    args: {},
    cwd: project,
    operations: [{ kind: "shell", language: "bash", command } as const],
  };
  return analyse(call, createWorkspace({ cwd: project, env })).findLast(
    (effect) => effect.kind === "run" && effect.program === "show",
  );
}

it("expands words as bash does", async () => {
  const word = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""));
  const samples = [
    ...PIECES,
    "~",
    "~/x",
    "'~'",
    "x~",
    "~:/x",
    "a=~/b",
    ...(await fc.sample(word, { seed: 7, numRuns: 1500 })),
  ];
  const script = `${SET_UP}\n${samples.map((each) => `printf '%s\\0' start ${each}; printf '\\1'`).join("\n")}`;
  const printed = execFileSync("bash", [], {
    input: script,
    cwd: project,
    env: { ...env, LC_ALL: "C" },
    encoding: "utf8",
  }).split("\x01");
  for (const [at, each] of samples.entries()) {
    expect(oursFor(each), each).toMatchObject({ args: printed[at]?.split("\0").slice(1, -1) });
  }
});
