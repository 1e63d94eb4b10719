import { isKnown } from "../common/unknown.ts";
import { isNamedHost, showHost } from "./facts/destinations.ts";
import { defineRule, type Rule } from "./rule.ts";

export const UPLOADS: readonly Rule[] = [
  defineRule({
    id: "upload.files",
    verdict: "ask",
    risk: "medium",
    summary: "Sending local files to a remote host.",
    on: ["send"],
    stops: [
      "curl -T notes/draft.md https://files.example.com",
      "scp -r src files.example.com:",
      "cat README.md | nc files.example.com 9000",
    ],
    passes: [
      "curl -T notes/draft.md http://localhost:3000",
      "curl -T dist/app.js https://git.example.com/api/uploads",
      "curl -d '{\"a\":1}' https://api.example.com",
    ],
    judge({ destination, inBody, host }, facts) {
      const paths = inBody.flatMap((origin) => (origin.kind === "file" ? origin.path : []));
      if (paths.length === 0 || host !== undefined || isNamedHost(destination, facts)) return;
      return {
        reason: (files) => `Uploads ${files} to ${showHost(destination)}.`,
        instead: "Check that this host should have it.",
        paths,
        host: destination,
        uncertain: !isKnown(destination),
      };
    },
  }),
];
