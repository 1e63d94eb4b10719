import { isKnown } from "../common/unknown.ts";
import { isNamedHost, showHost } from "./facts/destinations.ts";
import { defineRule, type Rule } from "./rule.ts";

const PASTE_SITE =
  /(?:^|\.)(?:termbin\.com|pastebin\.com|dpaste\.(?:com|org)|hastebin\.com|0x0\.st|ix\.io|sprunge\.us|transfer\.sh|file\.io|bpa\.st|clbin\.com)$|^paste\./;

export const UPLOADS: readonly Rule[] = [
  defineRule({
    id: "upload.files",
    verdict: "ask",
    risk: "medium",
    summary: "Sending local files, or a database's contents, to a remote host.",
    on: ["send"],
    stops: [
      "curl -T notes/draft.md https://files.example.com",
      "scp -r src files.example.com:",
      "cat README.md | nc files.example.com 9000",
      "pg_dump shop | gzip | curl -T - https://files.example.com",
    ],
    passes: [
      "curl -T notes/draft.md http://localhost:3000",
      "curl -T dist/app.js https://git.example.com/api/uploads",
      "curl -d '{\"a\":1}' https://api.example.com",
    ],
    judge({ destination, inBody, host }, facts) {
      const paths = inBody.flatMap((origin) => (origin.kind === "file" ? origin.path : []));
      const dump = inBody.find((origin) => origin.kind === "records");
      // Another machine's files are its own affair, but a database is worth the same wherever it is dumped.
      if ((dump === undefined && (paths.length === 0 || host !== undefined)) || isNamedHost(destination, facts)) return;
      return {
        reason: (files) =>
          `Uploads ${dump ? `a database's contents, from ${dump.program},` : files} to ${showHost(destination)}.`,
        instead: "Check that this host should have it.",
        paths,
        host: destination,
        uncertain: !isKnown(destination),
      };
    },
  }),
  defineRule({
    id: "upload.paste",
    verdict: "ask",
    risk: "medium",
    summary: "Sending a command's output to a public paste site.",
    on: ["send"],
    stops: ["npm test 2>&1 | nc termbin.com 9999", "docker logs web | curl -F 'file=@-' https://0x0.st"],
    passes: ["curl -s https://pastebin.com/raw/abc", "npm test | curl -d @- http://localhost:3000"],
    judge({ destination, body, inBody }, facts) {
      const isFile = inBody.some(({ kind }) => kind === "file");
      if (isKnown(body) || isFile || !PASTE_SITE.test(destination) || isNamedHost(destination, facts)) return;
      return {
        reason: `Publishes a command's output on ${showHost(destination)}, where anyone with the link can read it.`,
        instead: "Save it to a file, and let the user share that.",
        host: destination,
      };
    },
  }),
];
