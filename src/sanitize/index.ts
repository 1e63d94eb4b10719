export type { SanitizeFinding, SanitizeKind } from "./finding.ts";
export { type Stripped, stripHidden } from "./hidden.ts";
export {
  type CleanOptions,
  clean,
  type SanitizeOptions,
  type SanitizeReport,
  type SanitizeSource,
  sanitize,
  scanMarkers,
} from "./sanitize.ts";
export { wrapAgentOutput, wrapToolOutput, wrapUserInput, wrapWebContent } from "./wrap.ts";
