// Clients of cloud SDKs. What they then delete is read from each call's spelling, in removals.ts.
import { hostOf, isLoopback } from "../../../common/hosts.ts";
import { textOf } from "../values.ts";
import type { Handler } from "./call.ts";

/** A client that is pointed at this machine talks to an emulator. */
export const cloudClient: Handler = (call) => {
  const endpoint = textOf(call.option("endpoint_url", "endpoint") ?? call.context.variable("AWS_ENDPOINT_URL"));
  call.process.usesCloud ||= !isLoopback(hostOf(endpoint));
};
