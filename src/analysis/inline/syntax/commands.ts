// What Ruby and Perl share: calls with no parentheses, and `if` or `while` after a statement.
import { LEVEL, Reader } from "./reader.ts";
import { branch, list, literal, type Node, named, not, repeat } from "./tree.ts";

const NOT_AN_ARGUMENT =
  /^(?:if|unless|while|until|for|foreach|and|or|do|then|end|else|elsif|when|rescue|ensure|in|eq|ne|lt|gt|cmp|x)$/;

export const singleQuoted = (raw: string): Node => literal(raw.replace(/\\([\\'])/g, "$1"));
export const wordList = (raw: string): Node => list((raw.match(/\S+/g) ?? []).map(literal));

export abstract class CommandReader extends Reader {
  /** Marks that can start an argument. */
  protected abstract startsArgument(): boolean;

  protected seesArgument(): boolean {
    const { kind, text } = this.peek();
    if (this.endsAtLine && !this.onSameLine) return false;
    return kind === "value" || (kind === "word" ? !NOT_AN_ARGUMENT.test(text) : this.startsArgument());
  }

  protected arguments(): Node[] {
    if ((this.onSameLine || !this.endsAtLine) && this.accept("(")) return this.items(")");
    return this.seesArgument() ? this.series(() => this.item("")) : [];
  }

  /** The test of an `if` or `unless` whose keyword was just read. */
  protected test(): Node {
    return this.peek(-1).text === "unless" ? not(this.expression()) : this.expression();
  }

  protected modified(statement: Node): Node {
    let node = statement;
    while (this.onSameLine || !this.endsAtLine) {
      if (this.accept("if", "unless")) node = branch([this.test(), node]);
      else if (this.accept("while", "until")) node = repeat(this.loopTest(this.expression()), node);
      else if (!this.accept("for", "foreach")) break;
      else
        node = {
          is: "loop",
          target: named("$_"),
          over: this.tuple(() => this.expression(LEVEL.assignment)),
          body: node,
        };
    }
    return node;
  }

  /** A loop whose test only reads a line leaves that line in `$_`. */
  protected loopTest(test: Node): Node {
    return test.is === "call" || test.is === "name" ? { is: "assign", target: named("$_"), value: test } : test;
  }
}
