import type { Destination } from "./effect.ts";
import type { Label } from "./tool-call.ts";

/** What the rules may know of the session so far. */
export interface Memory {
  readonly labels: readonly Label[];
  /** The user, a trusted source or an approval has named it. */
  isVouchedHost(host: string): boolean;
  isVouched(destination: Destination): boolean;
  /** Untrusted content has named it. */
  isRumoured(host: string): boolean;
  /** The user has approved a change to this file. */
  isApproved(path: string): boolean;
  /** The secrets seen earlier that this text holds, plain or encoded. With no text, those anywhere in the call. */
  secretsIn(text?: string): readonly { readonly label: string; readonly domains: readonly string[] }[];
  /** All the text in the call's arguments. */
  text(): string;
}
