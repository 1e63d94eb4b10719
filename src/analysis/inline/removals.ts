// Deletes through ORMs and cloud SDKs. Their objects come from code that is not read, so the call's spelling decides.
import { BACK_UP_FIRST, runSql } from "../programs/catalogue/sql/session.ts";
import type { Process } from "./process.ts";
import type { Node, NodeOf } from "./syntax/tree.ts";
import { isA, textOf, type Value } from "./values.ts";

const LONGEST_CHAIN = 8;
const OF_INTEREST = /delete|destroy|drop|flush|truncate|terminate|purge|execute|query|^(?:del|neq|raw|sync)$/i;
const EMPTIES_DATABASE =
  /\.(?:flush(?:all|db)|drop_?database|drop_all|drop_?collection|delete_?collection)\(…?\)$|sequelize\.(?:drop|truncate)\(/i;
const EMPTIES_MODEL = [
  /\.objects(?:\.all\(\))?\.delete\(\)$/,
  /\.query(?:\(…\))?\.delete\(\)$/,
  // Supabase refuses a delete with no filter, so people give one that every row passes.
  /\.(?:from|table)\(…\)\.delete\(\)\.neq\(…\)$/,
  /\.delete(?:Many|_many)\(\)$/,
  /^[A-Z]\w*(?:\.(?:all|unscoped)(?:\(\))?)?\.(?:delete_all|destroy_all|truncate)\(\)$/,
  /^(?:knex|db)\(…\)\.(?:del|delete|truncate)\(\)$/,
  /(?:\bdb\.\w+|\.collection\(…\))\.drop\(\)$/,
];
const RUNS_SQL = /^(?:execute|query|raw|\$(?:execute|query)Raw(?:Unsafe)?)$/;
const CHANGES_TABLES = /^\s*(?:drop|truncate|delete|update|alter|create)\s/i;
const CLOUD_REMOVAL = /^(?:batch_)?(?:delete|terminate|purge)_\w+$|^delete$|^(?:Delete|Terminate|Purge)\w+Command$/;
const ROUTINE_REMOVAL = /message|tag/i;

/** No argument, or only filters that are empty: `{}` and `{ where: {} }`. */
function selectsAll(args: readonly Node[]): boolean {
  return args.every((arg) =>
    arg.is === "pair" ? selectsAll([arg.value]) : arg.is === "list" && arg.keyed && selectsAll(arg.items),
  );
}

/** Such as `User.objects.filter(…).delete()`. */
function spelled(node: Node, links = LONGEST_CHAIN): string {
  if (links === 0) return "";
  if (node.is === "name") return node.name;
  if (node.is === "call") return `${spelled(node.callee, links - 1)}(${selectsAll(node.args) ? "" : "…"})`;
  if (node.is !== "member") return "";
  return `${spelled(node.of, links - 1)}.${node.key.is === "literal" ? textOf(node.key.value) : "_"}`;
}

/** Statements are read together at the end, as those of a known driver are. */
function noteStatement(process: Process, statement: string): void {
  const { context, statements } = process;
  if (statements.push(statement) === 1) process.atExit.push(() => runSql(context, "other", statements));
}

/** `target` is what is called, or the object whose `method` is. */
export function noteRemoval(
  process: Process,
  node: NodeOf<"call">,
  target: Value,
  method: string | undefined,
  [first]: readonly Value[],
): void {
  const name = method ?? (isA("thing", target) ? target.name.slice(target.name.lastIndexOf(".") + 1) : "");
  const isFollowed = isA("dictionary", target) || (isA("thing", target) && target.write !== undefined);
  if (isFollowed || !OF_INTEREST.test(name)) return;
  const { context } = process;
  const call = spelled(node);
  const isOn = (option: string): boolean => isA("dictionary", first) && first.entries.get(option) === true;
  if (RUNS_SQL.test(name)) {
    if (CHANGES_TABLES.test(textOf(first))) noteStatement(process, textOf(first));
  } else if (CLOUD_REMOVAL.test(name) && process.usesCloud && !ROUTINE_REMOVAL.test(name)) {
    context.alter(
      "infrastructure",
      `Calls ${call}, which removes cloud resources or their data.`,
      "Check the account and the target, and let the user confirm.",
    );
  } else if (EMPTIES_DATABASE.test(call) || (name === "sync" && /sequelize/i.test(call) && isOn("force"))) {
    context.alter("database", `Calls ${call}, which empties or drops a database or a collection.`, BACK_UP_FIRST);
  } else if (EMPTIES_MODEL.some((pattern) => pattern.test(call)) || (name === "destroy" && isOn("truncate"))) {
    context.alter("database", `Calls ${call}, which deletes every record of a model.`, BACK_UP_FIRST);
  }
}
