/** The esbuild options that every bundle has. */
export const BUNDLE_OPTIONS = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  // jsonc-parser's `main` is UMD, whose requires esbuild cannot follow.
  mainFields: ["module", "main"],
  legalComments: "none",
  metafile: true,
  write: false,
  logLevel: "warning",
};

export const SHEBANG = "#!/usr/bin/env node\n";
