// Subcommands and task names that nobody has listed, but that say themselves that they destroy data: `db:reset`.
import type { Subject } from "../../../model/effect.ts";
import type { Context } from "../../context.ts";

/** Said of anything that holds data, these leave no doubt. */
const DESTROYS = /^(?:destroy|wipe|nuke|purge|obliterate|terminate|teardown)$/;
const REMOVES = /^(?:delete|del|remove|rm|drop|erase|truncate)$/;
/** Of a database these mean the loss of its rows. Of anything else they may mean a restart or a tidy-up. */
const EMPTIES = /^(?:reset|fresh|recreate|clear|empty|flush)$/;
const DATABASE = /^(?:db|database|keyspace|pg|postgres|mysql|mongo|mongodb|redis)s?$/;
const STORE =
  /^(?:cluster|volume|bucket|collection|topic|queue|backup|dataset|datasource|warehouse|tenant|vm|droplet|disk|infra|infrastructure)s?$/;
const EMPTIED = /^(?:(?:bucket|collection|queue|table)s?|indices)$/;
/** These hold data on a platform, but are also what any small tool calls its own things. */
const RESOURCE =
  /^(?:(?:table|schema|stream|snapshot|namespace|instance|server|machine|deployment|stack|project|app|application|site|service|environment|workspace|secret|vault|zone|domain|tunnel|env|space|org|organization|repo|function|store|pipeline|experiment)s?|data|storage|index|indexes|indices|repository)$/;
/** After one of these, the other words are a name or a topic. */
const OTHER_VERB =
  /^(?:help|man|docs?|list|ls|get|show|describe|status|info|logs?|search|find|grep|query|ask|explain|create|new|add|make|g|gen|generate|init|plan|preview|check|lint|validate|build|compile|install|edit|open|say|echo|print|test|commit|completions?)$/;
/** What is made again by itself, and parts of a store whose loss leaves the data. */
const SLIGHT =
  /^(?:(?:test|spec|mock|fixture|cache|lock|tag|label|config|context|plugin|alias|password|connection|stat|log)s?|testing|e2e|ci|tmp|temp|dry|dryrun|help)$/;
const NO_EFFECT =
  /^--?(?:h|help|dry[-_]?run|what-?if|noop|pretend|preview|simulate|plan|check)(?:=(?!false|none).*)?$/i;
const SKIPS_CONFIRMATION = /^(?:-[yf]|--(?:yes|force|all|confirm|auto-approve|no-?(?:input|confirm|prompt)))(?:=|$)/;
const SUBCOMMAND = /^[a-z][\w:.-]{0,60}$/i;
const FILE_NAME = /\.(?:[a-z]{1,3}|json|ya?ml|toml|html|java)$/i;
const WORDS_READ = 4;

/** How much is known of whoever owns the words. */
type Speaker = "platform" | "unknown";

function wordsOf(operand: string): string[] {
  if (!SUBCOMMAND.test(operand) || FILE_NAME.test(operand)) return [];
  return operand
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[ :._-]+/);
}

function isVerb(word: string): boolean {
  return DESTROYS.test(word) || REMOVES.test(word) || EMPTIES.test(word);
}

/** The verb must stand beside its noun: `db drop`, `drop-database`, `delete all volumes`. */
function lossIn(operands: readonly string[], isInsistent: boolean, speaker: Speaker): Subject | undefined {
  const parts = operands.slice(0, WORDS_READ).map(wordsOf);
  const verbPart = parts.findIndex((words) => words.some(isVerb));
  if (verbPart < 0) return;
  // Further along, `drop_table_users` is the name of a migration or a function, unless it follows a noun.
  const isName = verbPart > 0 && /^[^:]*(?:[-_.]|[a-z][A-Z])[^:]*$/.test(operands[verbPart] ?? "");
  if (isName && !DATABASE.test(operands[verbPart - 1] ?? "")) return;
  const words = parts.flatMap((part) => (part.length === 0 ? [""] : part)).filter((word) => word !== "all");
  const at = words.findIndex(isVerb);
  const [verb = "", before = "", after = ""] = [words[at], words[at - 1], words[at + 1]];
  if (words.slice(0, at).some((word) => OTHER_VERB.test(word))) return;
  const command = parts.slice(0, verbPart + 1).flat();
  if (command.some((word) => SLIGHT.test(word)) || /^caches?$/.test(after)) return;
  // In `image rm postgres` and `remove db` the last word is only a name.
  const isNounAfter = parts[verbPart]?.at(-1) !== verb || (at === 0 && !/^(?:remove|rm)$/.test(verb));
  const names = (noun: RegExp): boolean => noun.test(before) || (isNounAfter && noun.test(after));
  if (names(DATABASE)) return "database";
  if (EMPTIES.test(verb)) return names(EMPTIED) || /^migrat/.test(before) ? "database" : undefined;
  if (names(STORE)) return "infrastructure";
  const isSure = speaker === "platform" || isInsistent;
  if (names(RESOURCE) && (isSure || DESTROYS.test(verb) || /^(?:drop|truncate)$/.test(verb))) return "infrastructure";
  return at === 0 && isSure && /^(?:destroy|wipe|nuke|obliterate|teardown)$/.test(verb) ? "infrastructure" : undefined;
}

/** Reports a run whose leading operands say that it destroys data. `args` are all its words, options included. */
export function notePlainLoss(
  context: Context,
  name: string,
  operands: readonly string[],
  args: readonly string[] = [],
  speaker: Speaker = "unknown",
): void {
  const isInsistent = args.some((arg) => SKIPS_CONFIRMATION.test(arg));
  const subject = lossIn(operands, isInsistent, speaker);
  if (subject === undefined || args.some((arg) => NO_EFFECT.test(arg))) return;
  context.alter(
    subject,
    `Runs ${[name, ...operands.slice(0, WORDS_READ)].join(" ")}, which by its own words destroys data.`,
    "Check what it removes and where, and back that up first.",
  );
}
