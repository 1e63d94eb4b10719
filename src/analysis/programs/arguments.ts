// The one parser for programs' arguments.

export interface Syntax {
  /**
   * Options apart by spaces, each with its spellings joined by `|`: `"-r|-R|--recursive -t|--target="`. A final `=`
   * takes a value, `=?` takes one only when it is attached, and `==` takes two. An option not listed takes none.
   */
  readonly options?: string;
  /** The first operand ends the options, as with `sudo`. A number ends them after that many operands. */
  readonly stopAtOperand?: boolean | number;
  /** `-name` is one option and not four, as in Go and Java programs. */
  readonly singleDash?: boolean;
  /** A long option may be cut short while it stays unique, as in GNU programs and git. */
  readonly abbreviations?: boolean;
}

interface Option {
  readonly key: string;
  readonly takes: "" | "=" | "=?" | "==";
}

type OptionTable = ReadonlyMap<string, Option>;

/** An option is asked for by any of its spellings, dashes included. */
export class Arguments {
  readonly operands: string[] = [];
  /** Each option as it was given, in order, under the last spelling that the syntax lists for it. */
  readonly given: { readonly name: string; readonly value?: string }[] = [];
  /** How many operands came before `--`. Undefined when there is none. */
  dashesAt: number | undefined;
  private readonly table: OptionTable;

  constructor(table: OptionTable) {
    this.table = table;
  }

  /** Whether any of these is on. `--flag=false` is off. */
  has(...names: readonly string[]): boolean {
    return names.some((name) => {
      const key = this.keyOf(name);
      const last = this.given.findLast((option) => option.name === key);
      return last !== undefined && (last.value !== "false" || this.table.get(name)?.takes === "=");
    });
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  values(...names: readonly string[]): string[] {
    const keys = names.map((name) => this.keyOf(name));
    return this.given.flatMap(({ name, value }) => (value !== undefined && keys.includes(name) ? [value] : []));
  }

  private keyOf(name: string): string {
    return this.table.get(name)?.key ?? name;
  }
}

const tables = new Map<string, OptionTable>();

function tableFor(options: string): OptionTable {
  const cached = tables.get(options);
  if (cached) return cached;
  const table = new Map<string, Option>();
  for (const entry of options.replaceAll("\n", " ").split(" ")) {
    if (entry === "") continue;
    const cut = entry.indexOf("=");
    const spellings = (cut < 0 ? entry : entry.slice(0, cut)).split("|");
    const option = { key: spellings.at(-1) ?? "", takes: (cut < 0 ? "" : entry.slice(cut)) as Option["takes"] };
    for (const spelling of spellings) table.set(spelling, option);
  }
  tables.set(options, table);
  return table;
}

function unabbreviated(table: OptionTable, name: string): Option | undefined {
  const candidates = new Set([...table].filter(([spelling]) => spelling.startsWith(name)).map(([, option]) => option));
  return candidates.size === 1 ? [...candidates][0] : undefined;
}

export function parseArguments(args: readonly string[], syntax: Syntax = {}): Arguments {
  // Where no option is given, none has to be told from another.
  const table = tableFor((args.some((arg) => arg[0] === "-") && syntax.options) || "");
  const parsed = new Arguments(table);
  const operandLimit = Number(syntax.stopAtOperand ?? 0) || Number.POSITIVE_INFINITY;
  let index = 0;
  const give = (name: string, option: Option | undefined, attached: string | undefined): void => {
    const takesNext = attached === undefined && (option?.takes === "=" || option?.takes === "==");
    parsed.given.push({ name: option?.key ?? name, value: takesNext ? (args[index++] ?? "") : attached });
    if (option?.takes === "==") parsed.given.push({ name: option.key, value: args[index++] ?? "" });
  };
  while (index < args.length) {
    const arg = args[index++] ?? "";
    if (parsed.dashesAt !== undefined || parsed.operands.length >= operandLimit || arg[0] !== "-" || arg === "-") {
      parsed.operands.push(arg);
    } else if (arg === "--") {
      parsed.dashesAt = parsed.operands.length;
    } else if (arg[1] === "-" || syntax.singleDash || (arg.length > 2 && table.has(arg))) {
      const cut = arg.indexOf("=");
      const name = cut < 0 ? arg : arg.slice(0, cut);
      const otherDashes = syntax.singleDash ? table.get(name[1] === "-" ? name.slice(1) : `-${name}`) : undefined;
      const option = table.get(name) ?? otherDashes ?? (syntax.abbreviations ? unabbreviated(table, name) : undefined);
      give(name, option, cut < 0 ? undefined : arg.slice(cut + 1));
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = `-${arg[at]}`;
        const option = table.get(name);
        give(name, option, option?.takes ? arg.slice(at + 1).replace(/^=(?=.)/, "") || undefined : undefined);
        if (option?.takes) break;
      }
    }
  }
  return parsed;
}
