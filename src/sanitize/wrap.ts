// Delimiters that untrusted text cannot close or forge.
import { type CleanOptions, clean } from "./sanitize.ts";

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function entity(character: string): string {
  return ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;
}

function wrap(
  tag: string,
  body: string,
  attributes: Record<string, string | undefined>,
  options: CleanOptions,
): string {
  const nonce = process.getBuiltinModule("node:crypto").randomBytes(16).toString("hex");
  let opening = `${tag} nonce="${nonce}"`;
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined)
      opening += ` ${name}="${clean(value, options).replace(/[&<>"\n\r\u2028\u2029]/g, entity)}"`;
  }
  return `<${opening}>${body.replace(/[&<>]/g, entity)}</${tag} nonce="${nonce}">`;
}

export function wrapWebContent(content: string, options: CleanOptions & { readonly url?: string } = {}): string {
  return wrap("web_content", clean(content, options), { url: options.url }, options);
}

export function wrapUserInput(content: string, options: CleanOptions = {}): string {
  return wrap("user_input", clean(content, options), {}, options);
}

/** The tag carries the SHA-256 of the text before cleaning, to match it with what the other agent logged. */
export function wrapAgentOutput(content: string, options: CleanOptions & { readonly agent?: string } = {}): string {
  const body = clean(content, options);
  const sha256 = process.getBuiltinModule("node:crypto").createHash("sha256").update(content).digest("hex");
  return wrap("agent_output", body, { agent: options.agent, sha256 }, options);
}

export function wrapToolOutput(content: string, options: CleanOptions & { readonly tool?: string } = {}): string {
  return wrap("tool_output", clean(content, options), { tool: options.tool }, options);
}
