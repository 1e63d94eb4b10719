// Clients of cloud SDKs. What they then delete is read from each call's spelling, in removals.ts.
import { hostOf, isLoopback } from "../../../common/hosts.ts";
import { readFile } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import { isA, textOf } from "../values.ts";
import type { Handler } from "./call.ts";

/** S3's calls take a file's name, an open file or a body. */
export const uploading: Handler = (call) => {
  if (!call.process.usesCloud) return;
  const file = call.option("Filename", "Fileobj") ?? call.args[0];
  const isName = file !== undefined && !(isA("thing", file) && file.name === "Stream");
  const body = isName ? readFile(call.context, textOf(file)) : textOf(file ?? call.option("Body"));
  sendRequest(call.context, { url: `${call.text(1, "Bucket")}.s3.amazonaws.com`, body });
};

/** A client that is pointed at this machine talks to an emulator. */
export const cloudClient: Handler = (call) => {
  const endpoint = textOf(call.option("endpoint_url", "endpoint") ?? call.context.variable("AWS_ENDPOINT_URL"));
  call.process.usesCloud ||= !isLoopback(hostOf(endpoint));
};
