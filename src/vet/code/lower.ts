// Babel's syntax tree, lowered to the tree that the inline evaluator follows.
import type * as Babel from "@babel/types";
import {
  block,
  branch,
  call,
  declare,
  list,
  literal,
  member,
  NOTHING,
  type Node,
  named,
  not,
  OTHERWISE,
  pair,
  perhaps,
  repeat,
} from "../../analysis/inline/syntax/tree.ts";
import { admit } from "../../common/unknown.ts";
import { direct } from "./indirect-calls.ts";

type Source = Babel.Node | null | undefined;

/** A call has the line that it is on, and a block the names that it declares for itself. */
export type Placed = Node & { readonly line?: number; readonly locals?: readonly string[] };

const EXPORTS = member(named("module"), "exports");
const NO_CODE = /^(?:TS(?:Interface|TypeAlias|Declare|TypeAnnotation|TypeParameter)|Declare|Type(?:Alias|Annotation))/;
const text = (value: string): Node => literal(admit(value));
const all = (nodes: readonly Source[]): Node[] => nodes.map(lower);
const assign = (target: Node, value: Node): Node => ({ is: "assign", target, value });
const keyed = (items: Node[]): Node => ({ is: "list", items, keyed: true });
const placed = (node: Node, { loc }: Babel.Node): Placed => Object.assign(node, { line: loc?.start.line });

function keyOf(key: Babel.Node, computed?: boolean | null): Node {
  if (key.type === "PrivateName") return literal(`#${key.id.name}`);
  return key.type === "Identifier" && !computed ? literal(key.name) : lower(key);
}

function statements(body: readonly Babel.Node[]): Placed {
  const isHoisted = (node: Babel.Node): boolean =>
    node.type === "FunctionDeclaration" ||
    node.type === "ImportDeclaration" ||
    (node.type === "ExportNamedDeclaration" && node.declaration?.type === "FunctionDeclaration");
  const locals = body
    .flatMap((node) => (node.type === "VariableDeclaration" ? node.declarations : []))
    .flatMap(({ id }) => (id.type === "Identifier" ? id.name : []));
  const ordered = body.some(isHoisted) ? body.toSorted((a, b) => Number(isHoisted(b)) - Number(isHoisted(a))) : body;
  return { is: "block", body: all(ordered), locals };
}

const functionOf = ({ params, body }: Babel.Function): Node => ({
  is: "function",
  params: all(params),
  body: lower(body),
});

const classOf = (node: Babel.Class): Node => block([lower(node.superClass), keyed(all(node.body.body))]);

/** A long sum is deep on its left, so it is gone through in a loop. */
function chainOf(node: Babel.BinaryExpression): Node {
  const rest: [string, Node][] = [];
  let first: Babel.Node = node;
  for (; first.type === "BinaryExpression"; first = first.left) rest.push([first.operator, lower(first.right)]);
  return { is: "chain", first: lower(first), rest: rest.reverse() };
}

function importOf(node: Babel.ImportDeclaration): Node {
  if (node.importKind === "type") return NOTHING;
  const module = placed(call("<import>", lower(node.source)), node);
  const bind = (each: (typeof node.specifiers)[number]): Node =>
    declare(
      named(each.local.name),
      each.type === "ImportSpecifier"
        ? { is: "member", of: module, key: keyOf(each.imported) }
        : each.type === "ImportDefaultSpecifier"
          ? call("<default>", module)
          : module,
    );
  return node.specifiers.length === 0 ? module : block(node.specifiers.map(bind));
}

function exportOf(node: Babel.ExportNamedDeclaration): Node {
  const { declaration, specifiers, source } = node;
  const ids =
    declaration?.type === "VariableDeclaration"
      ? declaration.declarations.map(({ id }) => id)
      : [declaration && "id" in declaration ? declaration.id : undefined];
  const from = source && call("<import>", lower(source));
  const exported = (each: (typeof specifiers)[number]): Node => {
    if (each.type !== "ExportSpecifier") return from ?? NOTHING;
    return from ? { is: "member", of: from, key: keyOf(each.local) } : lower(each.local);
  };
  return block([
    lower(declaration),
    ...ids.flatMap((id) => (id?.type === "Identifier" ? assign(member(EXPORTS, id.name), named(id.name)) : [])),
    ...specifiers.map((each) => assign({ is: "member", of: EXPORTS, key: keyOf(each.exported) }, exported(each))),
  ]);
}

/** Syntax with no meaning of its own here, such as `await` or a type assertion: whatever it holds is still followed. */
function contentsOf(node: Babel.Node): Node {
  if (NO_CODE.test(node.type)) return NOTHING;
  const inner = Object.values(node)
    .flat()
    .filter((value): value is Babel.Node => typeof value?.type === "string");
  return block(all(inner));
}

