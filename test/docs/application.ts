// The reader's own application: the values that the manual's examples use without making them.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import type { StructuredTool } from "@langchain/core/tools";
import type { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import type { Client } from "@modelcontextprotocol/client";
import { type ApprovalHandler, Shield } from "agent-shield";

const pass = (..._: unknown[]): void => {};

export const shield = Shield.fromPolicy({ rules: [] });
export const cwd = process.cwd();
export const page = "A page.";
export const askInChat = async (_question: string): Promise<boolean> => false;
export { pass as deploy, pass as exec, pass as merge, pass as send };

// Only examples that are not run use these.
export declare const approval: ApprovalHandler;
export declare const chatId: string;
export declare const url: string;
export declare const token: string;
export declare const prompt: string;
export declare const client: Client;
export declare const graph: StateGraph<typeof MessagesAnnotation>;
export declare const canUseTool: unknown;
export declare const query: (request: { prompt: string; options: { hooks: object; canUseTool: unknown } }) => void;
export declare const model: BaseChatModel & Parameters<typeof import("ai").streamText>[0]["model"];
export declare const tools: StructuredTool[] & import("ai").ToolSet;
export declare const messages: BaseMessage[] & import("ai").ModelMessage[];
