// Splits a bundle into units that can each be evaluated by itself, when something first uses it.
// esbuild gives each top-level name a spelling that no inner scope shares, so a name alone finds its uses.
import { parse } from "acorn";
import { ancestor } from "acorn-walk";

export const parseScript = (code, onComment) => parse(code, { ecmaVersion: "latest", onComment });

const isFunction = (node) => /Function/.test(node?.type);
const isCall = ({ type }) => /Call|New|Tagged/.test(type);
const isPlainDeclaration = (node) =>
  node.type === "FunctionDeclaration" ||
  (node.type === "VariableDeclaration" && node.declarations.every(({ id }) => id.type === "Identifier"));

/** The statements of each source file. A package counts as one, since its files may set each other up. */
function statementsByModule(code) {
  const starts = [];
  const { body } = parseScript(code, (isBlock, text, start) => {
    if (!isBlock && code[start - 1] === "\n" && /^ \S+\.\w+$/.test(text)) {
      starts.push({ start, name: /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(text)?.[0] ?? text });
    }
  });
  const modules = new Map();
  for (const statement of body.filter(({ directive }) => !directive)) {
    const name = starts.findLast(({ start }) => start < statement.start)?.name ?? "helpers";
    modules.set(name, [...(modules.get(name) ?? []), statement]);
  }
  return modules;
}

function namesDeclaredBy(node) {
  if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") return [node.id.name];
  const names = [];
  for (const { id } of node.declarations ?? (node.type === "VariableDeclarator" ? [node] : [])) {
    ancestor(id, { VariablePattern: ({ name }) => names.push(name) }, undefined, undefined, "Pattern");
  }
  return names;
}

function usesIn(node) {
  const uses = [];
  const note = (identifier, _, ancestors) => {
    const parent = ancestors.at(-2);
    const inFunction = ancestors.findIndex(isFunction);
    const isAssigned = parent?.left === identifier && parent.type === "AssignmentExpression";
    uses.push({
      name: identifier.name,
      start: identifier.start,
      end: identifier.end,
      isInFunction: inFunction >= 0,
      // Of a call that is made when the declaration is evaluated.
      isInCall: ancestors.slice(0, inFunction < 0 ? undefined : inFunction).some(isCall),
      isShorthand: parent?.shorthand === true,
      changes: isAssigned || parent?.type === "UpdateExpression",
    });
  };
  ancestor(node, { Identifier: note, VariablePattern: note });
  return uses.sort((a, b) => a.start - b.start);
}

/**
 * A module's statements stay together and in order, with each declaration that evaluating them could touch.
 * The other declarations stand alone.
 */
function groupsOf(statements) {
  const nodes = statements.flatMap((node) => (isPlainDeclaration(node) && node.declarations) || node);
  if (statements.every(isPlainDeclaration)) return nodes.map((node) => [node]);
  const declared = nodes.map((node) => ({ node, names: namesDeclaredBy(node) }));
  const declaring = (name) => declared.filter(({ names }) => names.includes(name)).map(({ node }) => node);
  const mayBeCalled = new Map();
  const reach = (node, isCalled) => {
    if (mayBeCalled.get(node) >= isCalled) return;
    mayBeCalled.set(node, isCalled);
    for (const { name, isInFunction, isInCall } of usesIn(node)) {
      if (isCalled || isInCall || !isInFunction) for (const next of declaring(name)) reach(next, isCalled || isInCall);
    }
  };
  const mayChangeOthers = (node) =>
    node.type === "VariableDeclarator"
      ? usesIn(node).some(({ name, isInCall }) => isInCall && declaring(name).length > 0)
      : !isPlainDeclaration(node);
  for (const node of nodes.filter(mayChangeOthers)) reach(node, false);
  const alone = nodes.filter((node) => !mayBeCalled.has(node)).map((node) => [node]);
  return [nodes.filter((node) => mayBeCalled.has(node)), ...alone];
}

export function unitsOf(code) {
  const groups = [...statementsByModule(code).values()].flatMap(groupsOf);
  return groups.map((nodes) => {
    const [only] = nodes.length === 1 ? nodes : [];
    return {
      nodes,
      names: nodes.flatMap(namesDeclaredBy),
      uses: nodes.flatMap(usesIn),
      size: nodes.reduce((sum, { start, end }) => sum + end - start, 0),
      value: only?.type === "VariableDeclarator" ? only.init : undefined,
      isFunction: isFunction(only) || isFunction(only?.init),
    };
  });
}

/** A unit's statements, with each use that `replacementFor` has a text for replaced. */
export function rewrite(code, { nodes, uses }, replacementFor) {
  const statements = nodes.map((node) => {
    let text = node.type === "VariableDeclarator" ? "var " : "";
    let copied = node.start;
    for (const use of uses.filter(({ start }) => start >= node.start && start < node.end)) {
      const replacement = replacementFor(use);
      if (replacement === undefined) continue;
      text += code.slice(copied, use.start) + (use.isShorthand ? `${use.name}:${replacement}` : replacement);
      copied = use.end;
    }
    return `${text}${code.slice(copied, node.end)};`;
  });
  return statements.join("\n");
}
