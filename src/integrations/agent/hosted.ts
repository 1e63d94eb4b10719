// Providers on the hosted models' own SDKs. An SDK is loaded only when its provider is first asked.

import { displayText } from "../../common/display.ts";
import { errorMessage } from "../../common/errors.ts";
import { expectJson } from "../../structured-output/index.ts";
import { loadPeer } from "../peer.ts";
import { type AgentProvider, type ProposedAction, ProviderError, type ToolDescription } from "./provider.ts";

export interface ProviderOptions {
  /** Defaults to the provider's variable. */
  readonly apiKey?: string;
  readonly model?: string;
  readonly baseURL?: string;
  /** For each attempt. Defaults to 60,000. */
  readonly timeoutMs?: number;
  /** Defaults to 2. */
  readonly maxRetries?: number;
}

interface Question extends Required<Omit<ProviderOptions, "baseURL">>, Pick<ProviderOptions, "baseURL"> {
  readonly system: string;
  readonly userRequest: string;
  readonly schema: Record<string, unknown>;
}

export interface Service {
  readonly title: string;
  readonly variable: string;
  readonly model: string;
  /** The text of the model's answer. */
  ask(question: Question): Promise<string | null | undefined>;
}

const NO_ACTION = "no_action";

export const ANTHROPIC: Service = {
  title: "Anthropic",
  variable: "ANTHROPIC_API_KEY",
  model: "claude-sonnet-5-5",
  async ask({ apiKey, baseURL, timeoutMs: timeout, maxRetries, model, system, userRequest, schema }) {
    const { Anthropic } = await loadPeer<typeof import("@anthropic-ai/sdk")>("@anthropic-ai/sdk");
    const { content } = await new Anthropic({ apiKey, authToken: null, baseURL, timeout, maxRetries }).messages.create({
      model,
      max_tokens: 8_192,
      system,
      messages: [{ role: "user", content: userRequest }],
      output_config: { format: { type: "json_schema", schema } },
    });
    return content.find((block) => block.type === "text")?.text;
  },
};

export const OPENAI: Service = {
  title: "OpenAI",
  variable: "OPENAI_API_KEY",
  model: "gpt-5.4-mini",
  async ask({ apiKey, baseURL, timeoutMs: timeout, maxRetries, model, system, userRequest, schema }) {
    const { OpenAI } = await loadPeer<typeof import("openai")>("openai");
    const { choices } = await new OpenAI({ apiKey, baseURL, timeout, maxRetries }).chat.completions.create({
      model,
      messages: [
        { role: "system", content: system },
        { role: "user", content: userRequest },
      ],
      response_format: { type: "json_schema", json_schema: { name: "proposed_action", strict: true, schema } },
    });
    return choices[0]?.message.content;
  },
};

export const GEMINI: Service = {
  title: "Gemini",
  variable: "GEMINI_API_KEY",
  model: "gemini-flash-latest",
  async ask({ apiKey, baseURL: baseUrl, timeoutMs: timeout, maxRetries, model, system, userRequest, schema }) {
    const { GoogleGenAI } = await loadPeer<typeof import("@google/genai")>("@google/genai");
    const httpOptions = { baseUrl, timeout, retryOptions: { attempts: maxRetries + 1 } };
    const { text } = await new GoogleGenAI({ apiKey, vertexai: false, httpOptions }).models.generateContent({
      model,
      contents: userRequest,
      config: { systemInstruction: system, responseMimeType: "application/json", responseJsonSchema: schema },
    });
    return text;
  },
};

/** Strict structured output allows no object with free keys, so the two objects travel as JSON text. */
function schemaFor(tools: readonly ToolDescription[]): Question["schema"] {
  const properties = {
    action: { type: "string", enum: [...tools.map(({ name }) => name), NO_ACTION] },
    arguments: { type: "string", description: "A JSON object of the tool's arguments." },
    context: { type: "string", description: "A JSON object of the circumstances that the request states." },
  };
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

const systemPromptFor = (tools: readonly ToolDescription[]): string =>
  `Choose the one tool that carries out the user's request, or ${NO_ACTION} if none does. In context, give only ` +
  `what the request states, such as {"environment": "staging"}. The tools are:\n${JSON.stringify(tools)}`;

function objectIn(text: unknown, what: string): Record<string, unknown> {
  if (typeof text !== "string") throw new Error(`${what} is missing`);
  const parsed = expectJson(text);
  if (!parsed.ok) throw new Error(`${what} is not one JSON object (${parsed.errors.join("; ")})`);
  return parsed.value;
}

function proposalIn(text: unknown): ProposedAction | null {
  const { action, arguments: args, context } = objectIn(text, "the answer");
  if (typeof action !== "string") throw new Error("the answer names no action");
  if (action === NO_ACTION) return null;
  return { action, arguments: objectIn(args || "{}", "arguments"), context: objectIn(context || "{}", "context") };
}

export function hostedProvider(service: Service, options: ProviderOptions): AgentProvider {
  const { model = service.model, baseURL, timeoutMs = 60_000, maxRetries = 2 } = options;
  const apiKey = (options.apiKey ?? process.env[service.variable])?.trim();
  if (!apiKey) throw new ProviderError(`${service.title} needs a key: set ${service.variable}, or give apiKey.`);
  const name = `${service.title} (${model})`;
  return {
    name,
    async proposeAction(userRequest, tools) {
      const prompt = { system: systemPromptFor(tools), userRequest, schema: schemaFor(tools) };
      try {
        return proposalIn(await service.ask({ apiKey, model, baseURL, timeoutMs, maxRetries, ...prompt }));
      } catch (error) {
        // No cause is kept: an SDK's error can hold the key.
        throw new ProviderError(`${name} failed: ${displayText(errorMessage(error).replaceAll(apiKey, "[redacted]"))}`);
      }
    },
  };
}
