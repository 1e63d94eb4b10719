export { commandApproval } from "./command-approval.ts";
export { type GatewayConfig, loadGatewayConfig } from "./config.ts";
export { type Draft, draftPolicy } from "./draft.ts";
export { type Gateway, type GatewayOptions, startGateway } from "./gateway.ts";
export type { ServerCommand } from "./server-process.ts";
export { GatewayTransport } from "./transport.ts";
