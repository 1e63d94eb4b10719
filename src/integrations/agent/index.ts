import { deterministicProvider } from "./deterministic.ts";
import { ANTHROPIC, GEMINI, hostedProvider, OPENAI, type ProviderOptions } from "./hosted.ts";
import type { AgentProvider } from "./provider.ts";

export { Agent, type AgentOptions, type AgentOutcome, type AgentTool } from "./loop.ts";
export { type AgentProvider, type ProposedAction, ProviderError, type ToolDescription } from "./provider.ts";
export { deterministicProvider, type ProviderOptions };

export const anthropicProvider = (options: ProviderOptions = {}): AgentProvider => hostedProvider(ANTHROPIC, options);
export const openaiProvider = (options: ProviderOptions = {}): AgentProvider => hostedProvider(OPENAI, options);
export const geminiProvider = (options: ProviderOptions = {}): AgentProvider => hostedProvider(GEMINI, options);

/** The first of Anthropic, OpenAI and Gemini that has a key, or else the deterministic stand-in. Its `name` says which. */
export function providerFromEnv(env: Readonly<Record<string, string | undefined>> = process.env): AgentProvider {
  const service = [ANTHROPIC, OPENAI, GEMINI].find(({ variable }) => env[variable]?.trim());
  return service ? hostedProvider(service, { apiKey: env[service.variable] }) : deterministicProvider();
}
