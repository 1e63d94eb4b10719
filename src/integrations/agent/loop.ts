// The provider proposes, the shield decides, and only then does a tool run.
import { displayText } from "../../common/display.ts";
import type { ShieldDecision } from "../../engine/admission.ts";
import type { CallRequest } from "../../engine/request.ts";
import type { Shield } from "../../engine/shield.ts";
import type { SessionOptions } from "../../engine/shield-options.ts";
import { entryOf } from "../../policy/patterns.ts";
import { addUsersPrompt, runTool } from "../frameworks/conversation.ts";
import { type AgentProvider, type ProposedAction, ProviderError, type ToolDescription } from "./provider.ts";

export interface AgentTool extends Omit<ToolDescription, "name">, Pick<CallRequest, "roles" | "class"> {
  /** The arguments are the model's, and are not checked against `parameters`. */
  run(args: ProposedAction["arguments"]): unknown;
}

export interface AgentOptions {
  readonly shield: Shield;
  readonly provider: AgentProvider;
  readonly tools: Readonly<Record<string, AgentTool>>;
}

export type AgentOutcome =
  | { readonly status: "no-action" }
  | { readonly status: "stopped"; readonly proposal: ProposedAction; readonly decision: ShieldDecision }
  | {
      readonly status: "executed";
      readonly proposal: ProposedAction;
      readonly decision: ShieldDecision;
      readonly result: unknown;
    };

export class Agent {
  private readonly options: AgentOptions;

  constructor(options: AgentOptions) {
    this.options = options;
  }

  /** Takes one action for a user's request, in the caller's session or else in one that is opened with `details`. */
  async handle(userRequest: string, details: Omit<SessionOptions, "prompt"> = {}): Promise<AgentOutcome> {
    const { shield, provider, tools } = this.options;
    const described = Object.entries(tools).map(([name, { description, parameters }]) => ({
      name,
      description,
      parameters,
    }));
    const proposal = await provider.proposeAction(userRequest, described);
    if (proposal === null) return { status: "no-action" };
    const tool = entryOf(tools, proposal.action);
    if (tool === undefined)
      throw new ProviderError(`${provider.name} proposed "${displayText(proposal.action, 80)}", which is not a tool.`);

    const session = shield.currentSession ?? shield.session(details);
    addUsersPrompt(session, userRequest);
    // What the application knows goes over what the model says.
    const context = { ...proposal.context, ...session.context, ...details.context };
    const request = { tool: proposal.action, args: proposal.arguments, context, roles: tool.roles, class: tool.class };
    return session.run(async () => {
      const decision = await shield.authorize(request);
      if (!decision.allowed) return { status: "stopped", proposal, decision };
      const result = await runTool(session, () => tool.run(decision.args ?? proposal.arguments));
      return { status: "executed", proposal, decision, result: await shield.screenResult(request, decision, result) };
    });
  }
}