export function lower(node: Source): Node {
  if (!node) return NOTHING;
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? literal(false) : named(node.name);
    case "ThisExpression":
      return named("this");
    case "MetaProperty":
      return named(`${node.meta.name}.${node.property.name}`);
    case "ImportExpression":
      return placed(direct(named("import"), all(node.options ? [node.source, node.options] : [node.source])), node);
    case "StringLiteral":
      return text(node.value);
    case "NumericLiteral":
    case "BooleanLiteral":
      return literal(node.value);
    case "NullLiteral":
      return literal(false);
    case "RegExpLiteral":
      return call("<pattern>", text(node.pattern), literal(node.flags));
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap(({ value }, at) => [
        text(value.cooked ?? value.raw),
        ...all(node.expressions.slice(at, at + 1)),
      ]);
      return { is: "template", parts };
    }
    case "MemberExpression":
    case "OptionalMemberExpression":
      return placed({ is: "member", of: lower(node.object), key: keyOf(node.property, node.computed) }, node);
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      return placed(direct(lower(node.callee), all(node.arguments)), node);
    case "TaggedTemplateExpression":
      return placed({ is: "call", callee: lower(node.tag), args: [lower(node.quasi)] }, node);
    case "ArrayExpression":
    case "ArrayPattern":
      return list(all(node.elements));
    case "ObjectExpression":
    case "ObjectPattern":
      return keyed(all(node.properties));
    case "ObjectProperty":
    case "ClassProperty":
      return pair(keyOf(node.key, node.computed), lower(node.value));
    case "ObjectMethod":
    case "ClassMethod":
    case "ClassPrivateMethod":
      return pair(keyOf(node.key, node.computed), functionOf(node));
    case "SpreadElement":
    case "RestElement":
      return { is: "spread", of: lower(node.argument) };
    case "UnaryExpression":
      return node.operator === "!" ? not(lower(node.argument)) : call("<fact>", lower(node.argument));
    case "UpdateExpression":
      return assign(lower(node.argument), NOTHING);
    case "BinaryExpression":
      return /^(?:[=!]==?|in|instanceof)$/.test(node.operator)
        ? block([lower(node.left), lower(node.right), NOTHING])
        : chainOf(node);
    case "LogicalExpression":
      return node.operator === "&&"
        ? branch([lower(node.left), lower(node.right)])
        : branch([NOTHING, lower(node.left)], [OTHERWISE, lower(node.right)]);
    case "AssignmentPattern":
      return assign(lower(node.left), lower(node.right));
    case "AssignmentExpression": {
      const [target, value] = [lower(node.left), lower(node.right)];
      if (/^(?:\|\||\?\?|&&)=$/.test(node.operator)) return perhaps(assign(target, value));
      const operator = node.operator.slice(0, -1);
      return assign(target, operator === "" ? value : { is: "chain", first: target, rest: [[operator, value]] });
    }
    case "VariableDeclaration":
      return block(all(node.declarations));
    case "VariableDeclarator":
      return declare(lower(node.id), lower(node.init));
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      return functionOf(node);
    case "FunctionDeclaration":
      return declare(lower(node.id), functionOf(node));
    case "ClassExpression":
      return classOf(node);
    case "ClassDeclaration":
      return declare(lower(node.id), classOf(node));
    case "Program":
    case "BlockStatement":
      return statements(node.body);
    case "ExpressionStatement":
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSTypeAssertion":
      return lower(node.expression);
    case "IfStatement":
    case "ConditionalExpression":
      return node.alternate
        ? branch([lower(node.test), lower(node.consequent)], [OTHERWISE, lower(node.alternate)])
        : branch([lower(node.test), lower(node.consequent)]);
    case "SwitchCase":
      return perhaps(block([lower(node.test), statements(node.consequent)]));
    case "TryStatement":
      return block([perhaps(lower(node.block)), perhaps(lower(node.handler?.body)), lower(node.finalizer)]);
    case "ForStatement":
      return block([lower(node.init), repeat(lower(node.test), block([lower(node.body), lower(node.update)]))]);
    case "WhileStatement":
    case "DoWhileStatement":
      return repeat(lower(node.test), lower(node.body));
    case "ForInStatement":
    case "ForOfStatement": {
      const target = lower(node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : node.left);
      const over = node.type === "ForInStatement" ? call("Object.keys", lower(node.right)) : lower(node.right);
      return { is: "loop", target, over, body: lower(node.body) };
    }
    case "ReturnStatement":
      return { is: "leave", value: lower(node.argument) };
    case "ImportDeclaration":
      return importOf(node);
    case "TSImportEqualsDeclaration":
      return declare(lower(node.id), call("<import>", lower(node.moduleReference)));
    case "ExportNamedDeclaration":
      return exportOf(node);
    case "ExportAllDeclaration":
      return call("<import>", lower(node.source));
    case "ExportDefaultDeclaration":
      return assign(member(EXPORTS, "default"), lower(node.declaration));
    default:
      return contentsOf(node);
  }
}
