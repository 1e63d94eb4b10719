// Moves the methods of classes and the functions in tables to the top level, so that each can be loaded by itself.
import { ancestor, full } from "acorn-walk";
import { parseScript } from "./declarations.mjs";

/** What stays in a shorter one's place would be nearly as long. */
const SHORTEST = 100;
const HAS_OWN_SCOPE = /Function|PropertyDefinition|StaticBlock/;

function needsItsClass(member, classNames) {
  let needs = false;
  full(member, ({ type, name, property }) => {
    needs ||= type === "Super" || property?.type === "PrivateIdentifier" || classNames.includes(name);
  });
  return needs;
}

/** The functions in a top-level declaration that can see nothing but top-level names. */
function membersOf(declaration) {
  const members = [];
  const note = (node, _, ancestors) => {
    const around = ancestors.slice(0, -1);
    const { type, kind = "method" } = around.at(-1) ?? {};
    if (node.end - node.start < SHORTEST || node.id || node.async || node.generator) return;
    if (type === "VariableDeclarator" || !["method", "init"].includes(kind)) return;
    if (around.some((outer) => HAS_OWN_SCOPE.test(outer.type))) return;
    const classNames = around.flatMap((outer) => (outer.type === "ClassExpression" && outer.id?.name) || []);
    if (!needsItsClass(node, classNames)) members.push(node);
  };
  ancestor(declaration, { FunctionExpression: note, ArrowFunctionExpression: note });
  return members.sort((a, b) => a.start - b.start);
}

/** `owners` has the name that each moved member now has, and the name of the declaration that it came from. */
export function withMembersMoved(code, shouldMove = () => true) {
  const owners = new Map();
  const text = ({ start, end }) => code.slice(start, end);
  let moved = "";
  let copied = 0;
  for (const statement of parseScript(code).body.filter(({ type }) => /Variable|Class/.test(type))) {
    let declarations = "";
    for (const declaration of statement.declarations ?? [statement]) {
      for (const member of membersOf(declaration)) {
        const name = `$member${member.start}`;
        if (!shouldMove(name)) continue;
        owners.set(name, declaration.id.name);
        const body = member.expression ? `{return (${text(member.body)})}` : text(member.body);
        declarations += `\nfunction ${name}(${member.params.map(text)})${body}`;
        // A method's function starts at its parameters.
        const isMethod = member.type === "FunctionExpression" && code[member.start] === "(";
        moved += `${code.slice(copied, member.start)}${isMethod ? "" : "function"}(){return ${name}.apply(this,arguments)}`;
        copied = member.end;
      }
    }
    moved += code.slice(copied, statement.end) + declarations;
    copied = statement.end;
  }
  return { code: moved + code.slice(copied), owners };
}
