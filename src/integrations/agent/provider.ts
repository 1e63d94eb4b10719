// What the agent loop and its providers say to each other. A provider knows nothing of the shield.

export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of the arguments. */
  readonly parameters?: Readonly<Record<string, unknown>>;
}

export interface ProposedAction {
  readonly action: string;
  readonly arguments: Readonly<Record<string, unknown>>;
  /** Circumstances that the request states, such as `environment`. They are the model's word. */
  readonly context: Readonly<Record<string, unknown>>;
}

export interface AgentProvider {
  /** Fit to show to a user. */
  readonly name: string;
  /** Null when no tool fits. Throws `ProviderError`. */
  proposeAction(userRequest: string, tools: readonly ToolDescription[]): Promise<ProposedAction | null>;
}

/** A provider failed, or gave no usable proposal. Nothing was run, and no other provider is tried. */
export class ProviderError extends Error {
  override readonly name = "ProviderError";
}
